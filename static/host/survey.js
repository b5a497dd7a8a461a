// The core's side of the survey module: one worker for as long as a project is open. See survey-worker.js.
import { spawn } from "./spawn.js";

// How long a closed project's worker may take to store its index.
const closingMs = 10_000;

const newWorker = () => spawn(new URL("../survey-worker.js", import.meta.url), "survey");

/** @type {Worker | null | undefined} It is undefined until the first worker has been started. */
let spare;

/** Loads the module while the user is still choosing a folder. */
export function prepareSurvey() {
  if (spare !== undefined) return;
  const worker = newWorker();
  // All it can say is that it failed, which the next one will then tell a caller.
  worker.onerror = worker.onmessage = (/** @type {Event} */ event) => {
    event.preventDefault();
    worker.terminate();
    spare = null;
  };
  spare = worker;
}

export class Survey {
  #location;
  #handles;
  #onProgress;
  /** @type {Worker | null} */
  #worker = null;
  #closed = false;
  /** @type {Map<number, {resolve: (answer: Uint8Array) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  /** @type {Map<string, FileSystemDirectoryHandle>} The handles that the worker has. */
  #lent = new Map();

  /**
   * @param {string} location the project's
   * @param {Map<string, FileSystemDirectoryHandle>} handles by location; it grows as folders are attached
   * @param {(done: number, total: number) => void} onProgress
   */
  constructor(location, handles, onProgress) {
    this.#location = location;
    this.#handles = handles;
    this.#onProgress = onProgress;
    this.#start();
  }

  /**
   * @param {number} id
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @returns {Promise<Uint8Array>}
   */
  ask(id, bytes) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new Error("the project has been closed; open it again");
      const worker = this.#worker ?? this.#start();
      this.#lend(worker);
      worker.postMessage({ kind: "ask", id, bytes }, [bytes.buffer]);
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /** @param {number} id */
  cancel(id) {
    this.#worker?.postMessage({ kind: "cancel", id });
  }

  /**
   * A worker that has yet to start knows nothing, so it need not be told.
   * @param {string} paths with "//" between them; empty for everything
   */
  changed(paths) {
    this.#worker?.postMessage({ kind: "changed", paths });
  }

  close() {
    this.#closed = true;
    this.#onProgress = () => {};
    this.#worker?.postMessage({ kind: "close" });
    setTimeout(() => this.#stop(""), closingMs);
  }

  #start() {
    const worker = spare ?? newWorker();
    spare = null;
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(event.message ? `failed: ${event.message}` : "could not be loaded; check the connection");
    };
    worker.onmessage = ({ data }) => {
      if (data.ended) return this.#stop(data.ended);
      if (!data.bytes) return this.#onProgress(data.done, data.total);
      this.#waiting.get(data.id)?.resolve(data.bytes);
      this.#waiting.delete(data.id);
    };
    this.#lent.clear();
    this.#lend(worker);
    worker.postMessage({ kind: "open", location: this.#location });
    this.#worker = worker;
    return worker;
  }

  /** @param {Worker} worker */
  #lend(worker) {
    for (const [location, handle] of this.#handles) {
      if (this.#lent.get(location) !== handle) worker.postMessage({ location, handle });
      this.#lent.set(location, handle);
    }
  }

  /**
   * Ends the worker. The next question starts another.
   * @param {string} why
   */
  #stop(why) {
    if (!this.#worker) return;
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = null;
    const error = new Error(
      this.#closed
        ? "the project has been closed; open it again"
        : `the module for search and git ${why}. Try again, which restarts it`,
    );
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
    this.#onProgress(0, 0);
  }
}
