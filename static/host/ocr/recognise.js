// Gets the most out of the engine: cleans a picture, finds which way up it is, and reads what a first reading left.
import { evenOut, greyOf, turned } from "./grey.js";
import { eraseRules, letterSize, marksOf, runsOutside, skewOf } from "./ink.js";
import { draw } from "./picture.js";

/** @import { Box, Engine, Line, Word } from "./engine.js" */
/** @import { Grey } from "./grey.js" */

/** Small type needs enlarging, and past these sizes more pixels only cost time. */
const size = { leastSide: 2000, mostEnlarged: 3, mostPixels: 12e6, mostSide: 16_000 };
const sure = 80;
/** In radians. Turning blurs a little, so less than this is left. */
const leastSkew = 0.003;
/** A photo's texture has thousands. */
const mostLeftovers = 300;
const mostRules = 5000;

/**
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {() => Promise<Engine>} getEngine
 * @returns {Promise<object>} a documentapi.Recognition
 */
export async function recognise(file, getEngine) {
  let picture = greyOf(await draw(file, scaleFor));
  evenOut(picture);
  const marks = marksOf(picture);
  const letter = letterSize(marks);
  if (letter === 0) return {};
  const skew = skewOf(marks, letter);
  if (Math.abs(skew) > leastSkew) picture = turned(picture, -skew);
  const rules = eraseRules(picture, letter);

  const engine = await getEngine();
  const { page, lines, quarters } = upright(engine, picture);
  if (sureLetters(lines) === 0) return { Lines: engine.read(picture, "scattered").map(plain) };
  // The engine's search for columns drops a table's lone cells, and any digit that stands by itself.
  const read = wordsOf(lines).map((word) => word.bbox);
  const leftovers = runsOutside(marksOf(page), letter, read).sort((a, b) => a.y0 - b.y0);
  lines.push(...leftovers.slice(0, mostLeftovers).flatMap((run) => engine.read(page, "line", run)));
  return {
    Lines: lines.map(plain),
    Rules: rules.slice(0, mostRules).map((rule) => turnedBox(rule, picture, quarters)),
  };
}

/** @type {(box: Box, picture: {width: number, height: number}, quarters: number) => object} */
function turnedBox({ x0, y0, x1, y1 }, { width, height }, quarters) {
  if (quarters === 0) return { Left: x0, Top: y0, Right: x1, Bottom: y1 };
  return turnedBox(
    { x0: height - y1, y0: x0, x1: height - y0, y1: x1 },
    { width: height, height: width },
    quarters - 1,
  );
}

/** @type {(width: number, height: number) => number} */
function scaleFor(width, height) {
  const side = Math.max(width, height);
  const enlarged = Math.min(Math.max(size.leastSide / side, 1), size.mostEnlarged);
  return Math.min(enlarged, Math.sqrt(size.mostPixels / width / height), size.mostSide / side);
}

/** @param {Line[]} lines */
const wordsOf = (lines) => lines.flatMap((line) => line.words);

/** @param {Line} line The engine also reads some lines that run down the page. */
const isLevel = ({ baseline }) => Math.abs(baseline.x1 - baseline.x0) >= Math.abs(baseline.y1 - baseline.y0);

/** @param {Word[]} words */
const letters = (words) => words.reduce((sum, { text }) => sum + (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0), 0);

/** @param {Word} word A letter or two can look right any way up, unless the script has no case and no digits. */
const isTelling = (word) => word.confidence >= sure && (letters([word]) > 2 || /\p{Lo}/u.test(word.text));

/** @param {Line[]} lines */
const sureLetters = (lines) => letters(wordsOf(lines.filter(isLevel)).filter(isTelling));

/**
 * Tries each way up until most of what is read is sure. The engine's own detection needs a model of 10 MB.
 * @param {Engine} engine
 * @param {Grey} picture
 */
function upright(engine, picture) {
  let best = { page: picture, lines: engine.read(picture, "page"), quarters: 0 };
  const sideways = letters(wordsOf(best.lines.filter(isLevel))) * 2 < letters(wordsOf(best.lines));
  for (const quarters of sideways ? [3, 1, 2] : [2, 3, 1]) {
    if (sureLetters(best.lines) * 2 > letters(wordsOf(best.lines))) break;
    const page = turned(picture, (quarters * Math.PI) / 2);
    const lines = engine.read(page, "page");
    if (sureLetters(lines) > sureLetters(best.lines)) best = { page, lines, quarters };
  }
  return best;
}

/** @param {Line} line */
function plain(line) {
  const { baseline, rowAttributes, words } = line;
  return {
    Baseline: (baseline.y0 + baseline.y1) / 2,
    Height: rowAttributes.rowHeight,
    Sideways: !isLevel(line),
    Words: words.map(({ text, confidence, bbox }) => ({
      Text: text,
      Left: bbox.x0,
      Right: bbox.x1,
      Confidence: confidence,
    })),
  };
}
