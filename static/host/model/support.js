/** Says whether this browser can run a model, and whether on a GPU. */
export async function support() {
  const problem =
    "Suspending" in WebAssembly && hasMemory64()
      ? null
      : "This browser cannot run a model in the tab: it lacks WebAssembly JSPI or Memory64. " +
        "Use Chrome or Edge 137 or later, or connect a model server in Settings.";
  return { webgpu: await hasAdapter(), problem };
}

function hasMemory64() {
  const header = [0, 97, 115, 109, 1, 0, 0, 0];
  const memorySectionWith64BitFlag = [5, 3, 1, 4, 0];
  return WebAssembly.validate(new Uint8Array([...header, ...memorySectionWith64BitFlag]));
}

// navigator.gpu exists without a GPU too. llama.cpp's shaders need f16, and a software adapter is no gain.
async function hasAdapter() {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  return !!adapter && !adapter.info.isFallbackAdapter && adapter.features.has("shader-f16");
}
