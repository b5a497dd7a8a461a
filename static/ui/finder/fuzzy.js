// Ranks paths against what has been typed. Each word of the query must occur in a path letter by letter, in order.
// A keystroke visits every path, so all their letters lie in one typed array, and a visit allocates nothing.

/** @typedef {{path: string, positions: number[]}} Match `positions` are those of the matched UTF-16 units, ascending. */
/** @typedef {{letters: Uint16Array, places: Int32Array}} Word `places` is where it lies in the path last looked at. */

const WORD_START = 8;
const RUN = 10;
const GAP = -3;
const IN_NAME = 40;
const WHOLE_NAME = 40;
/** Less than any bonus, so that length only settles ties. */
const PER_LETTER = -0.001;

const DOT = ".".charCodeAt(0);
const SEPARATES = Uint8Array.from({ length: 128 }, (_, code) => Number("/ ._-:(".includes(String.fromCharCode(code))));

export class PathIndex {
  #paths;
  #letters;
  #startsWord;
  /** @type {Int32Array} Where each path starts among the letters, and last where they end. */
  #starts;
  #nameStarts;

  /** @param {string[]} paths */
  constructor(paths) {
    const all = paths.join("");
    this.#paths = paths;
    this.#letters = unitsOf(fold(all));
    this.#startsWord = wordStarts(all);
    this.#starts = new Int32Array(paths.length + 1);
    this.#nameStarts = new Int32Array(paths.length);
    for (const [index, path] of paths.entries()) {
      const start = this.#starts[index];
      this.#startsWord[start] = 1;
      this.#nameStarts[index] = start + path.lastIndexOf("/") + 1;
      this.#starts[index + 1] = start + path.length;
    }
  }

  /**
   * The best matches, best first. An empty query gives the shortest paths.
   * @param {string} query
   * @param {number} limit
   * @returns {Match[]}
   */
  find(query, limit) {
    const words = wordsOf(query);
    /** @type {{index: number, score: number}[]} */
    const best = [];
    let toBeat = -Infinity;
    for (let index = 0; index < this.#paths.length; index++) {
      if (!this.#fits(index, words)) continue;
      const score = this.#score(index, words);
      if (score <= toBeat) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      if (best.length > limit) best.pop();
      if (best.length === limit) toBeat = best[limit - 1].score;
    }
    return best.map(({ index }) => {
      this.#fits(index, words);
      this.#score(index, words);
      const places = [...new Set(words.flatMap((word) => [...word.places]))].sort((a, b) => a - b);
      return { path: this.#paths[index], positions: places.map((place) => place - this.#starts[index]) };
    });
  }

  /**
   * Puts each letter of each word as late in the path as it can go, and tells whether all of them fit.
   * @param {number} index
   * @param {Word[]} words
   */
  #fits(index, words) {
    const all = this.#letters;
    const start = this.#starts[index];
    for (let w = 0; w < words.length; w++) {
      const { letters, places } = words[w];
      let at = this.#starts[index + 1] - 1;
      for (let i = letters.length - 1; i >= 0; i--) {
        const letter = letters[i];
        while (at >= start && all[at] !== letter) at--;
        if (at < start) return false;
        places[i] = at--;
      }
    }
    return true;
  }

  /**
   * @param {number} index of the path that the words were just fitted to
   * @param {Word[]} words
   */
  #score(index, words) {
    const start = this.#starts[index];
    const nameStart = this.#nameStarts[index];
    const end = this.#starts[index + 1];
    let score = (end - start) * PER_LETTER;
    for (let w = 0; w < words.length; w++) {
      const word = words[w];
      this.#placeWell(word, word.places[0] >= nameStart ? nameStart : start);
      score += this.#rate(word.places, nameStart, end);
    }
    return score;
  }

  /**
   * Moves the letters from their latest places to those a person would mean: the word in one piece if it occurs so,
   * otherwise runs and the starts of words.
   * @param {Word} word
   * @param {number} from
   */
  #placeWell({ letters, places }, from) {
    const whole = this.#findWhole(letters, from, places[0]);
    for (let i = 0, next = from; i < letters.length; next = places[i++] + 1) {
      if (whole >= 0) places[i] = whole + i;
      else if (i > 0 && this.#letters[next] === letters[i]) places[i] = next;
      else places[i] = this.#findLetter(letters[i], next, places[i]);
    }
  }

  /**
   * Where the letters occur in one piece, at the start of a word if they can, or -1.
   * @param {Uint16Array} letters
   * @param {number} from
   * @param {number} last the latest place at which they could start
   */
  #findWhole(letters, from, last) {
    const all = this.#letters;
    let first = -1;
    for (let at = from; at <= last; at++) {
      let same = 0;
      while (same < letters.length && all[at + same] === letters[same]) same++;
      if (same < letters.length) continue;
      if (this.#startsWord[at]) return at;
      if (first < 0) first = at;
    }
    return first;
  }

  /**
   * The letter's first place at the start of a word, or else its first place. It is known to be at `last`.
   * @param {number} letter
   * @param {number} from
   * @param {number} last
   */
  #findLetter(letter, from, last) {
    const all = this.#letters;
    let first = last;
    for (let at = from; at <= last; at++) {
      if (all[at] !== letter) continue;
      if (this.#startsWord[at]) return at;
      if (at < first) first = at;
    }
    return first;
  }

  /**
   * @param {Int32Array} places
   * @param {number} nameStart
   * @param {number} pathEnd
   */
  #rate(places, nameStart, pathEnd) {
    const first = places[0];
    const end = places[places.length - 1] + 1;
    let score = this.#startsWord[first] * WORD_START;
    for (let i = 1; i < places.length; i++) {
      score += places[i] === places[i - 1] + 1 ? RUN : GAP + this.#startsWord[places[i]] * WORD_START;
    }
    if (first >= nameStart) score += IN_NAME;
    if (first === nameStart) score += WORD_START;
    const coversName = first <= nameStart && end > nameStart && end - first === places.length;
    if (coversName && end === pathEnd) score += WHOLE_NAME + WORD_START;
    else if (coversName && this.#letters[end] === DOT) score += WHOLE_NAME;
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

/** @param {string} text */
function unitsOf(text) {
  const units = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return units;
}

/**
 * Marks what follows a separator, and a capital that follows a small letter.
 * @param {string} text
 */
function wordStarts(text) {
  const marks = new Uint8Array(text.length);
  for (let at = 1; at < text.length; at++) {
    const before = text.charCodeAt(at - 1);
    const letter = text.charCodeAt(at);
    if (before >= 97 && before <= 122) marks[at] = Number(letter >= 65 && letter <= 90);
    else if (before < 128) marks[at] = SEPARATES[before];
  }
  return marks;
}

/**
 * @param {string} query
 * @returns {Word[]}
 */
function wordsOf(query) {
  const path = fold(query).trim().replaceAll("\\", "/");
  const words = [...new Set(path.replace(/^\.?\//, "").match(/\S+/g))];
  return words.map((word) => ({ letters: unitsOf(word), places: new Int32Array(word.length) }));
}
