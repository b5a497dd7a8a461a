// The worker of the pdf module. It answers as module-worker.js does: bytes are the text, and a string is an error.
import { pdfText } from "./pdf-text.js";

/** @param {Uint8Array} data */
async function answer(data) {
  try {
    const text = new TextEncoder().encode(await pdfText(data));
    self.postMessage(text, { transfer: [text.buffer] });
  } catch (error) {
    self.postMessage(/** @type {Error} */ (error).message);
  }
}

let previous = Promise.resolve();
self.onmessage = ({ data }) => {
  previous = previous.then(() => answer(data));
};
