// The core's side of the heavy modules. Each has a worker, which answers calls in order.
import { spawn } from "./spawn.js";

/** @typedef {{resolve: (output: Uint8Array) => void, reject: (error: Error) => void}} Waiting */

/** @type {Map<string, {worker: Worker, waiting: Waiting[]}>} */
const running = new Map();

/** @param {string} name */
function start(name) {
  const script = name === "pdf" ? "pdf-worker.js" : "../module-worker.js";
  const worker = spawn(new URL(script, import.meta.url), name);
  /** @type {Waiting[]} */
  const waiting = [];
  worker.onerror = (event) => {
    event.preventDefault();
    stopModule(name, `the ${name} module could not be loaded; check the connection`);
  };
  worker.onmessage = ({ data }) => {
    if (data instanceof Uint8Array) waiting.shift()?.resolve(data);
    else if (typeof data === "string") waiting.shift()?.reject(new Error(data));
    // pdf.js greets the parent of any worker that loads it, which is no crash.
    else if (data.crash) stopModule(name, data.crash, data.passing === true);
  };
  running.set(name, { worker, waiting });
  return { worker, waiting };
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} input
 * @returns {Promise<Uint8Array>}
 */
export function callModule(name, input) {
  return new Promise((resolve, reject) => {
    const { worker, waiting } = running.get(name) ?? start(name);
    waiting.push({ resolve, reject });
    worker.postMessage(input, [input.buffer]);
  });
}

/**
 * Ends a module's worker. The next call starts another.
 * @param {string} name
 * @param {string} why
 * @param {boolean} passing the calls that were waiting are not at fault, and may succeed another time
 */
export function stopModule(name, why = `the ${name} module was stopped`, passing = true) {
  const module = running.get(name);
  running.delete(name);
  module?.worker.terminate();
  for (const { reject } of module?.waiting ?? []) reject(new DOMException(why, passing ? "Passing" : "Crash"));
}
