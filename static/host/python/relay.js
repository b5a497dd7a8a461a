// The python module, as the core's worker sees it. Only the page can make a box, so it is asked for one for each script.
import { decode, encode } from "../module-message.js";

/** @typedef {(question: Uint8Array, respond: (answer: Uint8Array) => void) => void} OnQuestion */

/** One script tends to follow another, so a fresh box waits this long for it. */
const spareMs = 120_000;

/** Only a script that bypasses project.js has more unanswered messages. */
const mostWaiting = 1000;

/** Has the methods of a Module in ../modules.js. */
export class PythonModule {
  #lastId = 0;
  /** @type {Map<number, Box>} */
  #running = new Map();
  /** @type {Box | null} */
  #spare = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #spareTimer;

  nextId() {
    return ++this.#lastId;
  }

  /**
   * @param {number} id
   * @param {string} _name there is only `run`
   * @param {Uint8Array} request
   * @param {unknown} _onProgress
   * @param {OnQuestion} onQuestion
   */
  async call(id, _name, request, _onProgress, onQuestion) {
    const box = this.#spare?.usable ? this.#spare : new Box();
    this.#spare = null;
    this.#running.set(id, box);
    try {
      const status = await box.run(request, (question) => new Promise((respond) => onQuestion(question, respond)));
      this.#keepSpare();
      return encode({ value: { status } });
    } finally {
      this.cancel(id);
    }
  }

  /** @param {number} id */
  cancel(id) {
    this.#running.get(id)?.close("it was stopped");
    this.#running.delete(id);
  }

  #keepSpare() {
    this.#spare ??= new Box();
    clearTimeout(this.#spareTimer);
    this.#spareTimer = setTimeout(() => this.#spare?.close("it was not needed"), spareMs);
  }
}

/** A box runs one script, so nothing is left for the next. Whatever comes from it is untrusted. */
class Box {
  #line = new MessageChannel();
  #page = new MessageChannel();
  /** @type {Uint8Array[]} */
  #waiting = [];
  #wake = () => {};
  #failure = "";

  constructor() {
    this.#line.port1.onmessage = this.#page.port1.onmessage = ({ data }) => {
      if (!(data instanceof Uint8Array)) this.close(String(data.failure));
      else if (this.#waiting.push(data) > mostWaiting) this.close("it did not wait for its answers");
      this.#wake();
    };
    self.postMessage({ python: true }, { transfer: [this.#line.port2, this.#page.port2] });
  }

  get usable() {
    return !this.#failure;
  }

  /**
   * @param {Uint8Array} request
   * @param {(question: Uint8Array) => Promise<Uint8Array>} ask
   * @returns {Promise<number>} the script's exit status
   */
  async run(request, ask) {
    for (;;) {
      while (this.usable && this.#waiting.length === 0) await new Promise((wake) => (this.#wake = () => wake(null)));
      if (!this.usable) throw new DOMException(`Python could not run: ${this.#failure}`, "Unavailable");
      const output = this.#takeOutput();
      if (output.length > 0) {
        await ask(encode({ op: "print", data: output }));
        continue;
      }
      const question = this.#waiting.shift();
      if (!question) continue;
      const { op, status } = decode(question);
      if (op === "end") return status === 0 ? 0 : Number(status) | 0 || 1;
      this.#line.port1.postMessage(op === "request" ? request : await ask(question));
    }
  }

  /** @param {string} why */
  close(why) {
    this.#failure ||= why;
    this.#page.port1.postMessage("close");
    this.#page.port1.close();
    this.#line.port1.close();
    this.#wake();
  }

  /** Output takes no answer, so all that has piled up can go to the core in one piece. */
  #takeOutput() {
    /** @type {Uint8Array[]} */
    const pieces = [];
    for (; this.#waiting.length > 0; this.#waiting.shift()) {
      const { op, data } = decode(this.#waiting[0]);
      if (op !== "output") break;
      pieces.push(data);
    }
    const output = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let at = 0;
    for (const piece of pieces) {
      output.set(piece, at);
      at += piece.length;
    }
    return output;
  }
}
