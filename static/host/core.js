// One run of the core, as the page sees it: calls go in, answers and events come out.
// A Blob in either direction travels ahead of its message, where {"$blob": id} stands for it.
import { spawn } from "./spawn.js";

/** @import { Methods } from "../protocol.js" */
/** @typedef {Error & {code: number, data?: {cause?: string}}} CallError */

/**
 * The parameters of a call, which may be left out if the method needs none.
 * @template {keyof Methods} Name
 * @typedef {{} extends Methods[Name]["params"] ? [params?: Methods[Name]["params"]] : [params: Methods[Name]["params"]]} Params
 */

/** @typedef {<Name extends keyof Methods>(method: Name, ...params: Params<Name>) => Promise<Methods[Name]["result"]>} Call */

const crashedCode = -32099;

/**
 * @param {string} figure
 * @param {MessagePort} port gets what the figure's page said, or why it was not run
 */
function answerTrial(figure, port) {
  import("../ui/figures/trial.js")
    .then(({ tryPage }) => tryPage(JSON.parse(figure)))
    .then(JSON.stringify, ({ name, message }) => ({ name, message }))
    .then((answer) => port.postMessage(answer));
}

export class Core {
  #worker = spawn(new URL("../worker.js", import.meta.url), "core");
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void, lent: number[]}>} */
  #pending = new Map();
  #lastId = 0;
  #lastBlobId = 0;
  /** @type {Map<number, Blob>} */
  #arrived = new Map();
  /** @type {Error | null} */
  #ended = null;
  #life = new AbortController();

  /**
   * @param {MessagePort} modelPort
   * @param {(event: string, params: any) => void} emit receives the core's events, and `crash`
   * @param {MessagePort} serverPort takes the requests for model servers
   * @param {(dial: import("./socket.js").Dial, port: MessagePort) => void} [join] connects a port to the bridge
   */
  constructor(modelPort, emit, serverPort, join) {
    /** @param {string} message */
    const crash = (message) => {
      this.stop(message);
      emit("crash", { message });
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message || "The core's worker could not be loaded. Check the connection and reload the page.");
    };
    this.#worker.onmessage = ({ data, ports }) => {
      if (typeof data === "string") this.#receive(data, emit);
      else if (data.bytes) this.#arrived.set(data.id, new Blob([data.bytes]));
      else if (data.dial) join?.(data.dial, ports[0]);
      else if (data.figure) answerTrial(data.figure, ports[0]);
      else if (data.python) this.#openPython(ports);
      else crash(data.crash);
    };
    this.#worker.postMessage({ modelPort, serverPort }, [modelPort, serverPort]);
  }

  /**
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Params<Name>} parameters
   * @returns {Promise<Methods[Name]["result"]>}
   */
  call(method, ...[params = {}]) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = ++this.#lastId;
      /** @type {Map<number, Blob>} */
      const blobs = new Map();
      const request = JSON.stringify({ jsonrpc: "2.0", id, method, params }, (_, value) => {
        if (!(value instanceof Blob)) return value;
        blobs.set(++this.#lastBlobId, value);
        return { $blob: this.#lastBlobId };
      });
      if (blobs.size > 0) this.#worker.postMessage({ blobs });
      this.#worker.postMessage(request);
      this.#pending.set(id, { resolve, reject, lent: [...blobs.keys()] });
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
   * @param {string} [conversation]
   */
  open({ id, handle }, consent, conversation) {
    this.lend({ id, handle });
    return this.call("project.open", { location: id, name: handle.name, consent, conversation });
  }

  /**
   * Ends the worker. Waiting and later calls fail with the message.
   * @param {string} message
   */
  stop(message) {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#life.abort();
    this.#ended ??= Object.assign(new Error(message), { code: crashedCode });
    for (const { reject } of this.#pending.values()) reject(this.#ended);
    this.#pending.clear();
    this.#arrived.clear();
  }

  /** @param {readonly MessagePort[]} ports those of python/relay.js */
  #openPython(ports) {
    import("./python/open.js").then(
      ({ openPython }) => openPython(ports, this.#life.signal),
      () => ports[1].postMessage({ failure: "it could not be loaded; check the connection, then reload the page" }),
    );
  }

  /**
   * @param {string} json
   * @param {(event: string, params: any) => void} emit
   */
  #receive(json, emit) {
    // A reviver slows the parsing of long lists, so there is one only while a Blob waits.
    const message = JSON.parse(json, this.#arrived.size > 0 ? (_, value) => this.#claim(value) : undefined);
    if (message.method) emit(message.method, message.params);
    else this.#settle(message);
  }

  /** @param {any} value */
  #claim(value) {
    const blob = this.#arrived.get(value?.$blob);
    this.#arrived.delete(value?.$blob);
    return blob ?? value;
  }

  /** @param {{id: number, result?: unknown, error?: {message: string, code: number, data?: unknown}}} response */
  #settle({ id, result, error }) {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (call?.lent.length) this.#worker.postMessage({ doneWith: call.lent });
    if (error) call?.reject(Object.assign(new Error(error.message), { code: error.code, data: error.data }));
    else call?.resolve(result);
  }
}
