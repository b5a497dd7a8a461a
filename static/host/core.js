// One run of the core, as the page sees it: calls go in, answers and events come out.

const crashedCode = -32099;

export class Core {
  #worker = new Worker(new URL("../worker.js", import.meta.url), { type: "module", name: "core" });
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;
  /** @type {Error | null} */
  #ended = null;

  /**
   * @param {MessagePort} modelPort
   * @param {(event: string, params: any) => void} emit receives the core's events, and `crash`
   */
  constructor(modelPort, emit) {
    /** @param {string} message */
    const crash = (message) => {
      this.stop(message);
      emit("crash", { message });
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message || "The core's worker could not be loaded. Check the connection and reload the page.");
    };
    this.#worker.onmessage = ({ data }) => {
      if (typeof data !== "string") return crash(data.crash);
      const message = JSON.parse(data);
      if (message.method) emit(message.method, message.params);
      else this.#settle(message);
    };
    this.#worker.postMessage({ modelPort }, [modelPort]);
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<any>}
   */
  call(method, params = {}) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = ++this.#lastId;
      this.#worker.postMessage(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
      this.#pending.set(id, { resolve, reject });
    });
  }

  /**
   * A handle has no JSON form, so it travels ahead of the call that names it by its id.
   * @param {{id: string, handle: FileSystemDirectoryHandle}} folder
   */
  lend({ id, handle }) {
    this.#worker.postMessage({ id, handle });
  }

  /**
   * Opens a folder as the project.
   * @param {{id: string, handle: FileSystemDirectoryHandle}} folder
   * @param {boolean} consent
   * @returns {Promise<import("../protocol.js").State>}
   */
  open({ id, handle }, consent) {
    this.lend({ id, handle });
    return this.call("project.open", { location: id, name: handle.name, consent });
  }

  /**
   * Ends the worker. Waiting and later calls fail with the message.
   * @param {string} message
   */
  stop(message) {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#ended ??= Object.assign(new Error(message), { code: crashedCode });
    for (const { reject } of this.#pending.values()) reject(this.#ended);
    this.#pending.clear();
  }

  /** @param {{id: number, result?: unknown, error?: {message: string, code: number, data?: unknown}}} response */
  #settle({ id, result, error }) {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) call?.reject(Object.assign(new Error(error.message), { code: error.code, data: error.data }));
    else call?.resolve(result);
  }
}
