// Tells a slip in a mention from an @ that means no file, and finds the path that was probably meant.
import { ancestorsOf, nameOf } from "../files/paths.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Mention } from "./mentions.js" */
/** @typedef {{typed: string, meant?: string}} Slip */

const LOOKS_LIKE_PATH = /[/\\]|\.\p{L}\w*$/u;
/** Shorter words are too near to too many names. */
const SHORTEST_GUESSED = 4;
/** Each costs a pass over the project's paths. */
const MOST_CHECKED = 20;

/**
 * A mention that names no file is a slip if it is written like a path, or is nearly the name of a file or directory.
 * @param {Client} client
 * @param {Mention[]} unknown
 * @returns {Promise<Slip[]>}
 */
export async function slipsAmong(client, unknown) {
  const files = (await client.call("files.paths").catch(() => null))?.paths ?? [];
  const paths = [...new Set(files.flatMap(ancestorsOf)), ...files];
  const slips = unknown.slice(0, MOST_CHECKED).flatMap(({ readings, quoted }) => {
    const guesses = readings.toReversed().map((typed) => ({ typed, meant: nearest(paths, typed) }));
    const plain = guesses.find(({ typed }) => quoted || (!typed.includes(" ") && LOOKS_LIKE_PATH.test(typed)));
    return (
      guesses.findLast(({ typed, meant }) => meant && typed.includes(" ")) ??
      guesses.find(({ meant }) => meant) ??
      plain ??
      []
    );
  });
  return [...new Map(slips.map((slip) => [slip.typed, slip])).values()];
}

/**
 * The path that is fewest keys away, as a whole, by its name, or by its name without the extension.
 * @param {string[]} paths
 * @param {string} typed
 */
function nearest(paths, typed) {
  const wanted = typed.toLowerCase().normalize();
  const name = nameOf(wanted);
  let best;
  let least = (name.length < SHORTEST_GUESSED ? 0 : name.length < 2 * SHORTEST_GUESSED ? 1 : 2) + 1;
  for (const path of paths) {
    const whole = path.toLowerCase().normalize();
    const own = nameOf(whole);
    // Of two that are as near, the one in the directory that was typed wins.
    const byName = Math.min(distance(name, own, least), distance(name, own.replace(/\.\w+$/, ""), least)) + 0.5;
    const keys = Math.min(distance(wanted, whole, least), byName);
    if (keys < least) [best, least] = [path, keys];
  }
  return best;
}

/**
 * How many letters must be added, dropped, replaced or swapped to make one text of the other, if fewer than `limit`.
 * @type {(a: string, b: string, limit: number) => number}
 */
function distance(a, b, limit) {
  if (Math.abs(a.length - b.length) >= limit) return limit;
  let older = /** @type {number[]} */ ([]);
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? older[j - 2] + 1 : limit;
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]), swapped);
    }
    if (Math.min(...row) >= limit) return limit;
    [older, above] = [above, row];
  }
  return above[b.length];
}
