// The handles that listings gave. Looking one up again costs a trip to the browser for each part of its path.
import { noteDropped } from "./collect.js";

// Each handle holds memory in two processes. Directories save the most trips, so they get the last of the room.
const maxWithFiles = 40_000;
const maxHandles = 56_000;

/** @typedef {{handle: FileSystemHandle, children?: Map<string, Kept>}} Kept */

/** @type {(kept: Kept) => number} */
function weigh({ children }) {
  let count = 1;
  for (const child of children?.values() ?? []) count += weigh(child);
  return count;
}

export class Handles {
  /** @type {Kept} */
  #root;
  #count = 0;

  /** @param {FileSystemDirectoryHandle} root */
  constructor(root) {
    this.#root = { handle: root };
  }

  /**
   * Gives the last node that is kept on the way to a path, and the names that lie beyond it.
   * @param {string} path
   */
  nearest(path) {
    const names = path === "." ? [] : path.split("/");
    let kept = this.#root;
    let depth = 0;
    for (; depth < names.length; depth++) {
      const child = kept.children?.get(names[depth] ?? "");
      if (!child) break;
      kept = child;
    }
    return { kept, beyond: names.slice(depth) };
  }

  /** Grows with each `forget`. */
  version = 0;

  /**
   * Keeps a handle if there is room, and unless a change has overtaken it.
   * @param {Kept} parent
   * @param {FileSystemHandle} handle
   * @param {number} version the one before the handle was asked for
   * @returns {Kept}
   */
  keep(parent, handle, version) {
    const { kind, name } = handle;
    if (version !== this.version) return { handle };
    const old = parent.children?.get(name);
    if (old?.handle.kind === kind) return old;
    this.#drop(parent, name);
    const kept = { handle };
    if (this.#count < (kind === "file" ? maxWithFiles : maxHandles)) {
      parent.children ??= new Map();
      parent.children.set(name, kept);
      this.#count++;
    }
    return kept;
  }

  /** @param {string[]} paths */
  forget(paths) {
    this.version++;
    for (const path of paths) {
      if (path === ".") this.#clear();
      else this.release(path);
    }
  }

  #clear() {
    this.#root = { handle: this.#root.handle };
    noteDropped(this.#count);
    this.#count = 0;
  }

  /** @param {string} path */
  release(path) {
    const slash = path.lastIndexOf("/");
    const { kept, beyond } = this.nearest(slash < 0 ? "." : path.slice(0, slash));
    if (beyond.length === 0) this.#drop(kept, path.slice(slash + 1));
  }

  /** @type {(parent: Kept, name: string) => void} */
  #drop({ children }, name) {
    const kept = children?.get(name);
    if (kept) this.#count -= weigh(kept);
    children?.delete(name);
  }
}
