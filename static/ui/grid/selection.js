// The selected cells, and the keys that move them.

/** @typedef {{row: number, column: number}} Position */
/** @typedef {{anchor: Position, cursor: Position}} Selection */

/** @type {(cursor: Position) => Selection} */
export const only = (cursor) => ({ anchor: cursor, cursor });

/**
 * @param {string | undefined} cell such as "B2"
 * @returns {Position | undefined}
 */
export function positionOf(cell) {
  const [, letters, digits] = /^([A-Z]+)(\d+)/.exec(cell?.toUpperCase().replaceAll("$", "") ?? "") ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/**
 * @param {Selection} selection
 * @returns {import("./rows.js").Range}
 */
export function rangeOf({ anchor, cursor }) {
  return {
    top: Math.min(anchor.row, cursor.row),
    bottom: Math.max(anchor.row, cursor.row),
    left: Math.min(anchor.column, cursor.column),
    right: Math.max(anchor.column, cursor.column),
  };
}

/**
 * @param {Position} position
 * @param {{rowCount: number, columnCount: number}} size
 */
export function within({ row, column }, { rowCount, columnCount }) {
  return { row: Math.max(Math.min(row, rowCount - 1), 0), column: Math.max(Math.min(column, columnCount - 1), 0) };
}

/**
 * @param {KeyboardEvent} event
 * @param {Position} from
 * @param {number} page the rows in view
 * @param {{rowCount: number, columnCount: number}} filled where a jump to the end stops
 * @returns {Position | undefined} which may be outside the sheet; nothing for a key that does not move
 */
export function moved({ key, ctrlKey, metaKey }, { row, column }, page, filled) {
  const far = ctrlKey || metaKey;
  const stride = far ? Infinity : 1;
  const [down, right] =
    {
      ArrowUp: [-stride, 0],
      ArrowDown: [stride, 0],
      ArrowLeft: [0, -stride],
      ArrowRight: [0, stride],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [far ? -Infinity : 0, -Infinity],
      End: [far ? Infinity : 0, Infinity],
    }[key] ?? [];
  if (down === undefined) return undefined;
  return {
    row: down === Infinity ? filled.rowCount - 1 : row + down,
    column: right === Infinity ? filled.columnCount - 1 : column + right,
  };
}
