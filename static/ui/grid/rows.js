// One sheet's rows, fetched from the core a page at a time.

import { workQueue } from "../scheduling.js";

/** @import { Sheet } from "../../protocol.js" */
/** @typedef {{cells: string[], kinds: string, shown: string[], formulas: string[]}} Row */
/** @typedef {{top: number, left: number, bottom: number, right: number}} Range all four are inside it */

const CELLS_PER_PAGE = 20_000;
const MOST_ROWS_PER_PAGE = 200;
const PAGES_KEPT = 100;
const MOST_COPIED_CELLS = 1_000_000;
const SPARE = { rows: 40, columns: 2 };
const FEWEST_COLUMNS = 12;
const EXCEL = { rows: 2 ** 20, columns: 2 ** 14 };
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

/** @type {(row: Row | undefined, column: number) => string} A cell with its number format applied. */
export const shownIn = (row, column) => row?.shown[column] || (row?.cells[column] ?? "");

/** @type {(row: Row | undefined, column: number) => string} A cell's formula, or else its exact value. */
export const contentOf = (row, column) => row?.formulas[column] || (row?.cells[column] ?? "");

export class SheetRows {
  /** @type {[number, number]} The first and the last of the rows that were asked for last. */
  viewed = [0, 0];
  /** @type {Map<number, Row[]>} in the order of their arrival */
  #pages = new Map();
  #queue = workQueue();
  #request = 0;
  #pageSize;
  #ask;

  /**
   * @param {Sheet} sheet
   * @param {(start: number, count: number) => Promise<import("../../protocol.js").Page>} ask
   * @param {string} version of the file, if its cells can be changed. Then empty ones follow, to type in.
   */
  constructor({ name = "", rows = 0, columns = 0 }, ask, version) {
    this.name = name;
    this.version = version;
    this.filled = { rowCount: rows, columnCount: columns };
    this.rowCount = version ? Math.min(rows + SPARE.rows, EXCEL.rows) : rows;
    this.columnCount = version ? Math.min(Math.max(columns + SPARE.columns, FEWEST_COLUMNS), EXCEL.columns) : columns;
    this.#pageSize = Math.min(MOST_ROWS_PER_PAGE, Math.ceil(CELLS_PER_PAGE / this.columnCount));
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
    this.viewed = [first, last];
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
    const { rows, kinds, shown, formulas } = await this.#ask(page * this.#pageSize, this.#pageSize);
    return Array.from({ length: this.#pageSize }, (_, at) => ({
      cells: rows?.[at] ?? [],
      kinds: kinds?.[at] ?? "",
      shown: shown?.[at] ?? [],
      formulas: formulas?.[at] ?? [],
    }));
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
