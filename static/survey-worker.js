// Runs the survey module, which reads the project's folders itself. Messages reach it in the order sent.
import { Folder } from "./host/files.js";
import { compile, run } from "./host/go.js";
import { indexDatabase } from "./host/index-store.js";
import { workspaceAt } from "./host/project-workspace.js";
import { openScratch } from "./host/scratch.js";
import { openStore } from "./host/store.js";

/** @type {Map<string, Folder>} */
const folders = new Map();
const reservedBytes = 2 ** 28;
let outOfMemory = false;

/** @type {ReadableStreamDefaultReader<{kind: string}>} */
const inbox = new ReadableStream({
  start(queue) {
    self.onmessage = ({ data }) => {
      if (data.handle) folders.set(data.location, new Folder(data.handle));
      else queue.enqueue(data);
    };
  },
}).getReader();

const scratch = openScratch();

const host = {
  scratch,
  /** @param {string} location */
  openStore: (location) => openStore(indexDatabase(location)),
  /** @param {string} location */
  folder: (location) => folders.get(location) ?? workspaceAt(location),
  receive: async () => (await inbox.read()).value,
  /** @type {(id: number, bytes: Uint8Array<ArrayBuffer>) => void} */
  answer: (id, bytes) => self.postMessage({ id, bytes }, { transfer: [bytes.buffer] }),
  /** @type {(done: number, total: number) => void} */
  progress: (done, total) => self.postMessage({ done, total }),
};

/** @param {string} text */
function print(text) {
  outOfMemory ||= text.includes("out of memory");
  console.warn(text);
}

/** @param {string} how */
async function end(how) {
  await scratch.remove();
  self.postMessage({
    ended: outOfMemory ? "ran out of memory; open a smaller folder, or ignore its largest parts" : how,
  });
}

self.onunhandledrejection = (event) => end(`failed: ${event.reason}`);

compile(new URL("survey.wasm.gz", import.meta.url)).then(
  async (module) => end(`stopped with status ${await run(module, host, print, [], reservedBytes)}`),
  () => end("could not be loaded; check the connection"),
);
