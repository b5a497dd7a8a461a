// Finds the files in a drop, a paste or an upload, without reading them.
import { join } from "./paths.js";

/**
 * Paths are relative to what was dropped.
 * @typedef {object} Arrivals
 * @property {{path: string, file: File}[]} files
 * @property {string[]} directories the empty ones, which no file's path implies
 * @property {{path: string, why: string}[]} refused
 * @property {string[]} skipped
 */

const MAX_FILE_BYTES = 100 * 2 ** 20;
const SKIPPED_NAMES = ["node_modules", ".git"];

/**
 * Call it before the event's handler returns: the browser empties a DataTransfer then.
 * @param {DataTransfer | FileList | File[]} source
 * @param {AbortSignal} [signal] ends the walk early
 * @returns {Promise<Arrivals>}
 */
export async function gather(source, signal) {
  const found = new Gathering(signal);
  for (const item of itemsOf(source)) {
    if (item instanceof File) found.add(item.webkitRelativePath || item.name, item);
    else await found.walk(item.name, item);
  }
  return { files: found.files, directories: found.directories, refused: found.refused, skipped: [...found.skipped] };
}

/**
 * @param {DataTransfer | FileList | File[]} source
 * @returns {(File | FileSystemEntry)[]}
 */
function itemsOf(source) {
  if (!(source instanceof DataTransfer)) return [...source];
  return [...source.items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
}

class Gathering {
  /** @type {Arrivals["files"]} */
  files = [];
  /** @type {string[]} */
  directories = [];
  /** @type {Arrivals["refused"]} */
  refused = [];
  /** @type {Set<string>} */
  skipped = new Set();

  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    this.signal = signal;
  }

  /**
   * @param {string} path
   * @param {File} file
   */
  add(path, file) {
    if (this.#skips(path)) return;
    if (file.size > MAX_FILE_BYTES) this.refused.push({ path, why: "It is over the limit of 100 MB a file." });
    else this.files.push({ path, file });
  }

  /**
   * @param {string} path
   * @param {FileSystemEntry} entry
   */
  async walk(path, entry) {
    if (this.signal?.aborted || this.#skips(path)) return;
    try {
      if (entry.isDirectory) await this.#enter(path, /** @type {FileSystemDirectoryEntry} */ (entry));
      else
        this.add(
          path,
          await new Promise((got, failed) => /** @type {FileSystemFileEntry} */ (entry).file(got, failed)),
        );
    } catch (error) {
      this.refused.push({ path, why: `The browser could not read it: ${/** @type {Error} */ (error).message}` });
    }
  }

  /**
   * @param {string} path
   * @param {FileSystemDirectoryEntry} directory
   */
  async #enter(path, directory) {
    const reader = directory.createReader();
    /** @type {() => Promise<FileSystemEntry[]>} A reader gives about 100 entries at a time. */
    const more = () => new Promise((got, failed) => reader.readEntries(got, failed));
    let entries = await more();
    if (entries.length === 0) this.directories.push(path);
    for (; entries.length > 0 && !this.signal?.aborted; entries = await more()) {
      await Promise.all(entries.map((entry) => this.walk(join(path, entry.name), entry)));
    }
  }

  /** @param {string} path */
  #skips(path) {
    const names = path.split("/");
    const at = names.findIndex((name) => SKIPPED_NAMES.includes(name));
    if (at >= 0) this.skipped.add(names.slice(0, at + 1).join("/"));
    return at >= 0;
  }
}
