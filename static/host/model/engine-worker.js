// Loads one model and checks it, then answers chat requests on the port that came with it.
import { chatHandler } from "./chat.js";
import { checkKnownAnswer } from "./known-answer.js";
import { load } from "./load.js";
import { serveOverPort } from "./port.js";

/** @param {unknown} error */
const report = (error) => postMessage({ error });

// When its wasm cannot be fetched, wllama fails in its own error handler and never settles the load.
self.onunhandledrejection = () => report(new Error("The model's runtime failed. Reload the page and try again."));

self.onmessage = async ({ data, ports: [port] }) => {
  try {
    const { runtime, info } = await load(data);
    runtime.gpuFailed.catch(report);
    const wrongAnswer = await checkKnownAnswer(runtime.wllama);
    if (wrongAnswer && data.webgpu) throw new Error(wrongAnswer);
    serveOverPort(port, chatHandler(runtime, report));
    postMessage({ info: { ...info, wrongAnswer } });
  } catch (error) {
    report(error);
  }
};
