// Times the runtime as it reads a prompt, and answers with the bytes of weights that it works through in a second.
import { load } from "./load.js";
import { probeModel } from "./probe-model.js";

// A shorter run is mostly overhead.
const enoughMs = 300;
const longestPrompt = 1024;
const runs = 3;

/** @param {unknown} error */
const report = (error) => postMessage({ error });

self.onunhandledrejection = ({ reason }) => report(reason);

self.onmessage = async ({ data: { webgpu } }) => {
  const { file, bytesPerToken } = probeModel();
  const { runtime } = await load({ name: "The test model", file, webgpu });
  runtime.gpuFailed.catch(report);

  /** @param {number} length each letter is a token */
  async function read(length) {
    const request = { prompt: "a".repeat(length), max_tokens: 1, cache_prompt: false };
    const started = performance.now();
    const { usage } = await runtime.wllama.createCompletion(request);
    return { tokens: usage.prompt_tokens, ms: performance.now() - started };
  }

  // The first run compiles the kernels.
  await read(12);
  let length = 28;
  while (length < longestPrompt && (await read(length)).ms < enoughMs) length = 2 * length + 4;
  // Whatever else the computer does can only slow a run, so the best one counts.
  let best = 0;
  for (let run = 0; run < runs; run++) {
    const { tokens, ms } = await read(length);
    best = Math.max(best, (1000 * tokens * bytesPerToken) / ms);
  }
  postMessage({ speed: best });
};
