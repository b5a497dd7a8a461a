// One sheet's rows, fetched from the core a page at a time.

import { workQueue } from "../scheduling.js";

/** @import { Sheet } from "../../protocol.js" */
/** @typedef {{cells: string[], kinds: string}} Row */
/** @typedef {{top: number, left: number, bottom: number, right: number}} Range all four are inside it */

const CELLS_PER_PAGE = 20_000;
const MOST_ROWS_PER_PAGE = 200;
const PAGES_KEPT = 100;
const MOST_COPIED_CELLS = 1_000_000;
const NUMERAL = /^[-+]?\d[\d.,]*(e[-+]?\d+)?%?$/i;
/** After a sign it takes a call, a link, an operator or a cell's name: "-5 kg" and a telephone number are none. */
const FORMULA = /^\s*(=|[-+@](.*([a-z]\s*\(|[|!*^&=<>+[])|.*\b[a-z]{1,3}\$?\d))/is;

/**
 * The cells of a delimited file all come as text, so there the spelling decides.
 * @param {Row} row
 * @param {number} column
 * @param {boolean} untyped
 */
export function isNumber({ cells, kinds }, column, untyped) {
  return kinds[column] === "n" || (untyped && NUMERAL.test(cells[column] ?? ""));
}

export class SheetRows {
  /** @type {Map<number, Row[]>} in the order of their arrival */
  #pages = new Map();
  #queue = workQueue();
  #request = 0;
  #pageSize;
  #ask;

  /**
   * @param {Sheet} sheet
   * @param {(start: number, count: number) => Promise<import("../../protocol.js").Page>} ask
   */
  constructor({ rows = 0, columns = 0 }, ask) {
    this.rowCount = rows;
    this.columnCount = columns;
    this.#pageSize = Math.min(MOST_ROWS_PER_PAGE, Math.ceil(CELLS_PER_PAGE / columns));
    this.#ask = ask;
  }

  /**
   * @param {number} index
   * @returns {Row | undefined} nothing until it is loaded
   */
  at(index) {
    return this.#pages.get(Math.floor(index / this.#pageSize))?.[index % this.#pageSize];
  }

  /**
   * Loads rows for `at`. A later call overtakes this one, so that dragging the scroll bar piles up no requests.
   * @param {number} first
   * @param {number} last
   */
  load(first, last) {
    const request = ++this.#request;
    return this.#queue(async () => {
      for (const page of this.#pagesOf(first, last)) if (request === this.#request) await this.#page(page);
    });
  }

  /** @type {(first: number, last: number) => number[]} */
  #pagesOf(first, last) {
    const [from, to] = [first, Math.min(last, this.rowCount - 1)].map((row) => Math.floor(row / this.#pageSize));
    return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  }

  /** @param {number} page */
  async #page(page) {
    const rows = this.#pages.get(page) ?? (await this.#fetch(page));
    this.#pages.delete(page);
    this.#pages.set(page, rows);
    if (this.#pages.size > PAGES_KEPT) this.#pages.delete([...this.#pages.keys()][0]);
    return rows;
  }

  /** @param {number} page */
  async #fetch(page) {
    const { rows, kinds } = await this.#ask(page * this.#pageSize, this.#pageSize);
    return Array.from({ length: this.#pageSize }, (_, at) => ({ cells: rows?.[at] ?? [], kinds: kinds?.[at] ?? "" }));
  }

  /**
   * One cell as it is, or several as the tab-separated text that spreadsheets paste.
   * @param {Range} range
   */
  async text({ top, left, bottom, right }) {
    const width = right - left + 1;
    const size = (bottom - top + 1) * width;
    if (size > MOST_COPIED_CELLS) {
      throw new Error(`At most ${MOST_COPIED_CELLS.toLocaleString()} cells can be copied at once. Select fewer.`);
    }
    const lines = [];
    for (const page of this.#pagesOf(top, bottom)) {
      const start = page * this.#pageSize;
      const rows = this.#pages.get(page) ?? (await this.#fetch(page));
      for (const { cells } of rows.slice(Math.max(top - start, 0), bottom - start + 1)) {
        if (size === 1) return cells[left] ?? "";
        lines.push(Array.from({ length: width }, (_, at) => forPasting(cells[left + at] ?? "")).join("\t"));
      }
    }
    return lines.join("\n");
  }
}

/**
 * Text must not become a formula, or several cells, where it is pasted.
 * @param {string} cell
 */
function forPasting(cell) {
  const inert = FORMULA.test(cell) && !NUMERAL.test(cell) ? `'${cell}` : cell;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
