// Runs an untrusted page with an opaque origin and no network. shell.js is the other side.
import { Failure, Note } from "../controls.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { startServiceWorker } from "../service-worker.js";
import { librarySource } from "./library.js";

/** @typedef {Partial<import("./draw.js").Table> & {title: string, html: string}} Page */
/** @typedef {{title: string, html: string, columns: string[], rows: object[], library: string}} Content */
/** @typedef {{problems: string[], logged: string[], loaded: boolean}} Heard All that a page has said so far. */

const SHELL = new URL("../../sandbox", import.meta.url);
const SHELL_PATIENCE_MS = 15_000;
const PING_MS = 1000;
const MOST_MISSED_PINGS = 3;
const FIRST_CHROMIUM_WITH_ALLOWLIST = 152;

/** @type {{brand: string, version: string}[]} */
const brands = /** @type {any} */ (navigator).userAgentData?.brands ?? [];

/** Whether this browser honours Connection-Allowlist, for which there is no feature test. */
export const SEALED = brands.some(
  ({ brand, version }) => brand === "Chromium" && Number(version) >= FIRST_CHROMIUM_WITH_ALLOWLIST,
);

/** What to know before starting a page. */
export const TERMS = SEALED
  ? "It runs with no network, and cannot reach your files or Alcove’s storage."
  : "It cannot reach your files or Alcove’s storage, but this browser cannot stop a hostile page from sending out " +
    "what it shows, by WebRTC or a host’s name. Chrome and Edge 152 or later can. An endless loop may freeze this tab.";

/** @param {string} reason */
const refusal = (reason) =>
  new Error(
    `The page was not run, because it could not be cut off from the network. ${reason} ` +
      "Reload Alcove normally, in a window that is not private and that may store site data.",
  );

/**
 * The page runs for as long as this is drawn, and starts afresh when `page` changes.
 * @param {{page: Page}} props
 */
export function Sandbox({ page }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  const [problems, setProblems] = useState(/** @type {string[]} */ ([]));
  const [error, setError] = useState(/** @type {Error | null} */ (null));
  const [stalled, setStalled] = useState(false);
  useLayoutEffect(() => {
    const life = new AbortController();
    setProblems([]);
    setError(null);
    setStalled(false);
    run(page, /** @type {HTMLElement} */ (holder.current), (heard) => setProblems(heard.problems), life.signal)
      .then((shell) => watchPulse(shell, setStalled, life.signal))
      .catch((failure) => {
        if (!life.signal.aborted) setError(failure);
        life.abort();
      });
    return () => life.abort();
  }, [page]);
  return html`<div class="sandbox" ref=${holder} hidden=${Boolean(error)} />
    <${Failure} error=${error} />
    ${
      stalled &&
      html`<${Note} tone="warning" role="status">
        <p>The page is not responding. It is busy, or the browser has ended it. You can stop or reload it.</p>
      <//>`
    }
    ${
      problems.length > 0 &&
      html`<${Note} tone="warning" role="status">
        <p><strong>The page reported</strong></p>
        <pre class="sandbox-problems" tabindex="0">${problems.join("\n")}</pre>
      <//>`
    }`;
}

/**
 * @param {Page} page
 * @param {HTMLElement} holder
 * @param {(heard: Heard) => void} onHeard
 * @param {AbortSignal} signal removes the frame
 */
export async function run(page, holder, onHeard, signal) {
  const started = startServiceWorker().catch((error) => Promise.reject(refusal(error.message)));
  const [content] = await Promise.all([contentOf(page), started]);
  signal.throwIfAborted();
  // A frame with the sandbox attribute would bypass the service worker, and so come without the headers.
  const frame = Object.assign(document.createElement("iframe"), { src: SHELL.href, title: page.title });
  signal.addEventListener("abort", () => frame.remove());
  await new Promise((ready, refuse) => {
    const unguarded = () => refuse(refusal("Alcove’s service worker is not in control here."));
    /** @param {MessageEvent} event */
    function heard({ source, origin, data }) {
      if (source !== frame.contentWindow || origin !== "null") return;
      if (data === "ready") ready(null);
      else onHeard(data);
    }
    addEventListener("message", heard, { signal });
    // A document that can be read from here is the host's answer, not the shell.
    frame.addEventListener("load", () => frame.contentDocument && unguarded());
    setTimeout(unguarded, SHELL_PATIENCE_MS);
    holder.append(frame);
  });
  frame.contentWindow?.postMessage(content, "*");
  return frame.contentWindow;
}

/**
 * Nothing announces an endless loop, nor that Chromium has ended the page's process, as it does for trying WebRTC.
 * Pings are counted rather than timed, since a sleeping tab sends none.
 * @param {Window | null} shell
 * @param {(stalled: boolean) => void} onStalled
 * @param {AbortSignal} signal
 */
function watchPulse(shell, onStalled, signal) {
  signal.throwIfAborted();
  let missed = 0;
  const timer = setInterval(() => {
    onStalled(missed++ >= MOST_MISSED_PINGS);
    shell?.postMessage("ping", "*");
  }, PING_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  /** @param {MessageEvent} event */
  function heard({ source }) {
    if (source === shell) missed = 0;
  }
  addEventListener("message", heard, { signal });
}

/**
 * @param {Page} page
 * @returns {Promise<Content>}
 */
async function contentOf({ title, html, ...table }) {
  const columns = table.columns ?? [];
  const rows = (table.rows ?? []).map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
  return { title, html, columns, rows, library: /\bChart\b/.test(html) ? await librarySource() : "" };
}
