// A WebGPU adapter for a machine that has none. llama.cpp's real back end drives it, but it computes nothing.
// `window.gpuFault` names what goes wrong with the next device, and `loseGpu()` takes the device away at its next token.
(function standIn() {
  const channel = new BroadcastChannel("stand-in-gpu");

  // Workers start from blobs, so each one gets this function first.
  const RealBlob = Blob;
  globalThis.Blob = new Proxy(RealBlob, {
    construct: (_, [parts, options]) =>
      new RealBlob(options?.type?.includes("javascript") ? [`(${standIn})();\n`, ...parts] : parts, options),
  });

  const inPage = "document" in globalThis;
  if (inPage && window === top) {
    channel.onmessage = ({ data }) => data === "ask" && channel.postMessage({ fault: window.gpuFault });
    window.loseGpu = () => channel.postMessage("lose");
  }
  const hear = (wanted) =>
    new Promise((heard) => channel.addEventListener("message", ({ data }) => wanted(data) && heard(data)));

  const limits = {
    maxBufferSize: 2 ** 30,
    maxStorageBufferBindingSize: 2 ** 30,
    maxStorageBuffersPerShaderStage: 8,
    minStorageBufferOffsetAlignment: 256,
    minUniformBufferOffsetAlignment: 256,
    maxComputeInvocationsPerWorkgroup: 256,
    maxComputeWorkgroupSizeX: 256,
    maxComputeWorkgroupStorageSize: 32768,
    maxComputeWorkgroupsPerDimension: 65535,
  };
  const info = { vendor: "stand-in", architecture: "", device: "", description: "", isFallbackAdapter: false };
  const nothing = () => ({});
  const never = new Promise(() => {});

  function createDevice(fault) {
    const { promise: lost, resolve } = Promise.withResolvers();
    let gone = false;
    const lose = () => {
      gone = true;
      resolve({ reason: "unknown", message: "the driver was reset" });
    };
    let doomed = false;
    hear((data) => data === "lose").then(() => {
      doomed = true;
    });
    let written = 0;

    // What is read back as a token's logits counts on, or is "@" for ever. The spaces allow for reads during the load.
    function readBack(size) {
      const logits = new Float32Array(size / 4);
      const letter = fault === "garbage" ? "@" : ("  7"[written] ?? "8");
      if (logits.length === 3 + 256) {
        logits[3 + letter.charCodeAt(0)] = 100;
        written++;
      }
      return logits.buffer;
    }

    const createBuffer = ({ size }) => ({
      size,
      async mapAsync() {
        if (doomed) lose();
        if (gone) await never;
      },
      getMappedRange: (offset, length = size - offset) => readBack(length),
      unmap: nothing,
      destroy: nothing,
    });
    const pass = { setPipeline: nothing, setBindGroup: nothing, dispatchWorkgroups: nothing, end: nothing };
    const device = {
      lost,
      queue: { submit: nothing, writeBuffer: nothing, onSubmittedWorkDone: async () => gone && never },
      createBuffer(descriptor) {
        if (fault === "lost") lose();
        return createBuffer(descriptor);
      },
      createShaderModule: nothing,
      createComputePipeline() {
        if (fault === "shader") {
          const error = Object.create(GPUValidationError.prototype, { message: { value: "the shader is invalid" } });
          device.onuncapturederror({ error });
        }
        return { getBindGroupLayout: nothing };
      },
      createBindGroup: nothing,
      createCommandEncoder: () => ({ beginComputePass: () => pass, copyBufferToBuffer: nothing, finish: nothing }),
      destroy: nothing,
    };
    return device;
  }

  async function requestAdapter() {
    if (!inPage) channel.postMessage("ask");
    const { fault } = inPage ? {} : await hear((data) => typeof data === "object");
    if (fault === "adapter") return null;
    const requestDevice = async () => {
      if (fault === "device") throw new Error("the driver refused");
      return createDevice(fault);
    };
    return { info, limits, features: new Set(["shader-f16"]), requestDevice };
  }

  const gpu = { requestAdapter, wgslLanguageFeatures: new Set() };
  Object.defineProperty(Object.getPrototypeOf(navigator), "gpu", { configurable: true, get: () => gpu });
})();
