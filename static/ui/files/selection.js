// Which rows of the tree are selected. That is the row at the cursor, until several are picked.
import { parentOf } from "./paths.js";

/** @import { Item } from "./directory.js" */
/** @import { Outline } from "./outline.js" */

export class Selection {
  /** @type {Set<string> | null} */
  #picked = null;
  /** Where a range starts. */
  #anchor = "";
  #outline;

  /** @param {Outline} outline */
  constructor(outline) {
    this.#outline = outline;
  }

  /** Whether rows are picked apart from the cursor. */
  get isPicking() {
    return this.#picked !== null;
  }

  /** A row that is out of sight in a closed directory does not count. */
  get items() {
    return this.#outline.rows.map(({ item }) => item).filter((item) => this.has(item));
  }

  /** @param {Item} item */
  has({ path }) {
    return this.#picked ? this.#picked.has(path) : path === this.#outline.cursor;
  }

  /** Leaves only the row at the cursor selected. */
  reset() {
    this.#picked = null;
  }

  /**
   * Moves the cursor, and keeps what is selected.
   * @param {number} index
   */
  pass(index) {
    this.#pick(this.items, index);
  }

  /**
   * For a menu or a drag, which is about the whole selection if it starts inside it, and otherwise about its row.
   * @param {number} index
   */
  point(index) {
    const item = this.#outline.rows[index]?.item;
    if (item && this.#picked && this.has(item)) this.pass(index);
    else this.#outline.select(index);
  }

  /** @param {number} index */
  toggle(index) {
    const { item } = this.#outline.rows[index];
    this.#pick(this.has(item) ? this.items.filter((other) => other !== item) : [...this.items, item], index);
    this.#anchor = item.path;
  }

  /** @param {number} index */
  extend(index) {
    const { rows, cursor } = this.#outline;
    const anchor = this.#picked ? this.#anchor : cursor;
    const found = rows.findIndex(({ item }) => item.path === anchor);
    const start = found < 0 ? index : found;
    const range = rows.slice(Math.min(start, index), Math.max(start, index) + 1).map(({ item }) => item);
    this.#pick(range, index);
    this.#anchor = rows[start].item.path;
  }

  /** Picks all that lies in the same directory as the cursor. */
  siblings() {
    const { rows, index, selected } = this.#outline;
    const directory = parentOf(selected?.path ?? "");
    const items = rows.map(({ item }) => item).filter(({ path, mount }) => !mount && parentOf(path) === directory);
    this.#pick(items, index);
  }

  /** @type {(items: Item[], index: number) => void} */
  #pick = (items, index) => {
    if (!this.#picked) this.#anchor = this.#outline.cursor;
    this.#outline.select(index);
    this.#picked = new Set(items.map(({ path }) => path));
  };
}
