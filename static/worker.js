// The core's worker. Strings in both directions are JSON-RPC; objects carry what JSON cannot.
import { startRequest } from "./host/fetch.js";
import { Folder } from "./host/files.js";
import { compile, run } from "./host/go.js";
import { fetchOverPort } from "./host/model/port.js";
import { Module, preloadModule, sharedModule } from "./host/modules.js";
import { workspaceAt } from "./host/project-workspace.js";
import { PythonModule } from "./host/python/relay.js";
import { dial } from "./host/socket.js";
import { openStore } from "./host/store.js";

const reserve = 2 ** 27; // as for run
const maxOutput = 8000;
const pageSettlesMs = 1000;

/** @type {Map<string, Folder>} */
const folders = new Map();
/** @type {Map<string, FileSystemDirectoryHandle>} */
const handles = new Map();
/** @type {import("./host/model/port.js").Fetch} Set by the first message, before any request can be made. */
let fetchInTab;
/** @type {import("./host/model/port.js").Fetch} Likewise. The page passes these on to a gate. */
let fetchOutside;
let output = "";
/** @type {Map<number, Blob>} Those of the calls that the page still waits for. */
const blobs = new Map();
let lastBlobSent = 0;
let hasSpoken = false;

/** @type {ReadableStreamDefaultReader<string>} */
const inbox = new ReadableStream({
  start(queue) {
    self.onmessage = ({ data }) => {
      if (typeof data === "string") queue.enqueue(data);
      else if (data.modelPort) [fetchInTab, fetchOutside] = [data.modelPort, data.serverPort].map(fetchOverPort);
      else if (data.blobs) for (const [id, blob] of data.blobs) blobs.set(id, blob);
      else if (data.doneWith) for (const id of data.doneWith) blobs.delete(id);
      else {
        folders.set(data.id, new Folder(data.handle));
        handles.set(data.id, data.handle);
      }
    };
  },
}).getReader();

const python = new PythonModule();

const host = {
  openStore,
  dial,
  /** @param {string} name */
  sharedModule: (name) => (name === "python" ? python : sharedModule(name)),
  /** @type {(name: string, onProgress: import("./host/modules.js").OnProgress) => Module} */
  startModule: (name, onProgress) => new Module(name, { handles, onProgress }),
  /** @param {string} id */
  folder: (id) => folders.get(id) ?? workspaceAt(id),
  /** @type {(url: string, outgoing: import("./host/fetch.js").Outgoing) => unknown} */
  startRequest: (url, outgoing) => startRequest(url, outgoing, fetchInTab, fetchOutside),
  /** @param {number} id */
  blob: (id) => blobs.get(id),
  /** @param {Uint8Array<ArrayBuffer>} bytes */
  sendBlob(bytes) {
    self.postMessage({ id: ++lastBlobSent, bytes }, { transfer: [bytes.buffer] });
    return lastBlobSent;
  },
  /** @param {string} figure Only the page can make the frame that it runs in. */
  async tryPage(figure) {
    const { port1, port2 } = new MessageChannel();
    self.postMessage({ figure }, { transfer: [port2] });
    const { data } = await new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
    port1.close();
    if (typeof data !== "string") throw data;
    return data;
  },
  receive: async () => (await inbox.read()).value,
  /** @param {string} message */
  send(message) {
    // The index module must not compete with what a first visit is waiting for.
    if (!hasSpoken) setTimeout(() => preloadModule("index"), pageSettlesMs);
    hasSpoken = true;
    self.postMessage(message);
  },
};

/** @param {string} text */
function keep(text) {
  if (output.length < maxOutput) output += text;
}

/** @param {unknown} reason */
const crash = (reason) => self.postMessage({ crash: `${reason}\n${output}`.trim() });

// Go resumes inside promise callbacks, so that is where a trap such as a stack overflow surfaces.
self.onunhandledrejection = (event) => crash(event.reason);

compile(new URL("core.wasm.gz", import.meta.url)).then(
  async (module) => crash(`The core stopped with status ${await run(module, host, keep, [], reserve)}.`),
  (error) => crash(`The core could not be loaded. Check the connection and reload the page.\n${error}`),
);
