// The page's one script. It puts the service worker in charge before anything heavy is fetched, then starts the page.
import {
  activated,
  ask,
  hasCache,
  ownRegistration,
  reloadFor,
  startCaching,
  takeReloadReason,
} from "./ui/service-worker.js";

const patienceMs = 5000;
const quietMs = 500;

/** @type {(tag: string, properties: object) => HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Resolves to whether the page must be loaded again, by the worker that is now in charge. */
async function putInCharge() {
  if (navigator.serviceWorker.controller && (await hasCache())) return false;
  await startCaching();
  // A forced reload bypasses the worker, and its files could be of another version than its frames'.
  return window === top && !(crossOriginIsolated && navigator.serviceWorker.controller);
}

/**
 * Versions change here, between two reloads, where no code of the old one is running. There is no time limit: the
 * browser first lets the old worker end its downloads.
 */
async function applyUpdate() {
  const waiting = (await ownRegistration())?.waiting;
  if (!waiting) return false;
  await ask(waiting, "checkAlone");
  const notice = document.body.appendChild(make("p", { className: "boot-notice", textContent: "Updating Alcove…" }));
  try {
    await fallQuiet();
    await ask(waiting, "takeOver");
    await activated(waiting);
  } finally {
    notice.remove();
  }
  return true;
}

/**
 * A request that meets the old worker as it stops starts it again, and Chromium then waits for it to idle once more.
 * The last requests of a load are the browser's own, for the icon and the manifest.
 */
async function fallQuiet() {
  if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
  let seen;
  do {
    seen = performance.getEntriesByType("resource").length;
    await new Promise((resolve) => setTimeout(resolve, quietMs));
  } while (performance.getEntriesByType("resource").length > seen);
}

async function reloadIfNeeded() {
  const reason = takeReloadReason();
  if (reason === "worker") {
    // On a first visit the core then arrives beside the page's modules. The worker joins this with the core's own request.
    if (navigator.serviceWorker.controller) fetch("core.wasm.gz").catch(() => {});
    return false;
  }
  const slow = new Promise((resolve) => setTimeout(resolve, patienceMs, false));
  const needed = await (reason === "update" ? applyUpdate() : Promise.race([putInCharge(), slow]));
  if (!needed) return false;
  await stayOutOfHistory();
  reloadFor("worker");
  return true;
}

/**
 * A reload into isolation can leave this empty page in Chromium's back/forward cache, and the user's next reload then
 * shows it. A page that holds a lock is not kept there.
 */
function stayOutOfHistory() {
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return new Promise((held) =>
    navigator.locks.request("alcove:boot", { mode: "shared" }, () => new Promise(() => held(null))),
  );
}

const failure = make("main", { className: "boot-notice stack" });

/** @type {(advice: string, detail: string) => void} */
function showFailure(advice, detail) {
  failure.replaceChildren(
    make("h1", { textContent: "Alcove could not be loaded" }),
    make("p", { textContent: advice }),
    make("p", { className: "hint", textContent: detail }),
    make("button", { className: "button primary", textContent: "Reload", onclick: () => reloadFor("update") }),
  );
  document.body.replaceChildren(failure);
}

/** @param {Error} error */
function explainImport(error) {
  if (!failure.isConnected) showFailure("Check your connection, close Alcove’s other tabs, and reload.", error.message);
}

/** @param {MessageEvent} event The worker names a file that differs although the host has no other release. */
function explainAltered({ data: { altered = "" } }) {
  if ("alcove" in window || !/\.(js|gz)$/.test(altered)) return;
  showFailure(
    `The host’s ${altered} is not the file that its release.js describes. If an upload is under way, reload later.`,
    "If this is your site, build it again after every edit, upload all of it, and turn off the host’s minifying.",
  );
}

navigator.serviceWorker?.addEventListener("message", explainAltered);

// Without a worker Alcove lacks only offline use and threads, and Settings says so.
if (!(await reloadIfNeeded().catch(() => false))) await import("./ui/main.js").catch(explainImport);
