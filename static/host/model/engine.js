// The page's handle on a loaded model. Each model gets a worker of its own, because ending the worker is the
// only way to stop a load or to give the memory back.
import { spawn } from "../spawn.js";
import { GpuFailure } from "./gpu-faults.js";
import { fetchOverPort } from "./port.js";

/**
 * @typedef {object} EngineInfo
 * @property {number} context
 * @property {string} template
 * @property {"webgpu" | "cpu"} backend
 * @property {number} threads
 * @property {string | null} [wrongAnswer] how it failed the check after its load
 */

/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {EngineInfo} info
 * @property {(request: import("./port.js").PortRequest) => Promise<Response>} chat
 * @property {() => void} close
 */

/**
 * @param {import("./load.js").Model} model
 * @param {AbortSignal} signal stops the load
 * @param {(error: Error) => void} onCrash called if the model dies after it has loaded
 * @returns {Promise<Engine>}
 */
export async function startEngine(model, signal, onCrash) {
  signal.throwIfAborted();
  const worker = spawn(new URL("./engine-worker.js", import.meta.url), "model");
  const life = new AbortController();
  life.signal.addEventListener("abort", () => worker.terminate());
  const close = () => life.abort(new Error("The model was unloaded before it finished. Ask again."));

  const { port1, port2 } = new MessageChannel();
  worker.postMessage(model, [port2]);
  const info = await loaded(worker, signal).catch((error) => {
    close();
    throw error;
  });
  worker.onmessage = ({ data }) => {
    if (life.signal.aborted) return;
    const reason = data.error.message;
    const error = model.webgpu
      ? new GpuFailure(reason)
      : new Error(`The model stopped working (${reason}). Load it again in Settings.`);
    life.abort(error);
    onCrash(error);
  };
  const send = fetchOverPort(port1);
  return {
    name: model.name,
    info,
    chat: (request) => send(request.url, { ...request, signal: AbortSignal.any([request.signal, life.signal]) }),
    close,
  };
}

/**
 * @param {Worker} worker
 * @param {AbortSignal} signal
 * @returns {Promise<EngineInfo>}
 */
function loaded(worker, signal) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.info));
    worker.onerror = () => reject(new Error("The model's runtime did not start. Reload the page and try again."));
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
