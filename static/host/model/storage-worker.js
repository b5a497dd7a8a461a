// Stores one model, in a gate. Only a worker may write a file in place, which is what lets a download resume.
import { whenOpened } from "../gate/inside.js";
import { download, matchesHash } from "./download.js";
import { discard, record, weights, weightsHandle } from "./stored.js";

/**
 * @typedef {import("./storage.js").Listing} Listing
 * @typedef {import("./storage.js").OwnFile} OwnFile
 * @typedef {import("./storage.js").Progress} Progress
 * @typedef {import("./download.js").OpenFile} OpenFile
 * @typedef {FileSystemFileHandle & {createSyncAccessHandle(): Promise<OpenFile>}} WorkerFileHandle
 */

const stopper = new AbortController();
const { signal } = stopper;
/** @type {MessagePort} */
let page;
let received = 0;

whenOpened((port) => {
  page = port;
  port.onmessage = obey;
});

/** @param {MessageEvent} order */
async function obey({ data }) {
  if (data === "stop") return stopper.abort();
  try {
    await record(data.id, data.name, false);
    await ("file" in data ? copy(data) : fetchAndCheck(data));
    await record(data.id, data.name, true);
    page.postMessage({ received });
  } catch (error) {
    // A partial download can resume; a partial copy is of no use.
    if ("file" in data) await discard(data.id).catch(reportError);
    page.postMessage({ received, error: explain(error, data) });
  }
}

/** @param {OwnFile} model */
async function copy({ id, file }) {
  const handle = await weightsHandle(id, true);
  await file.stream().pipeTo(await handle.createWritable(), { signal });
}

/** @param {Listing} model */
async function fetchAndCheck(model) {
  const handle = /** @type {WorkerFileHandle} */ (await weightsHandle(model.id, true));
  const file = await handle.createSyncAccessHandle();
  const report = reporter("downloading");
  try {
    await download(model, file, signal, (done, added = 0) => {
      received += added;
      report(done);
    });
    file.flush();
  } finally {
    file.close();
  }
  if (!(await matchesHash(await weights(model.id), model.sha256, signal, reporter("verifying")))) {
    await discard(model.id);
    throw new Error(`${model.name} did not match its checksum, so it was deleted. Download it again.`);
  }
}

let heldReport = 0;

/**
 * Reports ten times a second. The latest figure is held rather than dropped, so a stalled download shows it.
 * @param {Progress["phase"]} phase
 */
function reporter(phase) {
  let nextReport = 0;
  /** @param {number} done */
  return function report(done) {
    clearTimeout(heldReport);
    if (Date.now() < nextReport) {
      heldReport = setTimeout(report, nextReport - Date.now(), done);
      return;
    }
    nextReport = Date.now() + 100;
    page.postMessage({ progress: { phase, done } });
  };
}

/**
 * @param {unknown} error
 * @param {Listing | OwnFile} model
 */
function explain(error, { name, bytes }) {
  if (!(error instanceof Error && error.name === "QuotaExceededError")) return error;
  const size = `${Math.ceil(bytes / 1e6)} MB`;
  return new Error(`There is no room to store ${name} (${size}). Remove a model or free disk space, then try again.`);
}
