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
  await ask(waiting, "takeOver");
  const notice = document.body.appendChild(make("p", { className: "boot-notice", textContent: "Updating Alcove…" }));
  await activated(waiting).finally(() => notice.remove());
  return true;
}

async function reloadIfNeeded() {
  const reason = takeReloadReason();
  if (reason === "worker") return false;
  const slow = new Promise((resolve) => setTimeout(resolve, patienceMs, false));
  const needed = await (reason === "update" ? applyUpdate() : Promise.race([putInCharge(), slow]));
  if (needed) reloadFor("worker");
  return needed;
}

/** @param {Error} error */
function showFailure(error) {
  const box = make("main", { className: "boot-notice stack" });
  box.append(
    make("h1", { textContent: "Alcove could not be loaded" }),
    make("p", { textContent: "Check your connection, close Alcove’s other tabs, and reload." }),
    make("p", { className: "hint", textContent: error.message }),
    make("button", { className: "button primary", textContent: "Reload", onclick: () => reloadFor("update") }),
  );
  document.body.append(box);
}

// Without a worker Alcove lacks only offline use and threads, and Settings says so.
if (!(await reloadIfNeeded().catch(() => false))) await import("./ui/main.js").catch(showFailure);
