// Puts models on the shelf and takes them off. A lock per model keeps tabs from writing the same file.
import { describe, discard } from "./shelf.js";

/**
 * @typedef {import("./catalogue.js").Listing} Listing
 * @typedef {{id: string, name: string, bytes: number, file: Blob}} OwnFile
 * @typedef {{phase: "downloading" | "verifying", done: number}} Progress
 */

/** @param {string} id */
const lockName = (id) => `alcove-model:${id}`;

/**
 * Downloads a listed model, or copies the user's file, unless it is stored whole already.
 * @param {Listing | OwnFile} model
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 */
export async function store(model, signal, onProgress) {
  // While another tab holds the lock, its progress is ours.
  let waiting = true;
  const watch = setInterval(async () => {
    const { bytes } = await describe(model.id);
    if (waiting) onProgress({ phase: "downloading", done: bytes });
  }, 500);
  const stopWatching = () => {
    waiting = false;
    clearInterval(watch);
  };
  try {
    await navigator.locks.request(lockName(model.id), { signal }, async () => {
      stopWatching();
      if (!(await describe(model.id)).complete) await runWorker(model, signal, onProgress);
    });
  } finally {
    stopWatching();
  }
}

/** @type {typeof store} */
async function runWorker(model, signal, onProgress) {
  signal.throwIfAborted();
  const worker = new Worker(new URL("./storage-worker.js", import.meta.url), { type: "module" });
  // Asked rather than terminated, so that the file is closed by the time the lock is free.
  const stop = () => worker.postMessage("stop");
  signal.addEventListener("abort", stop);
  try {
    await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        if (data.progress) onProgress(data.progress);
        else if (data.error) reject(data.error);
        else resolve(undefined);
      };
      worker.onerror = () => reject(new Error("The download could not start. Reload the page and try again."));
      worker.postMessage(model);
    });
  } finally {
    signal.removeEventListener("abort", stop);
    worker.terminate();
  }
}

/** @param {string} id */
export async function unstore(id) {
  const signal = AbortSignal.timeout(2000);
  try {
    await navigator.locks.request(lockName(id), { signal }, () => discard(id));
  } catch (error) {
    if (error !== signal.reason) throw error;
    throw new Error("Another tab is downloading this model. Stop it there, then remove it.");
  }
}

/**
 * The same file gets the same id, so choosing it twice keeps one copy.
 * @param {File} file
 */
export async function ownFileId(file) {
  const identity = new TextEncoder().encode(JSON.stringify([file.name, file.size, file.lastModified]));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", identity));
  return `file-${digest.getBigUint64(0).toString(16)}`;
}
