// The GPU lives in wllama's own worker, so llama.cpp's log is the only place that says what became of it.

const fault = /ggml_webgpu: (.*(?:lost|error|failed|timed out|exhausted).*)/i;

/**
 * Give `read` each line of the log, of any level. `failed` rejects at the first fault, and never resolves. Nothing else
 * would tell: without an adapter llama.cpp quietly uses the processor, and a lost device can leave a call waiting.
 * @returns {{read: (line: unknown) => void, failed: Promise<never>}}
 */
export function watchGpu() {
  /** @type {PromiseWithResolvers<never>} */
  const { promise: failed, reject } = Promise.withResolvers();
  failed.catch(() => {}); // It may come before anybody waits for it.
  return {
    failed,
    read(line) {
      const said = fault.exec(String(line))?.[1];
      if (said) reject(new Error(said.replace(/ Reason: \d+, Message:/, "").trim()));
    },
  };
}

/** Ends the requests of a model whose GPU has failed. They can be made again, since the processor takes over. */
export class GpuFailure extends Error {}
