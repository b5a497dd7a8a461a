// Loads a GGUF file into wllama with settings that suit the machine, or says why it cannot.
import { Wllama } from "../../vendor/wllama/index.js";
import { resourcesOf, setupFor } from "./builds.js";
import { messageOf } from "./errors.js";
import { watchGpu } from "./gpu-faults.js";

/**
 * wllama, and the errors that llama.cpp logged: the log is the only place where it gives a reason.
 * @typedef {{wllama: Wllama, errors: string[], gpuFailed: Promise<never>}} Runtime
 * @typedef {{name: string, file: Blob, webgpu: boolean}} Model
 * @typedef {import("./builds.js").Setup} Setup
 */

const heapBytes = 2 ** 32;
// The weights and the context's cache share the heap, so a large model may only fit with a smaller context.
const contexts = [8192, 4096, 2048];
const outOfMemory = /(failed to|unable to|cannot) allocate|bad_alloc|(insufficient|out of) memory/i;

/**
 * @param {Model & Partial<Setup>} model
 * @returns {Promise<{runtime: Runtime, info: import("./engine.js").EngineInfo}>}
 */
export async function load(model) {
  if ((await model.file.slice(0, 4).text()) !== "GGUF") {
    throw new Error(`${model.name} is not a GGUF model file. Choose a .gguf file, or a model from the list.`);
  }
  if (!model.webgpu && model.file.size >= heapBytes) throw tooLarge(model);
  for (const context of contexts) {
    try {
      return await attempt({ ...setupFor(model), ...model }, context);
    } catch (error) {
      // Only the processor can tell whether the file is to blame, so the GPU's reason is passed on as it is.
      if (!outOfMemory.test(messageOf(error))) throw model.webgpu ? error : explain(model, messageOf(error));
    }
  }
  throw model.webgpu ? new Error("It ran out of memory.") : tooLarge(model);
}

/**
 * @param {Model & Setup} model
 * @param {number} context
 * @returns {ReturnType<typeof load>}
 */
async function attempt({ file, webgpu, build, promptCacheMiB }, context) {
  const runtime = createRuntime(build, webgpu);
  const { wllama, errors } = runtime;
  const threads = threadCount();
  const batch = webgpu ? 256 : cpuBatch(file.size, threads, build);
  try {
    const loading = wllama.loadModel([file], {
      n_ctx: context,
      n_parallel: 1,
      n_threads: threads,
      n_batch: batch,
      n_ubatch: batch,
      n_gpu_layers: webgpu ? undefined : 0,
      warmup: false,
      ...{ cache_ram_mib: promptCacheMiB }, // Our addition, so not in wllama's types: see tools/build/wllama.go.
    });
    await Promise.race([runtime.gpuFailed, loading]);
    // A failed load does not throw.
    const loaded = wllama.getLoadedContextInfo();
    if (!("success" in loaded && loaded.success)) throw new Error("llama.cpp could not read it");
    return {
      runtime,
      info: {
        context: Math.min(context, loaded.n_ctx_train || context),
        template: wllama.getChatTemplate() ?? "",
        backend: webgpu ? "webgpu" : "cpu",
        threads: wllama.getNumThreads(),
      },
    };
  } catch (error) {
    await wllama.exit();
    // A fault of the GPU, if there was one, is the cause of whatever else was logged.
    return Promise.race([runtime.gpuFailed, Promise.reject(new Error(errors[0] ?? messageOf(error)))]);
  }
}

/**
 * @param {Setup["build"]} build
 * @param {boolean} webgpu
 * @returns {Runtime}
 */
function createRuntime(build, webgpu) {
  /** @type {string[]} */
  const errors = [];
  const gpu = watchGpu();
  const log = webgpu ? gpu.read : () => {};
  /** @param {unknown} line */
  const error = (line) => {
    log(line);
    if (typeof line === "string" && !line.startsWith("Stack trace")) errors.push(line.trim());
  };
  const resources = resourcesOf(build);
  const logger = { debug: log, log, warn: log, error };
  const skipVersionCheck = build === "fast"; // It has wllama's glue around another commit of llama.cpp.
  const wllama = new Wllama({ default: resources.wasmPath }, { logger, skipVersionCheck });
  wllama.getWorkerResources = () => resources;
  return { wllama, errors, gpuFailed: gpu.failed };
}

// Half of the reported cores are often hyperthreads, but a small machine needs all it has.
function threadCount() {
  return crossOriginIsolated ? Math.min(8, Math.floor(navigator.hardwareConcurrency / 2) + 1) : 1;
}

/**
 * Progress and Stop only get through between batches, so a batch is about four seconds of work on a slow CPU.
 * Smaller ones cost speed on a busy machine, where the threads wait for each other at every step of every batch.
 * @param {number} modelBytes
 * @param {number} threads
 * @param {Setup["build"]} build
 */
function cpuBatch(modelBytes, threads, build) {
  const weightBytesPerThreadSecond = build === "fast" ? 16e9 : 2e9;
  const tokens = (4 * weightBytesPerThreadSecond * threads) / modelBytes;
  return Math.min(64, Math.max(8, 2 ** Math.round(Math.log2(tokens))));
}

/** @param {Model} model */
function tooLarge({ name }) {
  return new Error(`${name} does not fit in this tab's memory. Choose a smaller model, or use a model server.`);
}

/**
 * @param {Model} model
 * @param {string} reason
 */
function explain({ name }, reason) {
  if (/not within the file bounds|failed to read/.test(reason)) {
    return new Error(`${name} is cut short or damaged. Download it again, or choose another model. (${reason})`);
  }
  return new Error(
    `${name} could not be loaded; it may be damaged or of an unsupported kind. Choose another model. (${reason})`,
  );
}
