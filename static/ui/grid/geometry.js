// Where a grid's rows and columns are.

import { shownIn } from "./rows.js";

/** @import { SheetRows } from "./rows.js" */

export const ROW_HEIGHT = 24;
/** Below every browser's limit on an element's height, also on a dense screen. */
const TALLEST = 8_000_000;
const CHARACTER_WIDTH = 8;
const CELL_PADDING = 18;
const [NARROWEST, WIDEST] = [72, 280];
export const SAMPLED_ROWS = 50;

/**
 * A for the first column, AA for the 27th.
 * @param {number} column
 * @returns {string}
 */
export function columnName(column) {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** @param {import("./selection.js").Position} position */
export const addressOf = ({ row, column }) => `${columnName(column)}${row + 1}`;

/** @param {number} characters */
export const widthOf = (characters) => characters * CHARACTER_WIDTH + CELL_PADDING;

/**
 * Each column's left edge, and then the last one's right edge. The first rows decide the widths.
 * @param {SheetRows} rows
 */
export function columnEdges(rows) {
  const sample = Array.from({ length: SAMPLED_ROWS }, (_, row) => rows.at(row));
  const edges = [0];
  for (let column = 0; column < rows.columnCount; column++) {
    const longest = Math.max(...sample.map((row) => shownIn(row, column).length));
    edges.push(edges[column] + Math.min(Math.max(widthOf(longest + 1), NARROWEST), WIDEST));
  }
  return edges;
}

/**
 * The grid scrolls by whole rows. `step` is the scroll distance of one, which shrinks when there are very many.
 * @param {number} rowCount
 * @param {number} height of the view, with its row of letters
 */
export function rowScale(rowCount, height) {
  const fitting = Math.max(Math.floor(height / ROW_HEIGHT) - 1, 1);
  const lastTop = Math.max(rowCount - fitting, 0);
  return { fitting, lastTop, step: Math.min(ROW_HEIGHT, TALLEST / lastTop) };
}

/**
 * The columns of which some part lies between two positions.
 * @param {number[]} edges
 * @param {number} from
 * @param {number} to
 */
export function columnsBetween(edges, from, to) {
  const columns = [];
  for (let column = 0; column < edges.length - 1 && edges[column] < to; column++) {
    if (edges[column + 1] > from) columns.push(column);
  }
  return columns;
}
