// Gets the most out of the engine: finds which way up a picture is, and looks again at what a first reading left.
import { draw, turned } from "./picture.js";

/** @import { Box, Engine, Line, Word } from "./engine.js" */
/** @typedef {{page: OffscreenCanvasRenderingContext2D, lines: Line[]}} Reading */

/** Small type needs enlarging, and past these sizes more pixels only cost time. */
const size = { leastSide: 2000, mostEnlarged: 3, mostPixels: 12e6, mostSide: 16_000, leastLegible: 12 };
/** The confidence above which a word is not read again. */
const sure = 80;
/** The slope of the lines above which the picture is straightened and read again. */
const mostSlope = 0.025;
const quarter = Math.PI / 2;

/**
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {() => Promise<Engine>} getEngine
 * @returns {Promise<object[]>} the Lines of a documentapi.Recognition
 */
export async function recognise(file, getEngine) {
  let legible = true;
  const picture = await draw(file, (width, height) => {
    legible = Math.min(width, height) >= size.leastLegible;
    const side = Math.max(width, height);
    const enlarged = Math.min(Math.max(size.leastSide / side, 1), size.mostEnlarged);
    return Math.min(enlarged, Math.sqrt(size.mostPixels / width / height), size.mostSide / side);
  });
  if (!legible) return [];
  const engine = await getEngine();
  let { page, lines } = upright(engine, picture);
  if (Math.abs(slopeOf(lines)) > mostSlope) {
    page = turned(page, -Math.atan(slopeOf(lines)));
    lines = engine.read(page, "page");
  }
  const slope = slopeOf(lines);
  // Reading by columns drops a table's lone cells, and one threshold loses what lies in a shadow.
  for (const as of /** @type {const} */ (["scattered", "rows"])) {
    erase(page, wordsOf(lines).filter(isSure));
    lines = merged(lines, engine.read(page, as), as === "rows" ? sure : 0);
  }
  return lines.map((line) => levelled(line, slope));
}

/** @param {Line[]} lines */
const wordsOf = (lines) => lines.flatMap((line) => line.words);

/** @param {Word} word */
const isSure = (word) => word.confidence >= sure;

/** @param {Line} line The engine also reads some lines that run down the page. */
const isLevel = ({ baseline }) => Math.abs(baseline.x1 - baseline.x0) >= Math.abs(baseline.y1 - baseline.y0);

/** @param {Word[]} words */
const letters = (words) => words.reduce((sum, { text }) => sum + (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0), 0);

/** @param {Line[]} lines A letter or two can look right any way up. */
const sureLetters = (lines) =>
  letters(wordsOf(lines.filter(isLevel)).filter((word) => isSure(word) && letters([word]) > 2));

/**
 * Tries each way up until most of what is read is sure. The engine's own detection needs a model of 10 MB.
 * @param {Engine} engine
 * @param {OffscreenCanvasRenderingContext2D} picture
 * @returns {Reading}
 */
function upright(engine, picture) {
  let best = { page: picture, lines: engine.read(picture, "page") };
  const sideways = letters(wordsOf(best.lines.filter(isLevel))) * 2 < letters(wordsOf(best.lines));
  for (const quarters of sideways ? [3, 1, 2] : [2, 3, 1]) {
    if (sureLetters(best.lines) * 2 > letters(wordsOf(best.lines))) break;
    const page = turned(picture, quarters * quarter);
    const lines = engine.read(page, "page");
    if (sureLetters(lines) > sureLetters(best.lines)) best = { page, lines };
  }
  return best;
}

/** @param {Line[]} lines */
function slopeOf(lines) {
  const baselines = lines.filter((line) => sureLetters([line]) > 0).map((line) => line.baseline);
  const run = baselines.reduce((sum, { x0, x1 }) => sum + x1 - x0, 0);
  return run ? baselines.reduce((sum, { y0, y1 }) => sum + y1 - y0, 0) / run : 0;
}

/**
 * Paints words over with the colour of the paper around them, which is the commonest along their boxes' edges.
 * @param {OffscreenCanvasRenderingContext2D} page
 * @param {Word[]} words
 */
function erase(page, words) {
  const margin = 2;
  for (const { bbox } of words) {
    const [left, top] = [Math.max(bbox.x0 - margin, 0), Math.max(bbox.y0 - margin, 0)];
    const [width, height] = [bbox.x1 + margin - left, bbox.y1 + margin - top];
    const edge = page.getImageData(left, top, width, 1).data.filter((_, at) => at % 4 === 1);
    const paper = edge.sort()[edge.length >> 1];
    page.fillStyle = `rgb(${paper} ${paper} ${paper})`;
    page.fillRect(left, top, width, height);
  }
}

/** @type {(a: Box, b: Box) => boolean} whether they share a good part of the smaller one */
function overlap(a, b) {
  const area = (/** @type {Box} */ { x0, y0, x1, y1 }) => Math.max(x1 - x0, 0) * Math.max(y1 - y0, 0);
  const [x0, y0, x1, y1] = [Math.max(a.x0, b.x0), Math.max(a.y0, b.y0), Math.min(a.x1, b.x1), Math.min(a.y1, b.y1)];
  return area({ x0, y0, x1, y1 }) * 3 > Math.min(area(a), area(b));
}

/**
 * Adds the words of a later reading that are new. One that was read before is replaced only by a sure one.
 * @param {Line[]} earlier
 * @param {Line[]} later
 * @param {number} least the confidence that a new word needs
 */
function merged(earlier, later, least) {
  const known = wordsOf(earlier);
  const replaced = new Set();
  /** @param {Word} word */
  function isGain(word) {
    const rivals = known.filter(({ bbox }) => overlap(bbox, word.bbox));
    const gain = rivals.length > 0 ? isSure(word) && !rivals.some(isSure) : word.confidence >= least;
    if (!gain || letters([word]) === 0) return false;
    for (const rival of rivals) replaced.add(rival);
    return true;
  }
  const added = later.map((line) => ({ ...line, words: line.words.filter(isGain) }));
  const kept = earlier.map((line) => ({ ...line, words: line.words.filter((word) => !replaced.has(word)) }));
  return [...kept, ...added].filter((line) => line.words.length > 0);
}

/**
 * Takes the remaining slope out of a line's measures, so that a table's row has one baseline.
 * @param {Line} line
 * @param {number} slope
 */
function levelled(line, slope) {
  const { x0, y0, x1, y1 } = line.baseline;
  const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
  return {
    Baseline: y - slope * x,
    Height: line.rowAttributes.rowHeight,
    Words: line.words.map(({ text, confidence, bbox }) => ({
      Text: text,
      Left: bbox.x0 + slope * y,
      Right: bbox.x1 + slope * y,
      Confidence: confidence,
    })),
  };
}
