// The languages that the user has added to OCR.
import { openTable } from "../database.js";

/** @typedef {{format: number, code: string, hash: string, data: Blob}} Language `data` is a .traineddata file. */

export const builtIn = "eng";

const format = 1;
const transact = openTable("alcove-ocr-languages");

/** @returns {Promise<Language[]>} in the order of their codes, without any that a later release stored */
export async function addedLanguages() {
  const stored = await transact("readonly", (records) => records.getAll());
  return stored.filter((language) => language.format === format);
}

/** @param {Language[]} languages */
export const stampOf = (languages) => [builtIn, ...languages.map(({ code, hash }) => `${code}:${hash}`)].join("+");

/**
 * @param {string} code
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function keepLanguage(code, bytes) {
  const hash = new DataView(await crypto.subtle.digest("SHA-256", bytes)).getBigUint64(0).toString(36);
  await transact("readwrite", (records) => records.put({ format, code, hash, data: new Blob([bytes]) }, code));
}

/** @param {string} code */
export const removeLanguage = (code) => transact("readwrite", (records) => records.delete(code));

/**
 * Gives a file's bytes, inflated if they are gzipped.
 * @param {Blob} file
 * @param {number} most bytes, past which it fails with a RangeError
 */
export async function unpacked(file, most = Number.POSITIVE_INFINITY) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  const reader = (gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const parts = [];
  for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > most) throw new RangeError(`it holds more than ${most >> 20} MB`);
    parts.push(part.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
