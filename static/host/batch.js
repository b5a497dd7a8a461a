// Stamps or reads many files of any folder shim, so that Go is entered once for many of them.
import { noteDropped } from "./collect.js";

// The browser answers a long queue faster than a short one, and has work left while Go holds the thread.
const inFlight = 128;
const deliverFiles = 64;
const deliverBytes = 2 ** 20;
// Reading pauses while Go has this much still to take.
const maxHeldBytes = 2 ** 23;

/** @typedef {{size: number, lastModified: number}} Details */
/** @typedef {{stat(path: string): Promise<Details | null>, read(path: string): Promise<Uint8Array>, release?(path: string): void}} Source */

// How a file fared, as internal/platform/browser reads it.
const [stamped, loaded, directory, failed] = [0, 1, 2, 3];

export class Batch {
  #source;
  #paths;
  #maxSize;
  #started = 0;
  #finished = 0;
  /** @type {number[]} Four for each file: its index, outcome, size and time. */
  #numbers = [];
  /** @type {(Uint8Array | {name: string, message: string})[]} One for each file that was loaded or failed. */
  #parts = [];
  /** @type {unknown[]} */
  #delivered = [];
  #readyBytes = 0;
  #heldBytes = 0;
  /** @type {(() => void)[]} */
  #paused = [];
  #deliver = () => {};

  /**
   * @param {Source} source
   * @param {string} paths joined by "//"; an empty one stands for a path that was refused
   * @param {number} maxSize larger files are only stamped
   */
  constructor(source, paths, maxSize) {
    this.#source = source;
    this.#paths = paths.split("//");
    this.#maxSize = maxSize;
    for (let lane = 0; lane < Math.min(inFlight, this.#paths.length); lane++) this.#work();
  }

  /** Gives the files that have finished since the last call, once there are enough of them. */
  async next() {
    // Go has copied these, and the collector would leave them lying for long.
    for (const part of this.#delivered)
      if (part instanceof Uint8Array) /** @type {ArrayBuffer} */ (part.buffer).transfer(0);
    if (!this.#due()) {
      await new Promise((resolve) => {
        this.#deliver = () => resolve(null);
      });
    }
    const ready = { numbers: new Uint8Array(Float64Array.from(this.#numbers).buffer), parts: this.#parts };
    this.#delivered = this.#parts;
    this.#numbers = [];
    this.#parts = [];
    this.#release(this.#readyBytes);
    this.#readyBytes = 0;
    return ready;
  }

  /** Starts no more files. */
  stop() {
    this.#started = this.#paths.length;
  }

  #due() {
    const enough = this.#numbers.length >= 4 * deliverFiles || this.#readyBytes >= deliverBytes;
    return enough || this.#finished === this.#paths.length;
  }

  async #work() {
    while (this.#started < this.#paths.length) {
      const index = this.#started++;
      try {
        await this.#fetch(index);
      } catch (error) {
        this.#numbers.push(index, failed, 0, 0);
        this.#parts.push(/** @type {Error} */ (error));
      }
      // Whoever asked remembers the answer, and thousands of idle handles weigh more than a later look-up costs.
      this.#source.release?.(this.#paths[index]);
      this.#finished++;
      noteDropped(1);
      if (this.#due()) this.#deliver();
    }
  }

  /** @param {number} index */
  async #fetch(index) {
    const path = this.#paths[index];
    if (!path) throw new DOMException("Outside", "Outside");
    const details = await this.#source.stat(path);
    if (!details) return void this.#numbers.push(index, directory, 0, 0);
    const { size, lastModified } = details;
    if (size > this.#maxSize) return void this.#numbers.push(index, stamped, size, lastModified);
    while (this.#heldBytes > maxHeldBytes) await new Promise((resume) => this.#paused.push(() => resume(null)));
    this.#heldBytes += size;
    try {
      const bytes = await this.#load(path, details);
      if (bytes.length !== size) throw new DOMException("Changed", "Changed");
      this.#parts.push(bytes);
      this.#numbers.push(index, loaded, size, lastModified);
      this.#readyBytes += size;
    } catch (error) {
      this.#release(size);
      throw error;
    }
  }

  /** @type {(path: string, details: Details) => Promise<Uint8Array>} */
  async #load(path, details) {
    if (details.size === 0) return new Uint8Array();
    return details instanceof Blob ? new Uint8Array(await details.arrayBuffer()) : this.#source.read(path);
  }

  /** @param {number} bytes */
  #release(bytes) {
    this.#heldBytes -= bytes;
    for (const resume of this.#paused.splice(0)) resume();
  }
}
