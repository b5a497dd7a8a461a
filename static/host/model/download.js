import { createSHA256 } from "../../vendor/hash-wasm.js";

/**
 * @typedef {import("./catalogue.js").Listing} Listing
 * @typedef {(done: number, justReceived?: number) => void} OnProgress
 * @typedef {object} OpenFile A FileSystemSyncAccessHandle, which the DOM's types leave out.
 * @property {() => number} getSize
 * @property {(into: Uint8Array, options: {at: number}) => number} read
 * @property {(bytes: Uint8Array, options: {at: number}) => number} write
 * @property {() => void} flush
 * @property {() => void} close
 */

/**
 * Appends what the file lacks of the model. A broken connection is retried for as long as each try adds something.
 * @param {Listing} model
 * @param {OpenFile} file
 * @param {AbortSignal} signal
 * @param {OnProgress} onProgress
 */
export async function download(model, file, signal, onProgress) {
  while (file.getSize() < model.bytes) {
    const before = file.getSize();
    try {
      await append(model, file, signal, onProgress);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // fetch reports every network failure as a TypeError.
    }
    if (file.getSize() === before) {
      throw new Error(`The download of ${model.name} broke off. Check your connection and try again; it will resume.`);
    }
  }
}

/** @type {typeof download} */
async function append(model, file, signal, onProgress) {
  const have = file.getSize();
  const response = await fetch(model.url, {
    headers: have > 0 ? { range: `bytes=${have}-` } : {},
    cache: "no-store",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal,
  });
  // A network's sign-in page must not end up in the file.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (!response.ok || !response.body || isPage) {
    const answer = response.ok ? "a web page" : `status ${response.status}`;
    const { host } = new URL(model.url);
    throw new Error(`${host} answered with ${answer} instead of ${model.name}. Try later, or open a .gguf file.`);
  }
  // A server that ignores Range starts again from the first byte.
  let at = response.status === 206 ? have : 0;
  for await (const chunk of response.body) {
    if (file.write(chunk, { at }) !== chunk.length) throw new DOMException("short write", "QuotaExceededError");
    at += chunk.length;
    if (at > model.bytes) return; // Not our file; the checksum will say so.
    onProgress(at, chunk.length);
  }
}

/**
 * Hashes what is on disk, not what came over the wire, since the file may be the work of several visits.
 * @param {Blob} file
 * @param {string} sha256
 * @param {AbortSignal} signal
 * @param {OnProgress} onProgress
 */
export async function matchesHash(file, sha256, signal, onProgress) {
  const hash = await createSHA256();
  const step = 8 << 20;
  for (let at = 0; at < file.size; at += step) {
    signal.throwIfAborted();
    onProgress(at);
    hash.update(new Uint8Array(await file.slice(at, at + step).arrayBuffer()));
  }
  return hash.digest("hex") === sha256;
}
