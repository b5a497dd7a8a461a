// The tree's state: which directories are open, the rows that makes, and which row is selected.
import { Directory } from "./directory.js";
import { ancestorsOf, isWithin, parentOf } from "./paths.js";
import { Selection } from "./selection.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Mount } from "../../protocol.js" */
/** @import { Item } from "./directory.js" */

/** @typedef {{item: Item, level: number, position: number, siblings: number}} Row */
/** @typedef {{item: Item, createIn?: string}} Naming an item whose name is being typed; a new one has `createIn` */

export class Outline {
  /** @type {Row[]} */
  rows = [];
  /** @type {Directory[]} The open directories that have a row, and the project's root. */
  shown = [];
  /** The selected path. With none it is the project's root. */
  cursor = "";
  /** The selected row's place in `rows`, or -1. */
  index = -1;
  /** Counts the requests to scroll to the selected row. */
  reveals = 0;
  /** @type {Naming | null} */
  naming = null;
  selection = new Selection(this);
  /** @type {Set<string>} The paths that wait to be pasted. */
  cut = new Set();

  /** @type {Item[]} */
  #mounts = [];
  /** @type {Map<string, Directory>} */
  #directories = new Map();
  #client;
  #onChange;

  /**
   * @param {Client} client
   * @param {() => void} onChange
   */
  constructor(client, onChange) {
    this.#client = client;
    this.#onChange = onChange;
    this.root = this.#directory("");
    this.root.open = true;
    this.shown = [this.root];
  }

  /** @returns {Item | undefined} */
  get selected() {
    return this.rows[this.index]?.item;
  }

  /** @param {string} path */
  opened(path) {
    const directory = this.#directories.get(path);
    return directory?.open ? directory : null;
  }

  /** @param {Mount[]} mounts */
  setMounts(mounts) {
    this.#mounts = mounts.map((mount) => ({ path: mount.path, name: mount.label, kind: "directory", mount }));
    this.#layOut();
  }

  /**
   * Lists again the shown directories that a change to `paths` may have touched, or all of them.
   * @param {string[]} [paths]
   */
  async refresh(paths) {
    const above = new Set(paths?.flatMap((path) => ["", ...ancestorsOf(path)]));
    const touched = this.shown.filter(
      ({ path }) => !paths || above.has(path) || paths.some((changed) => !changed || isWithin(path, changed)),
    );
    await Promise.all(touched.map((directory) => directory.load()));
  }

  /**
   * @param {string} path
   * @param {boolean} open
   */
  setOpen(path, open) {
    this.#directory(path).open = open;
    if (!open && isWithin(this.cursor, path)) this.cursor = path;
    this.#layOut();
  }

  collapseAll() {
    for (const directory of this.#directories.values()) directory.open = directory === this.root;
    this.cursor = ancestorsOf(this.cursor).at(-1) ?? this.cursor;
    this.#layOut();
  }

  /** @param {number} index a row's, or -1 for none */
  select(index) {
    this.selection.reset();
    this.index = index;
    this.cursor = this.selected?.path ?? "";
    this.reveals++;
    this.#onChange();
  }

  /**
   * Selects a path, opening the directories above it. Its row may come only with their listings.
   * @param {string} path
   */
  reveal(path) {
    for (const ancestor of ancestorsOf(path)) this.#directory(ancestor).open = true;
    this.selection.reset();
    this.cursor = path;
    this.reveals++;
    this.#layOut();
  }

  /** @param {string[]} paths */
  setCut(paths) {
    this.cut = new Set(paths);
    this.#onChange();
  }

  /**
   * Keeps a renamed directory open, and those inside it.
   * @param {string} from
   * @param {string} to
   */
  moved(from, to) {
    for (const { path, open } of [...this.#directories.values()]) {
      if (open && isWithin(path, from)) this.#directory(to + path.slice(from.length)).open = true;
    }
  }

  /**
   * Shows a field for an item's name.
   * @param {Naming} naming
   */
  startNaming(naming) {
    this.naming = naming;
    this.reveal(naming.item.path);
  }

  /** @param {string} path what to select next */
  endNaming(path) {
    this.naming = null;
    this.reveal(path);
  }

  /** @param {string} path */
  #directory(path) {
    const directory =
      this.#directories.get(path) ??
      new Directory(this.#client, path, {
        onChange: () => this.#layOut(),
        // A directory that was deleted leaves its parent's listing, and so is never shown as a failure.
        beforeFailure: () => path && this.#directories.get(parentOf(path))?.load(),
      });
    this.#directories.set(path, directory);
    return directory;
  }

  #layOut() {
    const before = new Set(this.shown);
    this.rows = [];
    this.shown = [];
    this.#add(this.root, 1);
    // Nothing refreshes a directory while it is out of sight.
    for (const directory of this.shown) if (!before.has(directory)) directory.load();
    this.index = this.rows.findIndex(({ item }) => item.path === this.cursor);
    if (this.index < 0) this.naming = null;
    this.#onChange();
  }

  /**
   * @param {Directory} directory
   * @param {number} level
   */
  #add(directory, level) {
    this.shown.push(directory);
    // Mounts come first, where a long listing cannot bury them.
    const mounts = directory === this.root ? this.#mounts : [];
    const draft = this.naming?.createIn === directory.path ? [this.naming.item] : [];
    const items = mounts.concat(draft, directory.items ?? []);
    items.forEach((item, index) => {
      this.rows.push({ item, level, position: index + 1, siblings: items.length });
      const inner = item.kind === "directory" && !item.mount?.lapsed && this.opened(item.path);
      if (inner) this.#add(inner, level + 1);
    });
  }
}

/**
 * Where new files go while this item is selected or pointed at.
 * @param {Item} [item]
 */
export function directoryAt(item) {
  return item?.kind === "directory" ? item.path : parentOf(item?.path ?? "");
}
