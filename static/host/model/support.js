import { hasSimd, needsCompat } from "./builds.js";

/** Says whether this browser can run a model, and whether on a GPU. */
export async function support() {
  const problem = hasSimd()
    ? null
    : "This browser cannot run a model in the tab: it lacks WebAssembly SIMD. " +
      "Use a current browser, or connect a model server in Settings.";
  // wllama's makers find its compatible build unusably slow on Firefox's WebGPU.
  const gpuIsSlower = needsCompat() && navigator.userAgent.includes("Firefox/");
  return { webgpu: !gpuIsSlower && (await hasAdapter()), problem };
}

// navigator.gpu exists without a GPU too. llama.cpp's shaders need f16, and a software adapter is no gain.
async function hasAdapter() {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  return !!adapter && !adapter.info.isFallbackAdapter && adapter.features.has("shader-f16");
}
