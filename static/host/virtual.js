// The virtual workspace: a folder in IndexedDB, with the methods and error names of Folder in files.js.
//
// Format 1 has three kinds of record. DIRECTORY is a path, or "." for the root.
//   DIRECTORY//dNAME   a directory: true
//   DIRECTORY//fNAME   a file: {size, lastModified}
//   /PATH              a file's bytes
// So the keys of one range are a directory's listing, and only `read` loads content.
import { Batch } from "./batch.js";
import { answer, openRecords } from "./database.js";
import { dropIndex } from "./index-store.js";

const format = 1;

/** @typedef {{size: number, lastModified: number}} Details */
/** @typedef {{path: string, file: {bytes: Uint8Array, lastModified: number} | null}} Restored null is a directory */

/** @param {string} name */
const failure = (name) => new DOMException(name, name);

/** @param {string} path */
export const parentOf = (path) => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".");

/** @type {(kind: "d" | "f", path: string) => string} */
const entryKey = (kind, path) => `${parentOf(path)}//${kind}${path.slice(path.lastIndexOf("/") + 1)}`;

/** @param {string} path */
const bytesKey = (path) => `/${path}`;

/** @param {IDBValidKey} key of an entry or of bytes */
const pathOf = (key) => String(key).replace(/^\/|^\.\/\/.|(\/)\/./, "$1");

/** @param {string} directory */
const entriesOf = (directory) => IDBKeyRange.bound(`${directory}//d`, `${directory}//g`);

/** All keys but those of bytes. "0" is the character after the slash. */
const allEntries = () => [IDBKeyRange.upperBound("/", true), IDBKeyRange.lowerBound("0")];

/**
 * Gives a file's details, null for a directory, and undefined for a free name in a directory that exists.
 * @param {IDBObjectStore} records
 * @param {string} path
 * @returns {Promise<Details | null | undefined>}
 */
async function lookUp(records, path) {
  if (path === ".") return null;
  const [file, directory] = await Promise.all([
    answer(records.get(entryKey("f", path))),
    answer(records.get(entryKey("d", path))),
  ]);
  if (file || directory) return file ?? null;
  if (await existing(records, parentOf(path))) throw failure("NotDirectory");
  return undefined;
}

/** @type {(records: IDBObjectStore, path: string) => Promise<Details | null>} */
async function existing(records, path) {
  const found = await lookUp(records, path);
  if (found === undefined) throw failure("NotFoundError");
  return found;
}

/**
 * Such a name would read as a mount when the workspace is the project.
 * @param {string} path
 */
function refuseMountName(path) {
  if (/^(workspace:|[^/]*:$)/i.test(path)) throw failure("NameRefused");
}

export class Virtual {
  #within;
  /** Carries changed paths, or null for all, to the other tabs. */
  #channel;

  constructor(database = "alcove-workspace") {
    this.#within = openRecords(database, format);
    this.#channel = new BroadcastChannel(database);
  }

