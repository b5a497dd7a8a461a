// The virtual workspace as one project sees it. All of it is shared, except that each project has its own
// `attachments`. The workspace's own project has the real directory, and the others' are stored under HIDDEN.
import { Batch } from "./batch.js";
import { Virtual } from "./virtual.js";

const ATTACHMENTS = "attachments";
export const HIDDEN = ".alcove-attachments";
const LOCATION = /^workspace(?:\/(.+))?$/;

/** @type {Virtual | undefined} */
let whole;

/** @type {(path: string, directory: string) => boolean} */
const within = (path, directory) => path === directory || path.startsWith(`${directory}/`);

/**
 * Gives nothing for the location of a real folder.
 * @param {string} location "workspace" for its own project, or "workspace/ID" beside another
 */
export function workspaceAt(location) {
  const match = LOCATION.exec(location);
  if (!match) return undefined;
  whole ??= new Virtual();
  return new ProjectWorkspace(whole, match[1] ? `${HIDDEN}/${match[1]}` : ATTACHMENTS);
}

/** It has the methods of Virtual that the core calls. */
class ProjectWorkspace {
  #whole;
  #own;

  /**
   * @param {Virtual} whole
   * @param {string} own where this project's attachments are stored
   */
  constructor(whole, own) {
    this.#whole = whole;
    this.#own = own;
  }

  /** @param {string} path */
  #stored(path) {
    if (within(path, HIDDEN)) throw new DOMException("NameRefused", "NameRefused");
    return within(path, ATTACHMENTS) ? this.#own + path.slice(ATTACHMENTS.length) : path;
  }

  /**
   * Undoes #stored, and gives null for what is another project's.
   * @param {string} stored
   */
  #shown(stored) {
    if (within(stored, this.#own)) return ATTACHMENTS + stored.slice(this.#own.length);
    return within(stored, HIDDEN) || within(stored, ATTACHMENTS) ? null : stored;
  }

  /**
   * As #stored, for a path that is about to be created.
   * @param {string} path
   */
  async #prepared(path) {
    if (path === ATTACHMENTS && this.#own !== ATTACHMENTS) await this.#whole.mkdir(HIDDEN);
    return this.#stored(path);
  }

  /** @param {string} path */
  async list(path) {
    const listing = await this.#whole.list(this.#stored(path));
    if (path !== ".") return listing;
    const shared = listing.split("/").filter((entry) => entry && ![HIDDEN, ATTACHMENTS].includes(entry.slice(1)));
    const own = await this.stat(ATTACHMENTS).then(
      (file) => [`${file ? "f" : "d"}${ATTACHMENTS}`],
      (error) => (error.name === "NotFoundError" ? [] : Promise.reject(error)),
    );
    return [...shared, ...own].map((entry) => `${entry}/`).join("");
  }

  /** @param {string} path */
  async stat(path) {
    return this.#whole.stat(this.#stored(path));
  }

  /** @param {string} path */
  async read(path) {
    return this.#whole.read(this.#stored(path));
  }

  /** @type {Virtual["readRange"]} */
  async readRange(path, offset, length) {
    return this.#whole.readRange(this.#stored(path), offset, length);
  }

  /** @type {Virtual["batch"]} */
  batch(paths, maxSize) {
    return new Batch(this, paths, maxSize);
  }

  /** @type {Virtual["write"]} */
  async write(path, bytes) {
    return this.#whole.write(await this.#prepared(path), bytes);
  }

  /** @param {string} path */
  async mkdir(path) {
    return this.#whole.mkdir(await this.#prepared(path));
  }

  /** @param {string} path */
  async remove(path) {
    return this.#whole.remove(this.#stored(path));
  }

  /** @type {Virtual["rename"]} */
  async rename(from, to) {
    return this.#whole.rename(this.#stored(from), await this.#prepared(to));
  }

  /** @type {Virtual["setTime"]} */
  async setTime(path, lastModified) {
    return this.#whole.setTime(this.#stored(path), lastModified);
  }

  /** Erases what this project sees, and no more. */
  clear() {
    return this.#whole.clear((stored) => this.#shown(stored) === null);
  }

  usage() {
    return this.#whole.usage((stored) => this.#shown(stored) !== null);
  }

  /** @type {Virtual["watch"]} */
  watch(listener) {
    return this.#whole.watch((stored) => {
      const paths = stored?.flatMap((path) => this.#shown(path) ?? []) ?? null;
      if (paths?.length !== 0) listener(paths);
    });
  }
}
