// The one way out. The page's policy allows no other host, and a policy can never be widened, so whatever must
// reach one runs in a frame of its own whose policy allows just that.
import { connectSources, isMixed } from "./addresses.js";

/** @typedef {{port: MessagePort, close: () => void}} Gate */
/** @typedef {Window & Partial<typeof import("./frame.js")>} GateWindow */

const unloaded = "A part of Alcove could not be loaded. Check the connection and try again.";

/**
 * Starts a worker that can connect to the sources and nothing else. It takes its end of the port with `whenOpened`.
 * @param {import("./addresses.js").Source[]} sources
 * @param {URL | string} workerScript the absolute address of a module of this site
 * @returns {Promise<Gate>}
 */
export async function openGate(sources, workerScript) {
  const allowed = connectSources(sources);
  const holder = newHolder();
  try {
    const worker = (await loadFrame(holder))?.startWorker?.(allowed, String(workerScript));
    if (!worker) throw new Error(unloaded);
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = () => reject(new Error(unloaded));
      worker.postMessage(sources, [port2]);
    });
    const close = () => {
      worker.terminate();
      port1.close();
      holder.remove();
    };
    return { port: port1, close };
  } catch (error) {
    holder.remove();
    throw error;
  }
}

/**
 * A gate whose port takes `fetchOverPort`, for one server. Chromium lets a document, but no worker, make a mixed request.
 * @param {string} address
 * @returns {Promise<Gate>}
 */
export async function openFetchGate(address) {
  if (!isMixed(address)) return openGate([{ address }], new URL("fetch-worker.js", import.meta.url));
  const holder = newHolder();
  const frame = await loadFrame(holder);
  const port = await frame?.startFetching?.(connectSources([{ address }]), address).catch(() => undefined);
  const close = () => {
    port?.close();
    holder.remove();
  };
  if (port) return { port, close };
  close();
  throw new Error(unloaded);
}

const newHolder = () => Object.assign(document.createElement("div"), { className: "gate", hidden: true });

/** One gate for each origin, opened when it is first asked for. */
export class Gates {
  /** @type {Map<string, Promise<Gate>>} */
  #byOrigin = new Map();
  #open;

  /** @param {(origin: string) => Promise<Gate>} open */
  constructor(open) {
    this.#open = open;
  }

  /** @param {string} origin */
  to(origin) {
    const gate = this.#byOrigin.get(origin) ?? this.#open(origin);
    this.#byOrigin.set(origin, gate);
    // Those who wait for it report the failure, and the next one tries again.
    gate.catch(() => this.#byOrigin.get(origin) === gate && this.#byOrigin.delete(origin));
    return gate;
  }

  /** @param {(origin: string) => unknown} isNeeded */
  closeUnless(isNeeded) {
    for (const [origin, gate] of this.#byOrigin) {
      if (isNeeded(origin)) continue;
      this.#byOrigin.delete(origin);
      gate.then(({ close }) => close()).catch(() => {});
    }
  }
}

/**
 * Gives nothing if the browser shows an error page in the frame's place.
 * @param {HTMLElement} holder
 * @returns {Promise<GateWindow | null | undefined>}
 */
function loadFrame(holder) {
  const frame = Object.assign(document.createElement("iframe"), { src: new URL("../../gate.html", import.meta.url) });
  // A frame in a shadow tree is not among `top.frames`, where a generated app could find it.
  holder.attachShadow({ mode: "open" }).append(frame);
  document.documentElement.append(holder);
  return new Promise((resolve) => {
    frame.onload = () => resolve(frame.contentDocument?.defaultView);
  });
}
