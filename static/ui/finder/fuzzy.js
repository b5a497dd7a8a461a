// Ranks paths against what has been typed. Each word of the query must occur in a path letter by letter, in order.
// A keystroke visits every path, so a path costs a few passes over its letters and allocates nothing.

/** @typedef {{path: string, positions: number[]}} Match `positions` are those of the matched UTF-16 units, ascending. */

const WORD_START = 8;
const RUN = 10;
const GAP = -3;
const IN_NAME = 40;
const WHOLE_NAME = 40;
/** Less than any bonus, so that length only settles ties. */
const PER_LETTER = -0.001;

const SEPARATES = Uint8Array.from({ length: 128 }, (_, code) => Number("/ ._-:(".includes(String.fromCharCode(code))));

export class PathIndex {
  #paths;
  #folded;
  #nameStarts;

  /** @param {string[]} paths */
  constructor(paths) {
    this.#paths = paths;
    this.#folded = paths.map(fold);
    this.#nameStarts = Int32Array.from(paths, (path) => path.lastIndexOf("/") + 1);
  }

  /**
   * The best matches, best first. An empty query gives the shortest paths.
   * @param {string} query
   * @param {number} limit
   * @returns {Match[]}
   */
  find(query, limit) {
    const words = wordsOf(query);
    const places = words.map((word) => new Int32Array(word.length));
    /** @type {{index: number, score: number}[]} */
    const best = [];
    let toBeat = -Infinity;
    for (let index = 0; index < this.#paths.length; index++) {
      const score = this.#score(index, words, places, toBeat);
      if (score <= toBeat) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      if (best.length > limit) best.pop();
      if (best.length === limit) toBeat = best[limit - 1].score;
    }
    return best.map(({ index }) => {
      this.#score(index, words, places, -Infinity);
      const positions = [...new Set(places.flatMap((found) => [...found]))].sort((a, b) => a - b);
      return { path: this.#paths[index], positions };
    });
  }

  /**
   * Gives -Infinity unless every word matches, and leaves in `places` where they do.
   * @param {number} index
   * @param {string[]} words
   * @param {Int32Array[]} places
   * @param {number} toBeat a path that cannot score above this is not looked at closely
   */
  #score(index, words, places, toBeat) {
    const path = this.#paths[index];
    const nameStart = this.#nameStarts[index];
    let score = path.length * PER_LETTER;
    let ceiling = score;
    for (let i = 0; i < words.length; i++) {
      if (!placeLast(this.#folded[index], words[i], places[i])) return -Infinity;
      ceiling += rateAtMost(path, nameStart, places[i]);
    }
    if (ceiling <= toBeat) return -Infinity;
    for (let i = 0; i < words.length; i++) {
      placeWell(path, this.#folded[index], words[i], places[i][0] >= nameStart ? nameStart : 0, places[i]);
      score += rate(path, nameStart, places[i]);
    }
    return score;
  }
}

/**
 * Lower case, with every letter left in its place: "İ" alone would grow, and a final "Σ" would differ from others.
 * @param {string} text
 */
function fold(text) {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** @param {string} query */
function wordsOf(query) {
  const path = fold(query).trim().replaceAll("\\", "/");
  return [...new Set(path.replace(/^\.?\//, "").match(/\S+/g))];
}

/**
 * Puts each letter of the word as late as it can go, and tells whether all of them fit.
 * @param {string} folded
 * @param {string} word
 * @param {Int32Array} places
 */
function placeLast(folded, word, places) {
  let at = folded.length - 1;
  for (let i = word.length - 1; i >= 0; i--) {
    const letter = word.charCodeAt(i);
    while (at >= i && folded.charCodeAt(at) !== letter) at--;
    if (at < i) return false;
    places[i] = at--;
  }
  return true;
}

/**
 * Moves the letters from their latest places to those a person would mean: the word in one piece if it occurs so,
 * otherwise runs and the starts of words.
 * @param {string} path
 * @param {string} folded
 * @param {string} word
 * @param {number} from
 * @param {Int32Array} places
 */
function placeWell(path, folded, word, from, places) {
  const whole = findWhole(path, folded, word, from);
  for (let i = 0; i < word.length; i++) {
    const letter = word.charCodeAt(i);
    if (whole >= 0) places[i] = whole + i;
    else if (i === 0) places[i] = findLetter(path, folded, letter, from, places[i]);
    else if (folded.charCodeAt(places[i - 1] + 1) === letter) places[i] = places[i - 1] + 1;
    else places[i] = findLetter(path, folded, letter, places[i - 1] + 1, places[i]);
  }
}

/**
 * Where the word occurs in one piece, at the start of a word if it can, or -1.
 * @param {string} path
 * @param {string} folded
 * @param {string} word
 * @param {number} from
 */
function findWhole(path, folded, word, from) {
  const first = folded.indexOf(word, from);
  for (let at = first; at >= 0; at = folded.indexOf(word, at + 1)) {
    if (startsWord(path, at)) return at;
  }
  return first;
}

/**
 * The letter's first place at the start of a word, or else its first place. It is known to be at `last`.
 * @param {string} path
 * @param {string} folded
 * @param {number} letter
 * @param {number} from
 * @param {number} last
 */
function findLetter(path, folded, letter, from, last) {
  let first = last;
  for (let at = from; at <= last; at++) {
    if (folded.charCodeAt(at) !== letter) continue;
    if (startsWord(path, at)) return at;
    first = Math.min(first, at);
  }
  return first;
}

/**
 * @param {string} path
 * @param {number} at
 */
function startsWord(path, at) {
  if (at === 0) return true;
  const before = path.charCodeAt(at - 1);
  if (before < 97 || before > 122) return before < 128 && SEPARATES[before] === 1;
  const letter = path.charCodeAt(at);
  return letter >= 65 && letter <= 90;
}

/**
 * @param {string} path
 * @param {number} nameStart
 * @param {Int32Array} places
 */
function rate(path, nameStart, places) {
  const first = places[0];
  const end = places[places.length - 1] + 1;
  let score = startsWord(path, first) ? WORD_START : 0;
  for (let i = 1; i < places.length; i++) {
    if (places[i] === places[i - 1] + 1) score += RUN;
    else score += startsWord(path, places[i]) ? GAP + WORD_START : GAP;
  }
  if (first >= nameStart) score += IN_NAME;
  if (first === nameStart) score += WORD_START;
  const coversName = first <= nameStart && end > nameStart && end - first === places.length;
  if (coversName && end === path.length) score += WHOLE_NAME + WORD_START;
  else if (coversName && path[end] === ".") score += WHOLE_NAME;
  return score;
}

/**
 * No placing of the word rates higher than this.
 * @param {string} path
 * @param {number} nameStart
 * @param {Int32Array} latest the places from `placeLast`
 */
function rateAtMost(path, nameStart, latest) {
  const inName = latest[0] >= nameStart ? IN_NAME + WORD_START : 0;
  const dot = path.indexOf(".", nameStart + 1);
  const spansName = latest.length >= (dot < 0 ? path.length : dot) - nameStart;
  return WORD_START + RUN * (latest.length - 1) + inName + (spansName ? WHOLE_NAME + WORD_START : 0);
}
