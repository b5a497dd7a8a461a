// Stores and removes models. A lock per model keeps tabs from writing the same file.
import { openGate } from "../gate/open.js";
import { describe, discard } from "./stored.js";

/**
 * @typedef {import("./catalogue.js").Listing} Listing
 * @typedef {{id: string, name: string, bytes: number, file: Blob}} OwnFile
 * @typedef {{phase: "downloading" | "verifying", done: number}} Progress
 * @typedef {{received: number, error?: unknown}} Ending
 */

// Hugging Face redirects to hosts whose names change every few months.
const huggingFace = "https://huggingface.co";
const huggingFaceStores = [huggingFace, "https://hf.co"].map((address) => ({ address, subdomains: true }));

/** @param {string} id */
const lockName = (id) => `alcove-model:${id}`;

/**
 * Downloads a listed model, or copies the user's file, unless it is stored whole already.
 * @param {Listing | OwnFile} model
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @param {import("../gate/announce.js").Announce} [announce]
 */
export async function store(model, signal, onProgress, announce) {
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
      if (!(await describe(model.id)).complete) await fetchOrCopy(model, signal, onProgress, announce);
    });
  } finally {
    stopWatching();
  }
}

/** @type {typeof store} */
async function fetchOrCopy(model, signal, onProgress, announce) {
  const listed = "url" in model ? await announce?.(model.url, "download") : undefined;
  const either = AbortSignal.any(listed ? [signal, listed.refused] : [signal]);
  const { received, error } = await runWorker(model, either, onProgress).catch((error) => ({ received: 0, error }));
  const cutShort = either.aborted ? "stopped" : "failed";
  await listed?.end(received, error ? cutShort : "done");
  if (error) throw either.reason ?? error;
}

/**
 * What the worker may connect to.
 * @param {Listing | OwnFile} model
 */
function sourcesOf(model) {
  if (!("url" in model)) return [];
  return [{ address: model.url }, ...(new URL(model.url).origin === huggingFace ? huggingFaceStores : [])];
}

/**
 * @param {Listing | OwnFile} model
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Ending>}
 */
async function runWorker(model, signal, onProgress) {
  const { port, close } = await openGate(sourcesOf(model), new URL("./storage-worker.js", import.meta.url));
  // Asked rather than terminated, so that the file is closed by the time the lock is free.
  const stop = () => port.postMessage("stop");
  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    return await new Promise((resolve) => {
      port.onmessage = ({ data }) => (data.progress ? onProgress(data.progress) : resolve(data));
      port.postMessage(model);
    });
  } finally {
    signal.removeEventListener("abort", stop);
    close();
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
