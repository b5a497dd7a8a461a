// A folder over File System Access. Paths arrive checked; internal/platform/browser translates the errors by name.
import { Batch } from "./batch.js";
import { Handles } from "./handles.js";
import { moveFile } from "./move.js";
import { observe } from "./observe.js";

/** @typedef {import("./handles.js").Kept} Kept */

// The core's whole memory is 4 GiB, and a change holds several copies of a file.
const maxReadBytes = 2 ** 29;

/** @type {(error: unknown, name: string) => boolean} */
const is = (error, name) => error instanceof Error && error.name === name;

/** @param {string} name */
const failure = (name) => new DOMException(name, name);

/**
 * @template T
 * @param {Promise<T>} lookup
 * @param {"IsDirectory" | "NotDirectory"} otherKind what finding the other kind of entry means
 */
async function named(lookup, otherKind) {
  try {
    return await lookup;
  } catch (error) {
    if (is(error, "TypeMismatchError")) throw failure(otherKind);
    throw is(error, "TypeError") ? failure("NameRefused") : error;
  }
}

/** @type {(parent: FileSystemDirectoryHandle, name: string, create?: boolean) => Promise<FileSystemFileHandle>} */
const fileIn = (parent, name, create = false) => named(parent.getFileHandle(name, { create }), "IsDirectory");

/** @type {(parent: FileSystemDirectoryHandle, name: string, create?: boolean) => Promise<FileSystemDirectoryHandle>} */
const directoryIn = (parent, name, create = false) =>
  named(parent.getDirectoryHandle(name, { create }), "NotDirectory");

/**
 * Turns one expected failure into null.
 * @template T
 * @param {string} name
 * @param {Promise<T>} attempt
 */
const unless = (name, attempt) => attempt.catch((error) => (is(error, name) ? null : Promise.reject(error)));

/** @param {string} path Some disks know ß and SS as one. */
const anySpelling = (path) => path.normalize().toLowerCase().toUpperCase();

/**
 * Runs the changes to one path in turn, across tabs too: two writers would fight over the swap file.
 * @param {string} path
 * @param {() => Promise<void>} change
 */
const inTurn = (path, change) => navigator.locks.request(`file:${anySpelling(path)}`, change);

/** @type {Map<string, Promise<void>>} */
const arriving = new Map();

/**
 * Runs the moves to one path in turn, since both would find the name free. The project's lock keeps other tabs out,
 * and a lock of the browser's would cost more than the move.
 * @type {(path: string, move: () => Promise<void>) => Promise<void>}
 */
async function arriveInTurn(path, move) {
  const key = anySpelling(path);
  const moved = (arriving.get(key) ?? Promise.resolve()).then(move, move);
  arriving.set(key, moved);
  try {
    await moved;
  } finally {
    if (arriving.get(key) === moved) arriving.delete(key);
  }
}

/**
 * Lets work that runs side by side share a look-up that is under way.
 * @template T
 * @param {Map<string, Promise<T>>} underWay
 * @param {string} key
 * @param {() => Promise<T>} lookUp
 */
async function shared(underWay, key, lookUp) {
  const earlier = underWay.get(key);
  // A failure may be older than this work.
  const found = earlier && (await earlier.catch(() => null));
  if (found) return found;
  const lookup = lookUp().finally(() => underWay.delete(key));
  underWay.set(key, lookup);
  return lookup;
}

export class Folder {
  #root;
  /** @type {Handles | undefined} */
  #handles;
  /** @type {Map<string, Promise<FileSystemDirectoryHandle>>} */
  #lookingUp = new Map();
  /** @type {Map<string, Promise<Kept>>} */
  #recalling = new Map();

  /** @param {FileSystemDirectoryHandle} root */
  constructor(root) {
    this.#root = root;
  }

