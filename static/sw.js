// The service worker. It is a classic script, since not every browser can run one as a module.
const worker = /** @type {any} */ (self);

// The browser compares imported scripts too, so a change to release.js is an update.
worker.importScripts("release.js", "sw/cache.js", "ui/figures/shell.js", "host/python/shell.js");

/** @typedef {import("./sw/cache.js").ReleaseFile} ReleaseFile */

/** @type {import("./sw/cache.js").Cache} */
const cache = new worker.ReleaseCache(worker.release);
const base = new URL(".", location.href).href;

/**
 * @param {string} url
 * @returns {string | undefined} relative to this file; nothing for an address elsewhere
 */
function pathOf(url) {
  const [address] = url.split(/[?#]/);
  return address.startsWith(base) ? address.slice(base.length) || "index.html" : undefined;
}

/**
 * @param {ReleaseFile} file
 * @param {any} event
 */
async function serve(file, event) {
  const { body, headers: stored } = await cache.read(file, (storing) => event.waitUntil(storing));
  const headers = new Headers(stored);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  // require-corp would block the probe that tells a CORS refusal from a server that is down.
  headers.set("Cross-Origin-Embedder-Policy", "credentialless");
  // A worker that is started from its address does not inherit the page's policy.
  const { policy } = worker.release;
  if (policy && file.path.endsWith(".js")) headers.append("Content-Security-Policy", policy);
  return new Response(body, { headers });
}

/**
 * @param {Error & {replaced?: boolean}} error
 * @param {ReleaseFile} file
 * @param {Request} request
 */
async function refuse(error, file, request) {
  // These files say what is wrong and apply updates, so the host's are better than a blank page.
  if (file.tier === "start") return fetch(request);
  if (!error.replaced) return Response.error();
  const altered = (await hostHasThisRelease()) ? file.path : undefined;
  // A page cannot read why a script failed to load, and one that cannot start cannot look for the update.
  for (const page of await pages()) page.postMessage({ replaced: true, altered });
  worker.registration.update().catch(() => {});
  return new Response(error.message, { status: 409 });
}

async function hostHasThisRelease() {
  const response = await fetch("release.js", { cache: "no-cache" }).catch(() => null);
  return (await response?.text())?.includes(worker.release.id);
}

/** @returns {Promise<{url: string, postMessage: (message: object) => void}[]>} */
async function pages() {
  const windows = await worker.clients.matchAll({ includeUncontrolled: true });
  return windows.filter((/** @type {{url: string}} */ { url }) => pathOf(url) === "index.html");
}

/** @type {Record<string, (path: string) => Promise<unknown>>} What a page may ask. */
const questions = {
  async status() {
    const total = [...cache.files.values()].reduce((sum, { size }) => sum + size, 0);
    return { version: worker.release.id, total, missing: await cache.missing() };
  },
  async keep(path) {
    const file = cache.files.get(path);
    if (file) await cache.keep(file);
  },
  async checkAlone() {
    if ((await pages()).length > 1) throw new Error("Close Alcove’s other tabs and windows, then update.");
  },
  async takeOver() {
    await questions.checkAlone("");
    worker.skipWaiting();
  },
};

async function install() {
  const earlier = await cache.relatives().catch(() => []);
  if (worker.registration.active && earlier.length > 0) return cache.installUpdate(earlier);
  // No page depends on a cache, so this one can take over at once. Isolation and the sandbox need no storage.
  await cache.installFirst().catch(() => {});
  worker.skipWaiting();
}

async function activate() {
  await cache.deleteOthers().catch(() => {});
  if (cache.files.size > 0) await worker.clients.claim();
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const path = pathOf(event.request.url) ?? "";
  const file = event.request.method === "GET" && cache.files.get(path);
  if (path === "sandbox") event.respondWith(worker.sandboxResponse());
  else if (path === "python-box") event.respondWith(worker.boxResponse());
  else if (file) event.respondWith(serve(file, event).catch((error) => refuse(error, file, event.request)));
});

worker.addEventListener("message", (/** @type {any} */ event) => {
  const { question, path } = event.data;
  const answer = questions[question](path).then(
    (result) => ({ result }),
    ({ name, message }) => ({
      error: name === "QuotaExceededError" ? "The browser has no room left. Free some space, then try again." : message,
    }),
  );
  event.waitUntil(answer.then((reply) => event.ports[0].postMessage(reply)));
});
