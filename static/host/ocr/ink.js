// What the marks on an evenly lit page show before any is read: the size of its type, its skew, and its ruled lines.

/** @import { Box } from "./engine.js" */
/** @import { Grey } from "./grey.js" */

const inkBelow = 170;
const leastLetter = 8;
/** Too few marks may line up by chance. */
const leastForSkew = 30;
const skew = { most: 0.35, step: 0.002 };
/** In letters' heights: a ruled line is longer and thinner than the stroke of any letter. */
const rule = { leastLength: 4, mostThickness: 0.4, leastThin: 0.85 };

/** @param {Box} box */
const longerSide = ({ x0, y0, x1, y1 }) => Math.max(x1 - x0, y1 - y0);

/**
 * Gives the bounds of each connected patch of ink.
 * @param {Grey} grey
 */
export function marksOf({ pixels, width }) {
  const ink = new Uint8Array(pixels.length);
  for (let i = 0; i < ink.length; i++) if (pixels[i] < inkBelow) ink[i] = 1;
  /** @type {Box[]} */
  const marks = [];
  for (let seed = ink.indexOf(1); seed >= 0; seed = ink.indexOf(1, seed)) {
    const mark = { x0: width, y0: Math.floor(seed / width), x1: 0, y1: 0 };
    for (const waiting = [seed]; waiting.length > 0; ) {
      let from = /** @type {number} */ (waiting.pop());
      if (!ink[from]) continue;
      const row = from - (from % width);
      let to = from;
      while (from > row && ink[from - 1]) from--;
      while (to < row + width && ink[to]) to++;
      ink.fill(0, from, to);
      for (let i = from; i < to; i++) {
        if (row > 0 && ink[i - width] && (i === from || !ink[i - width - 1])) waiting.push(i - width);
        if (ink[i + width] && (i === from || !ink[i + width - 1])) waiting.push(i + width);
      }
      mark.x0 = Math.min(mark.x0, from - row);
      mark.x1 = Math.max(mark.x1, to - row);
      mark.y1 = Math.max(mark.y1, row / width + 1);
    }
    marks.push(mark);
  }
  return marks;
}

/**
 * Gives the usual height of a letter, whichever way up the page is, or 0 if no mark could be one.
 * @param {Box[]} marks
 */
export function letterSize(marks) {
  const isStout = (/** @type {Box} */ mark) => 3 * Math.min(mark.x1 - mark.x0, mark.y1 - mark.y0) >= longerSide(mark);
  const sizes = Uint32Array.from(marks.filter(isStout), longerSide)
    .filter((size) => size >= leastLetter)
    .sort();
  // Specks may outnumber the letters and one frame may outweigh them, so a mark counts by its size up to a limit.
  const weight = (/** @type {number} */ size) => Math.min(size, 4 * leastLetter) ** 2;
  let half = sizes.reduce((sum, size) => sum + weight(size), 0) / 2;
  for (const size of sizes) {
    half -= weight(size);
    if (half <= 0) return size;
  }
  return 0;
}

/**
 * Gives the clockwise angle at which the letters fall into the sharpest rows and columns.
 * @param {Box[]} marks
 * @param {number} letter from letterSize
 */
export function skewOf(marks, letter) {
  const letters = marks
    .filter((mark) => letter / 2 < longerSide(mark) && longerSide(mark) < letter * 2)
    .slice(0, 20_000);
  if (letters.length < leastForSkew) return 0;
  const bin = letter / 3;
  const far = Math.ceil(letters.reduce((most, { x1, y1 }) => Math.max(most, x1 + y1), 0) / bin) + 1;
  let best = { angle: 0, sharpness: 0 };
  for (let angle = -skew.most; angle <= skew.most; angle += skew.step) {
    const [sin, cos] = [Math.sin(angle) / bin / 2, Math.cos(angle) / bin / 2];
    const counts = new Float32Array(4 * far + 1);
    // Sharing a letter between two bins keeps the sharpness from jumping as a row crosses their border.
    const count = (/** @type {number} */ at) => {
      counts[Math.floor(at)] += 1 - (at % 1);
      counts[Math.floor(at) + 1] += at % 1;
    };
    for (const { x0, y0, x1, y1 } of letters) {
      count(far + (y0 + y1) * cos - (x0 + x1) * sin);
      count(3 * far + (x0 + x1) * cos + (y0 + y1) * sin);
    }
    const sharpness = counts.reduce((sum, inBin) => sum + inBin * inBin, 0);
    if (sharpness > best.sharpness) best = { angle, sharpness };
  }
  return best.angle;
}

