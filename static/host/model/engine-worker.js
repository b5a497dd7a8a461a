// Loads one model, then answers chat requests on the port that came with it.
import { chatHandler } from "./chat.js";
import { load } from "./load.js";
import { serveOverPort } from "./port.js";

/** @param {unknown} error */
const report = (error) => postMessage({ error });

// When its wasm cannot be fetched, wllama fails in its own error handler and never settles the load.
self.onunhandledrejection = () => report(new Error("The model's runtime failed. Reload the page and try again."));

self.onmessage = async ({ data, ports: [port] }) => {
  try {
    const { runtime, info } = await load(data);
    serveOverPort(port, chatHandler(runtime, report));
    postMessage({ info });
  } catch (error) {
    report(error);
  }
};
