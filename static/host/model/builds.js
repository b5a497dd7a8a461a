// Which build of wllama runs a model in this browser, and how much of its heap may hold earlier prompts.
import { hasFast } from "../../vendor/wllama-builds.js";

/**
 * "fast" is ours, for the processor only: see tools/fastcpu. "compat" does without JSPI and Memory64, and is slower.
 * @typedef {"fast" | "stock" | "compat"} Build
 * @typedef {{build: Build, promptCacheMiB: number}} Setup
 */

const heapMiB = 4096;
const wasmHeader = [0, 97, 115, 109, 1, 0, 0, 0];
const memoryOf64Bits = [5, 3, 1, 4, 0];
const functionTypeOfVector = [1, 5, 1, 96, 0, 1, 123];
const functionWithRelaxedSwizzle = [3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 0, 253, 15, 65, 0, 253, 15, 253, 128, 2, 11];

/** @param {number[]} sections */
const understands = (sections) => WebAssembly.validate(new Uint8Array([...wasmHeader, ...sections]));

/** Whether any build runs here. */
export const hasSimd = () => understands(functionTypeOfVector);

export const needsCompat = () => !("Suspending" in WebAssembly && understands(memoryOf64Bits));

/**
 * @param {{file: Blob, webgpu: boolean}} model
 * @returns {Setup}
 */
export function setupFor({ file, webgpu }) {
  return { build: buildFor(webgpu), promptCacheMiB: promptCacheMiB(webgpu ? 0 : file.size) };
}

/**
 * @param {boolean} webgpu
 * @returns {Build}
 */
function buildFor(webgpu) {
  if (needsCompat()) return "compat";
  const hasRelaxedSimd = understands([...functionTypeOfVector, ...functionWithRelaxedSwizzle]);
  return hasFast && hasRelaxedSimd && !webgpu ? "fast" : "stock";
}

/**
 * A third of what the weights leave, since the context may need most of the rest, and at most an eighth of the machine's memory.
 * @param {number} weightBytes those in the heap
 */
function promptCacheMiB(weightBytes) {
  const machineGiB = /** @type {{deviceMemory?: number}} */ (navigator).deviceMemory ?? 8;
  const limit = Math.min(1024, (heapMiB - weightBytes / 2 ** 20) / 3, (machineGiB * 1024) / 8);
  return Math.max(0, Math.floor(limit));
}

/**
 * The files of a build, as wllama takes them. Left to itself, it would fetch the compatible one from a CDN.
 * @param {Build} build
 */
export function resourcesOf(build) {
  /** @param {string} name */
  const url = (name) => new URL(`../../vendor/wllama/${name}`, import.meta.url).href;
  if (build === "stock") return { wasmPath: url("wllama.wasm"), compat: false };
  return { wasmPath: url(`${build}/wllama.wasm`), jsPath: url(`${build}/wllama.js`), compat: build === "compat" };
}
