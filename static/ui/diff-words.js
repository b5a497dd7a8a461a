// Which words of a changed passage differ. The passage is compared whole, since a paragraph's lines may have been wrapped anew.

/** @typedef {{text: string, changed: boolean}} Piece */

/** A number such as 1,250.00, a character of a script without spaces, a word, some space, or any other character. */
const TOKEN = /\p{N}+(?:[.,]\p{N}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}_]+|\s+|./gsu;

/** Past so many pairs of words, all between the first difference and the last counts as changed. */
const MAX_PAIRS = 250_000;

/** @param {string} text */
const isBlank = (text) => text.trim() === "";

/**
 * Cuts the lines of both sides into pieces. It gives nothing if they share too little for marks to help.
 * @param {string[]} removed
 * @param {string[]} added
 * @returns {Piece[][] | undefined} the removed lines, and then the added ones
 */
export function compareWords(removed, added) {
  const lines = [...removed, ...added].map((line) =>
    (line.match(TOKEN) ?? []).map((text) => ({ text, changed: !isBlank(text) })),
  );
  const [before, after] = [lines.slice(0, removed.length), lines.slice(removed.length)].map((side) =>
    side.flat().filter((piece) => piece.changed),
  );
  keepShared(before, after);
  const shared = before.filter((piece) => !piece.changed).length;
  return 3 * shared < Math.min(before.length, after.length) || shared === 0 ? undefined : lines.map(joinPieces);
}

/**
 * Clears `changed` on the longest sequence of words that both sides have.
 * @param {Piece[]} before
 * @param {Piece[]} after
 */
function keepShared(before, after) {
  /** @type {(i: number, j: number) => boolean} */
  const keep = (i, j) => {
    if (before[i].text !== after[j].text) return false;
    before[i].changed = after[j].changed = false;
    return true;
  };
  let [start, rows, columns] = [0, before.length, after.length];
  while (start < Math.min(rows, columns) && keep(start, start)) start++;
  while (start < Math.min(rows, columns) && keep(rows - 1, columns - 1)) [rows, columns] = [rows - 1, columns - 1];
  if ((rows - start) * (columns - start) > MAX_PAIRS) return;
  const width = columns - start + 1;
  const longest = new Uint16Array((rows - start + 1) * width);
  /** @type {(i: number, j: number) => number} */
  const at = (i, j) => (i - start) * width + j - start;
  for (let i = rows - 1; i >= start; i--) {
    for (let j = columns - 1; j >= start; j--) {
      longest[at(i, j)] =
        before[i].text === after[j].text
          ? longest[at(i + 1, j + 1)] + 1
          : Math.max(longest[at(i + 1, j)], longest[at(i, j + 1)]);
    }
  }
  for (let i = start, j = start; i < rows && j < columns; ) {
    if (keep(i, j)) [i, j] = [i + 1, j + 1];
    else if (longest[at(i + 1, j)] >= longest[at(i, j + 1)]) i++;
    else j++;
  }
}

/**
 * Makes one piece of neighbours that are alike, with the space between changed words.
 * @param {Piece[]} pieces
 */
function joinPieces(pieces) {
  /** @type {Piece[]} */
  const joined = [];
  pieces.forEach(({ text, changed }, i) => {
    const last = joined.at(-1);
    const marked = changed || Boolean(isBlank(text) && last?.changed && pieces[i + 1]?.changed);
    if (last?.changed === marked) last.text += text;
    else joined.push({ text, changed: marked });
  });
  return joined;
}
