// How fast this computer reads a prompt, in bytes of weights a second. A model's tokens a second are that over its size.
import { readLocal, writeLocal } from "../local-storage.js";
import { spawn } from "../spawn.js";

const key = "alcove.speed";
const version = 1;

/** @param {boolean} webgpu */
const fieldOf = (webgpu) => (webgpu ? "webgpu" : "cpu");

/** @returns {{webgpu?: number, cpu?: number}} */
function saved() {
  const record = readLocal(key);
  return record.version === version ? record : {};
}

/**
 * The latest measurement, if there is one.
 * @param {boolean} webgpu
 */
export function knownSpeed(webgpu) {
  const speed = saved()[fieldOf(webgpu)];
  return typeof speed === "number" && speed > 0 ? speed : undefined;
}

/**
 * Takes a few seconds, in a worker.
 * @param {boolean} webgpu
 * @param {AbortSignal} signal
 */
export async function measureSpeed(webgpu, signal) {
  signal.throwIfAborted();
  const worker = spawn(new URL("./speed-worker.js", import.meta.url), "speed");
  /** @type {Promise<number>} */
  const measured = new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.speed ? resolve(data.speed) : reject(data.error));
    worker.onerror = () => reject(new Error("The model's runtime did not start."));
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.postMessage({ webgpu });
  });
  const speed = await measured.finally(() => worker.terminate());
  writeLocal(key, { ...saved(), [fieldOf(webgpu)]: speed, version });
}
