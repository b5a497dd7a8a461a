// Finds a passage of the extracted text among the runs of a formatted document.
// The two differ in markup and in the numbers of lists, so only letters and digits are compared.

/** A piece of a passage with fewer letters than this may be anywhere by chance. */
const SHORTEST_PIECE = 12;
/** How many letters may lie between two pieces of one passage. */
const WIDEST_GAP = 200;

const NOT_LETTER = /[^\p{L}\p{N}]/gu;
/** @param {string} text */
const lettersOf = (text) => text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ").replace(NOT_LETTER, "");

/** The letters of some nodes in a row, and the way back from them. */
class Letters {
  text = "";
  /** @type {{node: Text, start: number}[]} */
  #runs = [];

  /** @param {Text[]} nodes */
  constructor(nodes) {
    for (const node of nodes) {
      const letters = lettersOf(node.data);
      if (letters) this.#runs.push({ node, start: this.text.length });
      this.text += letters;
    }
  }

  /** @type {(start: number, end: number) => Range} */
  range(start, end) {
    const [from, to] = [this.#characterAt(start), this.#characterAt(end - 1)];
    const range = from.node.ownerDocument.createRange();
    range.setStart(from.node, from.offset);
    range.setEnd(to.node, to.offset + to.length);
    return range;
  }

  /** @param {number} index */
  #characterAt(index) {
    const { node, start } = this.#runs.findLast((run) => run.start <= index) ?? this.#runs[0];
    let [offset, passed] = [0, start];
    for (const character of node.data) {
      passed += lettersOf(character).length;
      if (passed > index) return { node, offset, length: character.length };
      offset += character.length;
    }
    return { node, offset, length: 0 };
  }
}

/**
 * The text of the body first, as in the extracted text, since each page repeats the header and the footer.
 * @param {Document} shown
 */
function textNodes(shown) {
  /** @type {[Text[], Text[]]} */
  const [body, margins] = [[], []];
  const walker = shown.createTreeWalker(shown.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.parentElement?.closest("style, [style*='display: none']")) continue;
    (node.parentElement?.closest("article") ? body : margins).push(node);
  }
  return [...body, ...margins];
}

/**
 * @param {Document} shown
 * @param {{passage?: string, nth: number}[]} marks
 * @returns {Range[]}
 */
export function rangesOf(shown, marks) {
  const letters = new Letters(textNodes(shown));
  return marks.flatMap(({ passage = "", nth }) => {
    const words = passage
      .replace(/\]\([^)\s]*\)|<br>/g, " ")
      .split(/[\s[\]]+/)
      .map(lettersOf)
      .filter(Boolean);
    return piecesOf(letters.text, words, nth).map(([start, end]) => letters.range(start, end));
  });
}

/**
 * The whole passage if it is there, and otherwise the longest runs of its words that are.
 * @param {string} text
 * @param {string[]} words
 * @param {number} nth
 * @returns {[number, number][]}
 */
function piecesOf(text, words, nth) {
  /** @type {[number, number][]} */
  const pieces = [];
  for (let first = 0; first < words.length; first++) {
    const from = pieces.at(-1)?.[1] ?? 0;
    const within = pieces.length > 0 ? text.slice(from, from + WIDEST_GAP + words.join("").length) : text;
    let [piece, next, at] = ["", first, 0];
    for (; next < words.length; next++) {
      const found = within.indexOf(piece + words[next], at);
      if (found < 0) break;
      [piece, at] = [piece + words[next], found];
    }
    // A list's number may be all that is missing from a short line.
    const isRest = next === words.length && (pieces.length > 0 || first <= 1);
    if (!piece || (piece.length < SHORTEST_PIECE && !isRest)) continue;
    for (let passed = 0; passed < nth && pieces.length === 0; passed++) {
      const later = within.indexOf(piece, at + piece.length);
      if (later >= 0) at = later;
    }
    pieces.push([from + at, from + at + piece.length]);
    first = next - 1;
  }
  return pieces;
}
