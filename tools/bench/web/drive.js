// What the benchmark does in the page. Times are taken here, so that the DevTools protocol adds nothing to them.
// The globals are the page's client, `alcove`, and a handle, `folder`.

const OBSERVER_PATIENCE_MS = 60_000;

/** @typedef {Promise<{ms: number, text: string}>} Timed */

/** @type {(name: string, args: object, start?: number) => Timed} */
export async function run(name, args, start = performance.now()) {
  const { ok, text } = await alcove.tool(name, args);
  if (!ok) throw new Error(text);
  return { ms: performance.now() - start, text };
}

/** @type {(name: string, args: object) => Timed} */
export async function openAndRun(name, args) {
  const start = performance.now();
  await alcove.openFolder(folder);
  return run(name, args, start);
}

export async function open() {
  await alcove.openFolder(folder);
  return {};
}

export async function undo() {
  const start = performance.now();
  const { text } = await alcove.undo();
  return { ms: performance.now() - start, text };
}

/** @type {Timed} */
let awaited;

/** @type {(path: string, name: string, args: object) => object} Leaves its result for `afterChange`. */
export function runOnChange(path, name, args) {
  awaited = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`The page did not hear that ${path} changed.`)), OBSERVER_PATIENCE_MS);
    const stop = alcove.on("files", ({ paths }) => {
      if (paths && !paths.includes(path)) return;
      stop();
      resolve(run(name, args));
    });
  });
  return {};
}

export const afterChange = () => awaited;

/** @type {(baseUrl: string, delay: number) => Promise<{ms: number}>} */
export async function stopSearch(baseUrl, delay) {
  await alcove.configure({ provider: "openai", baseUrl, model: "searcher", context: 32768, guidance: "off" });
  await alcove.openFolder(folder);
  let stoppedAt = 0;
  let early = false;
  alcove.on("entry", ({ kind }) => {
    early ||= kind === "result" && !stoppedAt;
    if (kind !== "assistant") return;
    setTimeout(() => {
      stoppedAt ||= performance.now();
      alcove.cancel();
    }, delay);
  });
  const { reason, text } = await alcove.prompt("Search");
  if (early) throw new Error("The search ended before it could be stopped. Use a larger tree.");
  if (reason !== "cancelled") throw new Error(`The turn ended as ${reason}: ${text}`);
  return { ms: performance.now() - stoppedAt };
}

/** @param {string} name a function of peers.js */
export function peer(name) {
  const worker = new Worker("/web/peers.js", { type: "module" });
  worker.postMessage({ name, folder });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data));
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

/** @type {Worker | undefined} */
let sheetWorker;

/** @type {(name: string, args: object) => Timed} As `run`, by sheetjs.js. The first call loads its code, as Alcove's does. */
export async function sheetJS(name, args) {
  const start = performance.now();
  const loaded = Boolean(sheetWorker);
  sheetWorker ??= new Worker("/web/sheetjs.js", { type: "module" });
  const worker = sheetWorker;
  /** @type {(message?: object) => Promise<string>} */
  const ask = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      if (message) worker.postMessage(message);
    });
  if (!loaded) await ask();
  await ask({ name, args, folder });
  return { ms: performance.now() - start, text: await ask({}) };
}
