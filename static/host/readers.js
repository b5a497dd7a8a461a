// The modules that read documents for the index. A worker takes one call at a time, so that a document which crashes
// its reader spoils no other, and it ends when it has been idle for a while, which frees its memory.
import { Module } from "./modules.js";

const idleMs = 5000;

/** @type {Map<string, Reader[]>} */
const idle = new Map();

class Reader extends Module {
  #peers;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #ending;

  /** @type {(name: string) => Reader} */
  static take(name) {
    const peers = idle.get(name) ?? [];
    idle.set(name, peers);
    const reader = peers.pop() ?? new Reader(name, peers);
    clearTimeout(reader.#ending);
    return reader;
  }

  /**
   * @param {string} name
   * @param {Reader[]} peers the idle readers of that name
   */
  constructor(name, peers) {
    super(name);
    this.#peers = peers;
  }

  /** @type {Module["call"]} */
  async call(id, name, frame, onProgress) {
    try {
      return await super.call(id, name, frame, onProgress);
    } finally {
      this.#peers.push(this);
      this.#ending = setTimeout(() => {
        this.#peers.splice(this.#peers.indexOf(this), 1);
        this.close();
      }, idleMs);
    }
  }
}

/** Gives a module for one call. The caller limits how many run at once. */
export const readerModule = Reader.take;
