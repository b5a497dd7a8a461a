// The page's part in running Python: it fetches what a box needs, and opens one. relay.js asks for it.
import { openBox } from "./box.js";

const MODULES = [
  "../../vendor/python/pyodide.js",
  "../../vendor/python/runtime.js",
  "../module-message.js",
  "project.js",
  "file-system.js",
  "memory.js",
  "main.js",
];

const FILES = [
  "../../vendor/python/pyodide.asm.wasm.gz",
  "../../vendor/python/pyodide-lock.json",
  "../../vendor/python/python_stdlib.zip",
  "alcove.py",
  "alcove_runner.py",
  "alcove_adapt.py",
];

/**
 * @param {readonly MessagePort[]} ports the line to the box, and one that hears of a failure and closes the box
 * @param {AbortSignal} signal closes it too
 */
export async function openPython([line, control], signal) {
  const closed = new AbortController();
  control.onmessage = () => closed.abort();
  try {
    await openBox(contents(), line, AbortSignal.any([signal, closed.signal]));
  } catch (error) {
    control.postMessage({ failure: /** @type {Error} */ (error).message });
  }
}

async function contents() {
  const [modules, files] = await Promise.all([
    fetchAll(MODULES, (response) => response.text()),
    fetchAll(FILES, (response) => response.blob()),
  ]).catch(() => {
    throw new Error("it could not be loaded. Its first use needs a connection; check that and try again");
  });
  return { modules, files };
}

/**
 * @template T
 * @param {string[]} paths
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<Record<string, T>>} by file name
 */
async function fetchAll(paths, read) {
  const entries = paths.map(async (path) => {
    const response = await fetch(new URL(path, import.meta.url));
    if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
    return [path.split("/").pop(), await read(response)];
  });
  return Object.fromEntries(await Promise.all(entries));
}
