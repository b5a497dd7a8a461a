// Runs the heavy module that this worker is named after. Bytes are answers, and a string is an error.
import { compile, run } from "./host/go.js";

/** @type {ReadableStreamDefaultReader<Uint8Array>} */
const inbox = new ReadableStream({
  start(queue) {
    self.onmessage = ({ data }) => queue.enqueue(data);
  },
}).getReader();

const host = {
  receive: async () => (await inbox.read()).value,
  /** @param {Uint8Array<ArrayBuffer> | string} answer */
  send: (answer) => self.postMessage(answer, { transfer: typeof answer === "string" ? [] : [answer.buffer] }),
};

/** @param {string} what */
const crash = (what) => self.postMessage({ crash: `the ${self.name} module ${what}` });

self.onunhandledrejection = (event) => crash(`failed: ${event.reason}`);

compile(new URL(`${self.name}.wasm.gz`, import.meta.url)).then(
  async (module) => crash(`stopped with status ${await run(module, host, console.warn)}`),
  () => crash("could not be loaded; check the connection"),
);