  /**
   * Gives all entries in one string: "d" or "f", the name, and a slash.
   * @param {string} path
   */
  list(path) {
    return this.#within("readonly", async (records) => {
      if (await existing(records, path)) throw failure("NotDirectory");
      const keys = await answer(records.getAllKeys(entriesOf(path)));
      return keys.map((key) => `${String(key).slice(path.length + 2)}/`).join("");
    });
  }

  /**
   * Gives a file's details, or null for a directory.
   * @param {string} path
   */
  stat(path) {
    return this.#within("readonly", (records) => existing(records, path));
  }

  /**
   * @param {string} path
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  read(path) {
    return this.#within("readonly", async (records) => {
      const bytes = await answer(records.get(bytesKey(path)));
      if (bytes) return bytes;
      throw failure((await existing(records, path)) ? "NotReadableError" : "IsDirectory");
    });
  }

  /** @type {(path: string, offset: number, length: number) => Promise<Uint8Array>} */
  async readRange(path, offset, length) {
    return (await this.read(path)).subarray(offset, offset + length);
  }

  /** @type {(paths: string, maxSize: number) => Batch} */
  batch(paths, maxSize) {
    return new Batch(this, paths, maxSize);
  }

  /**
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  write(path, bytes) {
    return this.#change([path], async (records) => {
      refuseMountName(path);
      const old = await lookUp(records, path);
      if (old === null) throw failure("IsDirectory");
      // Two versions never share a time, however quickly they follow each other.
      const lastModified = Math.max(Date.now(), (old?.lastModified ?? 0) + 1);
      records.put({ size: bytes.length, lastModified }, entryKey("f", path));
      records.put(bytes, bytesKey(path));
    });
  }

  /** @param {string} path */
  mkdir(path) {
    return this.#change([path], async (records) => {
      refuseMountName(path);
      const old = await lookUp(records, path);
      if (old) throw failure("NotDirectory");
      if (old === undefined) records.put(true, entryKey("d", path));
    });
  }

  /** @param {string} path */
  remove(path) {
    return this.#change([path], async (records) => {
      const file = await existing(records, path);
      if (!file && (await answer(records.getKey(entriesOf(path))))) throw failure("InvalidModificationError");
      records.delete(entryKey(file ? "f" : "d", path));
      records.delete(bytesKey(path));
    });
  }

  /** @type {(from: string, to: string) => Promise<void>} */
  rename(from, to) {
    return this.#change([from, to], async (records) => {
      refuseMountName(to);
      const file = await existing(records, from);
      if ((await lookUp(records, to)) !== undefined) throw failure("Exists");
      if (!file) throw failure("CannotRename");
      records.put(await answer(records.get(bytesKey(from))), bytesKey(to));
      records.put(file, entryKey("f", to));
      records.delete(bytesKey(from));
      records.delete(entryKey("f", from));
    });
  }

  /** @type {(path: string, lastModified: number) => Promise<void>} */
  setTime(path, lastModified) {
    return this.#change([path], async (records) => {
      const file = await existing(records, path);
      if (file) records.put({ ...file, lastModified }, entryKey("f", path));
    });
  }

  /** @param {(path: string) => boolean} [keeps] must also keep the directories of what it keeps */
  clear(keeps = () => false) {
    dropIndex("workspace");
    return this.#change(null, async (records) => {
      for (const key of await answer(records.getAllKeys())) if (!keeps(pathOf(key))) records.delete(key);
    });
  }

  /** @param {(path: string) => boolean} [counts] */
  async usage(counts = () => true) {
    const sizes = [...(await this.inventory())].flatMap(([path, file]) => (file && counts(path) ? [file.size] : []));
    return { files: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) };
  }

  /**
   * Gives every path with its details, or null for a directory, which comes before what it holds.
   * @returns {Promise<Map<string, Details | null>>}
   */
  inventory() {
    return this.#within("readonly", async (records) => {
      const keys = await Promise.all(allEntries().map((range) => answer(records.getAllKeys(range))));
      const values = (await Promise.all(allEntries().map((range) => answer(records.getAll(range))))).flat();
      const paths = keys.flat().map(pathOf);
      const found = new Map(paths.map((path, index) => [path, values[index] === true ? null : values[index]]));
      return new Map(paths.sort().map((path) => [path, found.get(path)]));
    });
  }

  /**
   * Adds entries with their own times, all or none. Their names must be free, and their directories come first.
   * @param {Restored[]} entries
   */
  restore(entries) {
    return this.#change(null, async (records) => {
      for (const { path, file } of entries) {
        if (file) {
          records.add({ size: file.bytes.length, lastModified: file.lastModified }, entryKey("f", path));
          records.add(file.bytes, bytesKey(path));
        } else records.add(true, entryKey("d", path));
      }
    });
  }

  /**
   * Reports the changes that other tabs make, and resolves to a function that stops doing so.
   * @param {(paths: string[] | null) => void} listener
   */
  async watch(listener) {
    /** @param {MessageEvent} event */
    const forward = ({ data }) => listener(data);
    this.#channel.addEventListener("message", forward);
    return () => this.#channel.removeEventListener("message", forward);
  }

  /**
   * @param {string[] | null} paths
   * @param {(records: IDBObjectStore) => Promise<void>} work
   */
  async #change(paths, work) {
    await this.#within("readwrite", work);
    this.#channel.postMessage(paths);
  }
}
