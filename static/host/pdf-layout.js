// Puts the pieces of text on a PDF page into lines, and the lines into reading order.

/**
 * Places are measured along the text's own direction and down from it, so that a turned page reads the same.
 * @typedef {{text: string, left: number, right: number, down: number, size: number, rtl: boolean}} Piece
 * @typedef {{pieces: Piece[], left: number, right: number, down: number, size: number}} Line
 * @typedef {{lines: Line[], left: number, right: number, top: number, bottom: number}} Block
 * @typedef {{str: string, dir: string, transform: number[], width: number, height: number}} Item
 */

// Distances are in units of the font's size.
const sameLine = 0.6;
const sameBlock = 1.7;
const wordGap = 0.1;
const columnGap = 1;
const raise = 0.25;
// Ordering takes quadratic time. A page with more blocks, such as a map, keeps the order of the file.
const maxOrdered = 400;

/**
 * @param {Item} item
 * @returns {Piece}
 */
function place({ str, dir, transform: [a, b, c, d, x, y], width, height }) {
  const vertical = dir === "ttb";
  const angle = Math.atan2(b, a) - (vertical ? Math.PI / 2 : 0);
  const left = x * Math.cos(angle) + y * Math.sin(angle);
  const down = x * Math.sin(angle) - y * Math.cos(angle);
  return {
    text: str,
    left,
    right: left + (vertical ? height : width),
    down,
    size: Math.hypot(c, d),
    rtl: dir === "rtl",
  };
}

/** @param {Piece[]} pieces */
function gatherLines(pieces) {
  /** @type {Line[]} */
  const lines = [];
  for (const piece of pieces) {
    const line = lines.at(-1);
    if (line && Math.abs(piece.down - line.down) <= sameLine * Math.max(piece.size, line.size)) {
      line.pieces.push(piece);
      line.left = Math.min(line.left, piece.left);
      line.right = Math.max(line.right, piece.right);
    } else {
      lines.push({ ...piece, pieces: [piece] });
    }
  }
  return lines;
}

/** @param {Line[]} lines */
function gatherBlocks(lines) {
  /** @type {Block[]} */
  const blocks = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    if (block && line.down > block.bottom && line.down - block.bottom <= sameBlock * line.size) {
      block.lines.push(line);
      block.left = Math.min(block.left, line.left);
      block.right = Math.max(block.right, line.right);
      block.bottom = line.down;
    } else {
      blocks.push({ lines: [line], left: line.left, right: line.right, top: line.down, bottom: line.down });
    }
  }
  return blocks;
}

/**
 * A file's own order tells columns from tables better than their shapes do. So it is kept, except that a block
 * waits for those above it: footers are often drawn first.
 * @param {Block[]} blocks
 */
function order(blocks) {
  if (blocks.length > maxOrdered) return blocks;
  /** @type {(a: Block, b: Block) => boolean} */
  const isAbove = (a, b) => a.bottom < b.top && a.left < b.right && b.left < a.right;
  const waiting = blocks.map((block) => ({ block, above: blocks.filter((other) => isAbove(other, block)).length }));
  let at = 0;
  return blocks.map(() => {
    // Reading goes on from the last block, and only then back to those that had to wait.
    const onward = waiting.findIndex(({ above }, i) => i >= at && above === 0);
    at = onward >= 0 ? onward : waiting.findIndex(({ above }) => above === 0);
    const [{ block }] = waiting.splice(at, 1);
    for (const other of waiting) if (isAbove(block, other.block)) other.above--;
    return block;
  });
}

/** @param {Line} line */
function spell({ pieces }) {
  const rtl = pieces.filter((piece) => piece.rtl).length * 2 > pieces.length;
  const sorted = pieces.toSorted((a, b) => (rtl ? b.left - a.left : a.left - b.left));
  const spaced = sorted.map((piece, i) => {
    if (i === 0) return piece.text;
    const before = sorted[i - 1];
    const gap = (rtl ? before.left - piece.right : piece.left - before.right) / piece.size;
    if (gap > columnGap) return `\t${piece.text}`;
    if (gap > wordGap) return ` ${piece.text}`;
    // Without a mark, ten squared would read as 102.
    return piece.size < before.size && before.down - piece.down > raise * before.size ? `^${piece.text}` : piece.text;
  });
  return spaced.join("");
}

/**
 * Gives a page's text, with a tab for a wide gap and an empty line between blocks.
 * @param {Item[]} items
 */
export function layOut(items) {
  const pieces = items.filter(({ str }) => str.trim()).map(place);
  return order(gatherBlocks(gatherLines(pieces)))
    .map(({ lines }) => lines.map(spell).join("\n"))
    .join("\n\n");
}
