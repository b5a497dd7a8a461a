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
  /** @type {Omit<Arrivals, "skipped">} */
  const found = { files: [], directories: [], refused: [] };
  const skipped = new Set();

  /** @param {string} path */
  function skips(path) {
    const names = path.split("/");
    const at = names.findIndex((name) => SKIPPED_NAMES.includes(name));
    if (at >= 0) skipped.add(names.slice(0, at + 1).join("/"));
    return at >= 0;
  }

  /** @type {(path: string, file: File) => void} */
  function add(path, file) {
    if (skips(path)) return;
    if (file.size > MAX_FILE_BYTES) found.refused.push({ path, why: "It is over the limit of 100 MB a file." });
    else found.files.push({ path, file });
  }

  /** @type {(path: string, entry: FileSystemEntry) => Promise<void>} */
  async function walk(path, entry) {
    if (signal?.aborted || skips(path)) return;
    try {
      if (entry.isDirectory) await enter(path, /** @type {FileSystemDirectoryEntry} */ (entry));
      else add(path, await new Promise((got, failed) => /** @type {FileSystemFileEntry} */ (entry).file(got, failed)));
    } catch (error) {
      found.refused.push({ path, why: `The browser could not read it: ${/** @type {Error} */ (error).message}` });
    }
  }

  /** @type {(path: string, directory: FileSystemDirectoryEntry) => Promise<void>} */
  async function enter(path, directory) {
    const reader = directory.createReader();
    /** @type {() => Promise<FileSystemEntry[]>} A reader gives about 100 entries at a time. */
    const more = () => new Promise((got, failed) => reader.readEntries(got, failed));
    let entries = await more();
    if (entries.length === 0) found.directories.push(path);
    for (; entries.length > 0 && !signal?.aborted; entries = await more()) {
      await Promise.all(entries.map((entry) => walk(join(path, entry.name), entry)));
    }
  }

  for (const item of itemsOf(source)) {
    if (item instanceof File) add(item.webkitRelativePath || item.name, item);
    else await walk(item.name, item);
  }
  return { ...found, skipped: [...skipped] };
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
