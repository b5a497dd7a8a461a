// Runs the tests of internal/browser in a worker, on the product's own shims.
import { startRequest } from "/host/fetch.js";
import { Folder } from "/host/files.js";
import { compile, run } from "/host/go.js";
import { openStore } from "/host/store.js";
import { Virtual } from "/host/virtual.js";

const echoInTab = async (url, { body }) => new Response(new Blob([url, " ", body]));

// For failures that a test cannot cause on a real disk: makes a method reject its next calls.
async function failNext(type, method, name, times) {
  const { prototype } = globalThis[type];
  const original = prototype[method];
  let left = times;
  prototype[method] = async () => {
    if (--left === 0) prototype[method] = original;
    throw new DOMException("injected", name);
  };
}

function holdLock(name) {
  const source = `navigator.locks.request(${JSON.stringify(name)}, () => new Promise(() => postMessage("held")))`;
  const holder = new Worker(URL.createObjectURL(new Blob([source])));
  return new Promise((resolve) => holder.addEventListener("message", () => resolve(holder)));
}

const deleteDatabase = (name) =>
  new Promise((resolve) => indexedDB.deleteDatabase(name).addEventListener("success", resolve));

const upgradeDatabase = (name) =>
  new Promise((resolve) => indexedDB.open(name, 2).addEventListener("success", resolve));

self.onmessage = async ({ data: { root, servers, args } }) => {
  const folders = new Map();
  const shareFolder = async (id) => folders.set(id, new Folder(await root.getDirectoryHandle(id, { create: true })));
  const shareVirtual = async (id) => folders.set(id, new Virtual(id));
  globalThis.fixtures = { servers, shareFolder, shareVirtual, upgradeDatabase, failNext, holdLock, deleteDatabase };
  const host = {
    openStore,
    folder: (id) => folders.get(id),
    startRequest: (url, outgoing) => startRequest(url, outgoing, echoInTab),
  };
  const output = [];
  const status = await run(await compile("/browser.test.wasm"), host, (text) => output.push(text), args);
  self.postMessage({ status, output: output.join("") });
};
