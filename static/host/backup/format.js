// A backup file. Format 1 is the line "Alcove backup 1", and then frames, of which the last has the kind "end":
//   4 bytes, 4 bytes   the sizes of the head and of the body, big-endian
//   head               JSON, with a `kind`
//   body               bytes
//   32 bytes           SHA-256 of the previous frame's last 32 bytes (or the first line) and all the above
// So each checksum covers all that came before it, and memory never holds more than one frame.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{kind: string} & Record<string, any>} Head */
/** @typedef {{head: Head, body: Bytes, load: () => Promise<Bytes>}} Item `load` gives the body again, later. */

const version = 1;
const sizesLength = 8;
const sumLength = 32;
const maxHead = 1 << 20;
export const maxBody = 1 << 30;
const chunkLength = 1 << 20;

/** @param {string} text */
export const bytesOf = (text) => new TextEncoder().encode(text);
/** @param {Bytes} bytes */
const textOf = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
/** @param {Bytes} bytes */
const checksum = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
/** @type {(a: Bytes, b: Bytes) => boolean} */
export const sameBytes = (a, b) => a.length === b.length && indexedDB.cmp(a, b) === 0;

/** What is wrong with a backup, or with a record that was to go into one. */
export class Refusal extends Error {}

/** @param {string} how */
export const damaged = (how) => new Refusal(`This backup is damaged: ${how}. Use another copy of it.`);
export const newer = () => new Refusal("This backup comes from a newer Alcove. Update Alcove, then import it again.");

export class Writer {
  #previous = bytesOf(`Alcove backup ${version}\n`);
  #pending = [this.#previous];
  #write;
  #flushedAt = 0;
  size = this.#previous.length;

  /** @param {(chunk: Bytes) => Promise<unknown>} write */
  constructor(write) {
    this.#write = write;
  }

  /** @type {(head: Head, body: Bytes) => Promise<void>} */
  async add(head, body) {
    const json = bytesOf(JSON.stringify(head));
    const start = this.#previous.length;
    const summed = new Uint8Array(start + sizesLength + json.length + body.length);
    const sizes = new DataView(summed.buffer, start);
    summed.set(this.#previous);
    sizes.setUint32(0, json.length);
    sizes.setUint32(4, body.length);
    summed.set(json, start + sizesLength);
    summed.set(body, start + sizesLength + json.length);
    this.#previous = await checksum(summed);
    this.#pending.push(summed.subarray(start), this.#previous);
    this.size += summed.length - start + sumLength;
    if (this.size - this.#flushedAt >= chunkLength) await this.#flush();
  }

  async #flush() {
    const chunk = new Uint8Array(this.size - this.#flushedAt);
    let at = 0;
    for (const part of this.#pending.splice(0)) {
      chunk.set(part, at);
      at += part.length;
    }
    this.#flushedAt = this.size;
    await this.#write(chunk);
  }

  async finish() {
    await this.add({ kind: "end" }, new Uint8Array());
    await this.#flush();
  }
}

/**
 * Reads ahead, since each read of a file costs as much as many small frames.
 * @param {Blob} file
 * @returns {(from: number, to: number) => Promise<Bytes>}
 */
function rangesOf(file) {
  let start = 0;
  let chunk = new Uint8Array();
  return async (from, to) => {
    if (to > file.size) throw damaged("its end is missing");
    if (to - from > chunkLength) return new Uint8Array(await file.slice(from, to).arrayBuffer());
    if (from < start || to > start + chunk.length) {
      chunk = new Uint8Array(await file.slice(from, from + chunkLength).arrayBuffer());
      start = from;
    }
    return chunk.slice(from - start, to - start);
  };
}

/** @param {Blob} file */
async function firstLineLength(file) {
  const [line, found] = /^Alcove backup (\d+)\n/.exec(await file.slice(0, 32).text()) ?? [];
  if (!line) throw new Refusal("This is not an Alcove backup. Choose a file whose name ends in .alcove.");
  if (Number(found) > version) throw newer();
  return line.length;
}

/** @param {Bytes} json */
export function parse(json) {
  try {
    return JSON.parse(textOf(json));
  } catch {
    throw damaged("a record cannot be read");
  }
}

/**
 * Gives each item once its checksum holds. Only a loop that runs to its end has seen a whole file.
 * @param {Blob} file
 * @returns {AsyncGenerator<Item & {end: number}>}
 */
export async function* readItems(file) {
  const read = rangesOf(file);
  for (let from = 0, at = await firstLineLength(file); ; from = at - sumLength) {
    const sizes = new DataView((await read(at, at + sizesLength)).buffer);
    if (sizes.getUint32(0) > maxHead || sizes.getUint32(4) > maxBody) throw damaged("a record's size is impossible");
    const headAt = at + sizesLength;
    const bodyAt = headAt + sizes.getUint32(0);
    const sumAt = bodyAt + sizes.getUint32(4);
    at = sumAt + sumLength;
    const frame = await read(from, at);
    const sum = await checksum(frame.subarray(0, -sumLength));
    if (!sameBytes(sum, frame.slice(-sumLength))) throw damaged("its checksum does not match");
    const head = parse(frame.subarray(headAt - from, bodyAt - from));
    if (head?.kind === "end") {
      if (at < file.size) throw damaged("something follows its end");
      return;
    }
    yield { head, body: frame.subarray(bodyAt - from, -sumLength), load: () => read(bodyAt, sumAt), end: at };
  }
}
