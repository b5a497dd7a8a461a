// Finds the small edits that turn one text into another.

/** @typedef {{from: number, to: number}} Span lines from `from` up to `to`, counted from 0 */

/**
 * @typedef {object} Edit Puts `text` in place of the characters from `start` up to `end` of the old text.
 * @property {number} start
 * @property {number} end
 * @property {string} text
 * @property {Span} lines where the change is in the new text
 */

/** Past this a stretch is replaced whole, which bounds the time on any input. */
const MAX_DEPTH = 24;

/**
 * @param {string} before
 * @param {string} after
 * @returns {Edit[]} in order, and not overlapping
 */
export function editsBetween(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const offsets = [0];
  for (const line of old) offsets.push(offsets[offsets.length - 1] + line.length);
  const hunks = differing(old, fresh, { from: 0, to: old.length }, { from: 0, to: fresh.length }, MAX_DEPTH);
  return hunks.map(([gone, lines]) => {
    const start = offsets[gone.from];
    const end = offsets[gone.to];
    const text = fresh.slice(lines.from, lines.to).join("");
    const [head, tail] = sharedEnds(before.slice(start, end), text);
    return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail), lines };
  });
}

/**
 * @param {string[]} old
 * @param {string[]} fresh
 * @param {Span} a of `old`
 * @param {Span} b of `fresh`
 * @param {number} depth
 * @returns {[Span, Span][]}
 */
function differing(old, fresh, { ...a }, { ...b }, depth) {
  const bothLeft = () => a.from < a.to && b.from < b.to;
  for (; bothLeft() && old[a.from] === fresh[b.from]; a.from++) b.from++;
  for (; bothLeft() && old[a.to - 1] === fresh[b.to - 1]; a.to--) b.to--;
  if (a.from === a.to && b.from === b.to) return [];
  const anchor = depth > 0 && middleAnchor(uniqueLines(old, a), uniqueLines(fresh, b));
  if (!anchor) return [[a, b]];
  const [i, j] = anchor;
  return [
    ...differing(old, fresh, { from: a.from, to: i }, { from: b.from, to: j }, depth - 1),
    ...differing(old, fresh, { from: i + 1, to: a.to }, { from: j + 1, to: b.to }, depth - 1),
  ];
}

/**
 * @param {string[]} lines
 * @param {Span} span
 * @returns {Map<string, number>} where each line is, or -1 if it is there twice
 */
function uniqueLines(lines, { from, to }) {
  const places = new Map();
  for (let i = from; i < to; i++) places.set(lines[i], places.has(lines[i]) ? -1 : i);
  return places;
}

/**
 * @param {Map<string, number>} old
 * @param {Map<string, number>} fresh
 * @returns {number[] | undefined} the two places of a line that each side has once
 */
function middleAnchor(old, fresh) {
  const anchors = [...old].map(([line, i]) => [i, fresh.get(line) ?? -1]).filter(([i, j]) => i >= 0 && j >= 0);
  return anchors[anchors.length >> 1];
}

/**
 * How much two texts share at the start and at the end, never half a surrogate pair.
 * @param {string} a
 * @param {string} b
 */
function sharedEnds(a, b) {
  const shortest = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && a[head] === b[head]) head++;
  if (/[\ud800-\udbff]/.test(a.charAt(head - 1))) head--;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  if (/[\udc00-\udfff]/.test(a.charAt(a.length - tail))) tail--;
  return [head, tail];
}
