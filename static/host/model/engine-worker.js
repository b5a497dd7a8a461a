// Loads one model, then answers chat requests on the port that came with it.
import { chatHandler } from "./chat.js";
import { load } from "./load.js";
import { serveOverPort } from "./port.js";

/** @param {unknown} error */
const report = (error) => postMessage({ error });

self.onmessage = async ({ data, ports: [port] }) => {
  try {
    const { runtime, info } = await load(data);
    serveOverPort(port, chatHandler(runtime, report));
    postMessage({ info });
  } catch (error) {
    report(error);
  }
};