/**
 * Paints out level and upright lines, in place, and gives them. The engine reads a table's rule as a 1 before the figure beside it.
 * @param {Grey} grey
 * @param {number} letter from letterSize
 */
export function eraseRules({ pixels, width, height }, letter) {
  const before = new Uint8ClampedArray(pixels.length);
  /** @type {Box[]} */
  const rules = [];
  const thickest = Math.ceil(letter * rule.mostThickness);
  // A thin line is fainter than a letter, and more so once it has been turned.
  const isInk = (/** @type {number} */ at) => before[at] < (inkBelow + 255) / 2;
  for (const [lines, length, along, across] of [
    [height, width, 1, width],
    [width, height, width, 1],
  ]) {
    // Where two lines cross, the second is thin only once the first is gone.
    before.set(pixels);
    for (let line = 0; line < lines; line++) {
      for (let end = 0, run = 0; end <= length; end++) {
        const at = line * across + end * along;
        // What is left of the skew moves a line sideways by a pixel now and then.
        if (end < length && (isInk(at) || (run > 0 && (isInk(at - across) || isInk(at + across))))) {
          run++;
          continue;
        }
        if (run >= letter * rule.leastLength) eraseIfThin(at - run * along, at, along, across);
        run = 0;
      }
    }
  }
  return rules;

  /** @type {(from: number, to: number, along: number, across: number) => void} leaves the letters that touch a line */
  function eraseIfThin(from, to, along, across) {
    const thin = [];
    for (let at = from; at < to; at += along) {
      let above = 1;
      let below = 1;
      while (above <= thickest && isInk(at - above * across)) above++;
      while (below <= thickest && isInk(at + below * across)) below++;
      if (above + below - 1 <= thickest) thin.push([at - above * across, at + below * across]);
    }
    // The letters of a blurred word run together too, but their stems are thick.
    if (thin.length * along < (to - from) * rule.leastThin) return;
    for (const [first, last] of thin) for (let at = first; at <= last; at += across) pixels[at] = 255;
    const end = to - along;
    rules.push({ x0: from % width, y0: Math.floor(from / width), x1: end % width, y1: Math.floor(end / width) });
  }
}

/**
 * Gives the bounds of the runs of letter-sized marks that lie in none of the given boxes.
 * @param {Box[]} marks of an upright page
 * @param {number} letter from letterSize
 * @param {Box[]} covered
 */
export function runsOutside(marks, letter, covered) {
  // The engine's box may leave out a word's first or last letter.
  const slack = letter * 0.75;
  const isCovered = (/** @type {Box} */ { x0, y0, x1, y1 }) =>
    covered.some(
      (box) => box.x0 - slack < x1 && x0 < box.x1 + slack && box.y0 < (y0 + y1) / 2 && (y0 + y1) / 2 < box.y1,
    );
  const left = marks.filter(
    (mark) => longerSide(mark) > letter / 10 && longerSide(mark) < letter * 4 && !isCovered(mark),
  );
  /** @type {Box[]} */
  const ended = [];
  /** @type {Box[]} */
  let open = [];
  for (const mark of left.sort((a, b) => a.x0 - b.x0)) {
    ended.push(...open.filter((run) => mark.x0 - run.x1 >= letter));
    open = open.filter((run) => mark.x0 - run.x1 < letter);
    const run = open.find(({ y0, y1 }) => mark.y0 < y1 && y0 < mark.y1);
    if (!run) open.push({ ...mark });
    else [run.y0, run.x1, run.y1] = [Math.min(run.y0, mark.y0), Math.max(run.x1, mark.x1), Math.max(run.y1, mark.y1)];
  }
  return [...ended, ...open].filter(({ y0, y1 }) => letter * 0.6 < y1 - y0 && y1 - y0 < letter * 4);
}
