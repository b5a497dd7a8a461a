// The page's dealings with the service worker. boot.js needs them before anything else, so this file imports nothing.

const scope = new URL("..", import.meta.url);

/** A new version is noticed by its release.js, which must therefore not come from the HTTP cache. */
function register() {
  if (!navigator.serviceWorker) throw new Error("This window has no service workers.");
  return navigator.serviceWorker.register(new URL("sw.js", scope), { updateViaCache: "none" });
}

/** Resolves once the worker can answer requests. */
export async function startServiceWorker() {
  const registration = await register();
  await activated(registration.active ?? registration.waiting ?? registration.installing);
}

/** Like `startServiceWorker`, and it replaces a worker that caches nothing. */
export async function startCaching() {
  const registration = await register();
  if (registration.active && !(await hasCache())) {
    await registration.update();
    await activated(registration.installing ?? registration.waiting ?? registration.active);
  } else {
    await startServiceWorker();
  }
}

/** Whether a worker has begun to keep this copy of Alcove. sw/cache.js gives the names. */
export async function hasCache() {
  return (await caches.keys()).some((name) => name.startsWith(`alcove ${scope.pathname} `));
}

/** The browser's own answer may be that of an Alcove further up the path. */
export async function ownRegistration() {
  const registration = await navigator.serviceWorker?.getRegistration(scope);
  return registration?.scope === scope.href ? registration : undefined;
}

/** @param {ServiceWorker | null} worker */
export async function activated(worker) {
  while (worker?.state !== "activated") {
    if (!worker || worker.state === "redundant") throw new Error("The service worker could not be installed.");
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
}

/**
 * Asks one of the questions in sw.js.
 * @param {ServiceWorker} worker
 * @param {"status" | "keep" | "checkAlone" | "takeOver"} question
 * @param {string} [path]
 * @returns {Promise<any>}
 */
export function ask(worker, question, path) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ question, path }, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if (data.error) reject(new Error(data.error));
      else resolve(data.result);
    };
  });
}

const reasonKey = `alcove.reloaded ${scope.pathname}`;

/**
 * Reloads, and tells the next boot.js why. It throws instead where storage is blocked, so it cannot start a loop.
 * @param {"update" | "worker"} reason
 */
export function reloadFor(reason) {
  sessionStorage.setItem(reasonKey, reason);
  location.reload();
}

/** The reason given to `reloadFor`, once. */
export function takeReloadReason() {
  const reason = sessionStorage.getItem(reasonKey);
  sessionStorage.removeItem(reasonKey);
  return reason;
}
