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
const crash = (what, passing = false) => self.postMessage({ crash: `the ${self.name} module ${what}`, passing });

self.onunhandledrejection = (event) => crash(`failed: ${event.reason}`);

/** @param {WebAssembly.Module} module */
async function serve(module) {
  let exhausted = false;
  const status = await run(module, host, (text) => {
    // Go cannot recover from this, and says so only on its way out.
    exhausted ||= text.includes("out of memory");
    console.warn(text);
  });
  crash(exhausted ? "ran out of memory; split the file, or ask for less of it" : `stopped with status ${status}`);
}

compile(new URL(`${self.name}.wasm.gz`, import.meta.url)).then(serve, () =>
  crash("could not be loaded; check the connection", true),
);