  /**
   * Gives a view that reads through the handles it has met. A handle is only a path: it does not notice that a
   * directory above it has become a link, or its file a directory. So the caller must `forget` what changes.
   */
  remembering() {
    const view = new Folder(this.#root);
    view.#handles = new Handles(this.#root);
    return view;
  }

  /** @param {string} paths joined by "//" */
  forget(paths) {
    this.#handles?.forget(paths.split("//"));
  }

  /** @param {string} path a file that has been read or stamped, and so is unlikely to be asked for again */
  release(path) {
    this.#handles?.release(path);
  }

  /**
   * Gives all entries in one string, which crosses into Go at once: "d" or "f", the name, and a slash.
   * @param {string} path
   */
  async list(path) {
    const version = this.#handles?.version ?? 0;
    const directory = await this.#recall(path);
    let listing = "";
    for await (const handle of asDirectory(directory).values()) {
      listing += `${handle.kind[0]}${handle.name}/`;
      this.#handles?.keep(directory, handle, version);
    }
    return listing;
  }

  /**
   * Gives a file's details, or null for a directory.
   * @param {string} path
   */
  async stat(path) {
    const handle = await unless("IsDirectory", this.#file(path));
    return handle?.getFile() ?? null;
  }

  /** @param {string} path */
  async read(path) {
    const handle = await this.#file(path);
    const before = await handle.getFile();
    if (before.size > maxReadBytes) throw failure("TooLarge");
    const bytes = await unless("NotReadableError", before.arrayBuffer());
    // The browser looks for a change only before it starts to read.
    const after = await handle.getFile();
    if (after.lastModified !== before.lastModified || after.size !== before.size) throw failure("Changed");
    if (!bytes) throw failure("NotReadableError");
    return new Uint8Array(bytes);
  }

  /** @type {(path: string, offset: number, length: number) => Promise<Uint8Array>} */
  async readRange(path, offset, length) {
    const file = await (await this.#file(path)).getFile();
    const part = file.slice(offset, offset + length);
    if (part.size > maxReadBytes) throw failure("TooLarge");
    return new Uint8Array(await part.arrayBuffer());
  }

  /** @type {(paths: string, maxSize: number) => Batch} */
  batch(paths, maxSize) {
    const source = this.#handles || !paths.includes("//") ? this : this.remembering();
    return new Batch(source, paths, Math.min(maxSize, maxReadBytes));
  }

  /**
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  async write(path, bytes) {
    if (path === ".") throw failure("IsDirectory");
    await inTurn(path, async () => {
      const { parent, name } = await this.#place(path);
      const existing = await unless("NotFoundError", fileIn(parent, name));
      const handle = existing ?? (await create(fileIn(parent, name, true)));
      try {
        await replace(handle, bytes);
      } catch (error) {
        if (!existing) await removeIfEmpty(parent, handle).catch(() => {});
        throw error;
      }
    });
  }

  /** @param {string} path */
  async mkdir(path) {
    if (path === ".") return;
    const { parent, name } = await this.#place(path);
    // Asking to create a protected directory fails even when it exists.
    if (!(await unless("NotFoundError", directoryIn(parent, name)))) await create(directoryIn(parent, name, true));
  }

  /** @param {string} path */
  async remove(path) {
    await inTurn(path, async () => {
      const { parent, name } = await this.#place(path);
      // removeEntry alone would also delete a link, which no listing shows.
      const file = await unless("IsDirectory", fileIn(parent, name));
      await parent.removeEntry(name).catch((error) => {
        // This is how Chromium refuses a directory that holds only a link to nothing.
        throw !file && is(error, "InvalidStateError") ? failure("InvalidModificationError") : error;
      });
    });
  }

  /** @type {(from: string, to: string) => Promise<void>} */
  async rename(from, to) {
    await arriveInTurn(to, async () => {
      const [source, { parent, name }] = await Promise.all([this.#place(from), this.#place(to)]);
      const file = await unless("IsDirectory", fileIn(source.parent, source.name));
      if (!file) throw failure("CannotRename");
      await moveFile(file, parent, name, async () => {
        const taken = await unless("IsDirectory", unless("NotFoundError", fileIn(parent, name)).then(Boolean));
        if (taken !== false) throw failure("Exists");
      });
    });
  }

  /**
   * @param {(paths: string[] | null) => void} listener
   * @param {(working: boolean) => void} [report]
   */
  watch(listener, report) {
    return observe(this.#root, listener, report);
  }

  /**
   * Finds a directory for reading, from the nearest handle that is kept. Changes always start from the root.
   * @param {string} path
   * @returns {Promise<Kept>}
   */
  async #recall(path) {
    const handles = this.#handles;
    if (!handles) return { handle: await this.#directory(path) };
    const { kept, beyond } = handles.nearest(path);
    if (beyond.length === 0) return kept;
    const { version } = handles;
    const { parent, name } = split(path);
    return shared(this.#recalling, `${version}/${path}`, async () => {
      const above = await this.#recall(parent);
      return handles.keep(above, await directoryIn(asDirectory(above), name), version);
    });
  }

  /**
   * @param {string} path
   * @returns {Promise<FileSystemDirectoryHandle>}
   */
  async #directory(path) {
    if (path === ".") return this.#root;
    const { parent, name } = split(path);
    return shared(this.#lookingUp, path, async () => directoryIn(await this.#directory(parent), name));
  }

  /** @param {string} path */
  async #place(path) {
    const { parent, name } = split(path);
    return { parent: await this.#directory(parent), name };
  }

  /** @param {string} path */
  async #file(path) {
    if (path === ".") throw failure("IsDirectory");
    const known = this.#handles?.nearest(path);
    if (known?.beyond.length === 0 && known.kept.handle instanceof FileSystemFileHandle) return known.kept.handle;
    const { parent, name } = split(path);
    return fileIn(asDirectory(await this.#recall(parent)), name);
  }
}

/** @param {string} path */
function split(path) {
  const slash = path.lastIndexOf("/");
  return { parent: slash < 0 ? "." : path.slice(0, slash), name: path.slice(slash + 1) };
}

/** @param {Kept} kept */
function asDirectory({ handle }) {
  if (handle instanceof FileSystemDirectoryHandle) return handle;
  throw failure("NotDirectory");
}

/**
 * A name that is neither found nor can be made is taken by something the browser hides.
 * @template T
 * @param {Promise<T>} creation
 */
const create = async (creation) => (await unless("NotFoundError", creation)) ?? Promise.reject(failure("Link"));

/**
 * The bytes go to a swap file, which takes the file's place only on close.
 * @param {FileSystemFileHandle} handle
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function replace(handle, bytes) {
  const swap = await handle.createWritable();
  try {
    await swap.write(bytes);
    await swap.close();
  } catch (error) {
    await swap.abort().catch(() => {});
    throw error;
  }
}

/**
 * Spares the file if another program has filled it meanwhile.
 * @param {FileSystemDirectoryHandle} parent
 * @param {FileSystemFileHandle} handle
 */
async function removeIfEmpty(parent, handle) {
  if ((await handle.getFile()).size === 0) await parent.removeEntry(handle.name);
}
