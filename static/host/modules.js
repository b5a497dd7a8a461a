// The core's side of the heavy modules, each of which runs in a worker. See internal/module.
import { deliver } from "./mailbox.js";
import { spawn } from "./spawn.js";

/** @typedef {(done: number, total: number) => void} OnProgress */

/** @typedef {(question: Uint8Array, respond: (answer: Uint8Array) => void) => void} OnQuestion See module.Callback. */

/** @type {Record<string, string>} The modules that have a script of their own. */
const scripts = {
  javascript: "javascript-worker.js",
  index: "../index-worker.js",
  ocr: "ocr/worker.js",
  pdf: "pdf-worker.js",
};

/** The id of a notification, and of progress that belongs to no one call. */
const noCall = 0;

/**
 * @type {Record<string, number>} The seconds that a module may stay silent once it has reported progress. Only ending
 * its worker stops a page that never finishes. See `patience` in internal/document/pdf.
 */
const patience = { pdf: 30 };

/** How long a closed module may take to store what it has. */
const closingMs = 10_000;

/** @type {Map<string, Worker | null>} Workers that were started ahead of need. Null once there is no call for one. */
const spares = new Map();

/** @param {string} name */
const newWorker = (name) => spawn(new URL(scripts[name] ?? "../module-worker.js", import.meta.url), name);

/** @param {string} name a module to load before its first use */
export function preloadModule(name) {
  if (spares.has(name)) return;
  const worker = newWorker(name);
  // All it can say is that it failed, which the next one will then tell a caller.
  worker.onerror = worker.onmessage = (/** @type {Event} */ event) => {
    event.preventDefault();
    worker.terminate();
    spares.set(name, null);
  };
  spares.set(name, worker);
}

/** @type {Map<string, Module>} */
const shared = new Map();

/** @param {string} name */
export function sharedModule(name) {
  const module = shared.get(name) ?? new Module(name);
  shared.set(name, module);
  return module;
}

/** A module's worker and the calls that wait for it. If the worker ends, the next call starts another. */
export class Module {
  #name;
  #owner;
  /** @type {Worker | null} */
  #worker = null;
  #closed = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #overdue;
  #lastId = noCall;
  /** @type {Map<number, {resolve: (frame: Uint8Array) => void, reject: (error: Error) => void, onProgress?: OnProgress, onQuestion?: OnQuestion}>} */
  #waiting = new Map();
  /** @type {Map<string, FileSystemDirectoryHandle>} The handles that the worker has. */
  #lent = new Map();

  /**
   * @param {string} name
   * @param {{handles: Map<string, FileSystemDirectoryHandle>, onProgress: OnProgress}} [owner] makes it the module of
   * one caller, which starts at once and is lent the folders' handles, by location, as they are added
   */
  constructor(name, owner) {
    this.#name = name;
    this.#owner = owner;
    if (owner) this.#start();
  }

  nextId() {
    return ++this.#lastId;
  }

  /**
   * @param {number} id from nextId
   * @param {string} name the function's
   * @param {Uint8Array<ArrayBuffer>} frame
   * @param {OnProgress} [onProgress]
   * @param {OnQuestion} [onQuestion]
   * @returns {Promise<Uint8Array>} the reply's frame
   */
  call(id, name, frame, onProgress, onQuestion) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new Error("the project has been closed; open it again");
      this.#send(this.#worker ?? this.#start(), id, name, frame);
      this.#waiting.set(id, { resolve, reject, onProgress, onQuestion });
    });
  }

  /**
   * A worker that has yet to start knows nothing, so it need not be told.
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} frame
   */
  notify(name, frame) {
    if (this.#worker) this.#send(this.#worker, noCall, name, frame);
  }

  /** @param {number} id */
  cancel(id) {
    const call = this.#waiting.get(id);
    if (!call) return;
    call.onProgress = undefined;
    call.onQuestion = undefined;
    if (this.#owner) this.#worker?.postMessage({ kind: "cancel", id });
    else this.#stop("was stopped", true);
  }

  close() {
    this.#closed = true;
    if (this.#owner) this.#owner.onProgress = () => {};
    this.#worker?.postMessage({ kind: "close" });
    setTimeout(() => this.#stop(""), closingMs);
  }

  #start() {
    const worker = spares.get(this.#name) ?? newWorker(this.#name);
    spares.set(this.#name, null);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(event.message ? `failed: ${event.message}` : "could not be loaded; check the connection", true);
    };
    worker.onmessage = ({ data }) => {
      const call = this.#waiting.get(data.id);
      clearTimeout(this.#overdue);
      const seconds = patience[this.#name];
      if (seconds && call && !data.frame) {
        const how = `was stuck on one page for ${seconds} seconds. Print the file to a new PDF`;
        this.#overdue = setTimeout(() => this.#stop(how), seconds * 1000);
      }
      if (data.ended) this.#stop(data.ended, data.unavailable);
      else if (data.question) call?.onQuestion?.(data.question, (answer) => deliver(data.mailbox, answer));
      else if (!data.frame) (data.id === noCall ? this.#owner : call)?.onProgress?.(data.done, data.total);
      else if (this.#waiting.delete(data.id)) call?.resolve(data.frame);
    };
    this.#lent.clear();
    this.#worker = worker;
    return worker;
  }

  /**
   * @param {Worker} worker
   * @param {number} id
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} frame
   */
  #send(worker, id, name, frame) {
    for (const [location, handle] of this.#owner?.handles ?? []) {
      if (this.#lent.get(location) !== handle) worker.postMessage({ location, handle });
      this.#lent.set(location, handle);
    }
    worker.postMessage({ kind: "call", id, name, frame }, [frame.buffer]);
  }

  /**
   * @param {string} how
   * @param {boolean} unavailable the calls that were waiting are not at fault, and may succeed another time
   */
  #stop(how, unavailable = false) {
    if (!this.#worker) return;
    clearTimeout(this.#overdue);
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = null;
    const why = this.#closed
      ? "the project has been closed; open it again"
      : `the ${this.#name} module ${how}${this.#owner ? ". Try again, which restarts it" : ""}`;
    const error = new DOMException(why, unavailable ? "Unavailable" : "Crash");
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
    this.#owner?.onProgress(0, 0);
  }
}
