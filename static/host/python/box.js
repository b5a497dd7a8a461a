// Runs code where it has no network and no storage. shell.js is the other side.
import { startServiceWorker } from "../../ui/service-worker.js";

/**
 * @typedef {object} Contents All that the box will have, since it can fetch nothing.
 * @property {Record<string, string>} modules by file name, each after those that it imports. The last one exports `main`.
 * @property {Record<string, Blob>} files
 *
 * @typedef {object} Line The box's end of the port.
 * @property {(message: Uint8Array) => void} tell
 * @property {(message: Uint8Array) => Uint8Array} ask waits for the next message from the port
 */

const SHELL = new URL("../../python-box", import.meta.url);
const PATIENCE_MS = 30_000;

/** @param {string} reason */
const refusal = (reason) =>
  new Error(
    `it has no sandbox here, as ${reason}. ` +
      "Reload Alcove normally, in a tab of its own that may store site data, or use JavaScript",
  );

/**
 * Resolves once the contents are on their way in. The port then carries bytes, or else a `{failure}`.
 * @param {Promise<Contents>} contents
 * @param {MessagePort} port
 * @param {AbortSignal} signal ends the box, and whatever runs in it
 */
export async function openBox(contents, port, signal) {
  const [shell, given] = await Promise.all([loadShell(signal), contents]);
  shell.postMessage(given, "*", [port]);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Window>}
 */
async function loadShell(signal) {
  if (!navigator.serviceWorker?.controller) {
    await startServiceWorker().catch(() => Promise.reject(refusal("Alcove’s service worker could not be started")));
  }
  signal.throwIfAborted();
  // A frame with the sandbox attribute would bypass the service worker, and so come without the headers.
  const frame = Object.assign(document.createElement("iframe"), { src: SHELL.href, allow: "cross-origin-isolated *" });
  const holder = Object.assign(document.createElement("div"), { className: "python-box", hidden: true });
  // A frame in a shadow tree is not among `top.frames`, where a generated app could find it.
  holder.attachShadow({ mode: "open" }).append(frame);
  signal.addEventListener("abort", () => holder.remove());
  return new Promise((ready, refuse) => {
    const unguarded = () => refuse(refusal("Alcove’s service worker is not in control"));
    /** @param {MessageEvent} event */
    function heard({ source, origin, data }) {
      if (!source || source !== frame.contentWindow || origin !== "null") return;
      if (data.isolated) ready(source);
      else refuse(refusal("the browser has not isolated this page"));
    }
    addEventListener("message", heard, { signal });
    // A document that can be read from here is the host's answer, not the shell.
    frame.addEventListener("load", () => frame.contentDocument && unguarded());
    setTimeout(unguarded, PATIENCE_MS);
    document.documentElement.append(holder);
  });
}
