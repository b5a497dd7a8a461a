// How a file is named in a message: @path, or @"a path with spaces".
import { statAll } from "../links.js";

/** @import { Client } from "../../alcove.js" */

const LONGEST_PATH = 1000;
/** An @ counts only where a word starts, so an e-mail address has none. */
const START = /(?<=^|[\s([])@/g;
const BEING_TYPED = /(?<=^|[\s([])@(?:"([^"\n]*)|([^\s"]*))$/;
const QUOTED = /^"(?:[^"\\\n]|\\["\\])+"/;
const CLOSING_PUNCTUATION = /(?:['’]s)?[.,;:!?)\]]*$/;
/** A name with spaces, typed without quotes, is known by its extension. */
const SPACED_NAME = /^(?:[^\s@]+ ){1,6}?[^\s@]*\.\w+/;

/**
 * The mention that ends at the caret, if one does.
 * @param {string} text
 * @param {number} caret
 */
export function mentionAt(text, caret) {
  const match = BEING_TYPED.exec(text.slice(Math.max(0, caret - LONGEST_PATH), caret));
  return match && { start: caret - match[0].length, query: match[1] ?? match[2] };
}

/** @param {string} path */
export function mentionOf(path) {
  const plain = !/[\s"]/.test(path) && path.replace(CLOSING_PUNCTUATION, "") === path;
  return plain ? `@${path}` : `@"${path.replace(/["\\]/g, "\\$&")}"`;
}

/**
 * The files and directories that a message mentions.
 * @param {Client} client
 * @param {string} text
 */
export async function mentionedPaths(client, text) {
  const mentions = [...text.matchAll(START)].map(({ index }) => readings(text.slice(index + 1, index + LONGEST_PATH)));
  const candidates = [...new Set(mentions.flat())];
  const found = await statAll(client, candidates);
  const real = new Map(
    found.flatMap(({ path, kind }, index) =>
      kind === "file" || kind === "directory" ? [[candidates[index], path]] : [],
    ),
  );
  return mentions.flatMap((paths) => paths.map((path) => real.get(path)).find(Boolean) ?? []);
}

/**
 * The paths that the text after an @ could mean, longest first.
 * @param {string} rest
 */
function readings(rest) {
  const quoted = QUOTED.exec(rest)?.[0];
  if (quoted) return [quoted.slice(1, -1).replace(/\\(.)/g, "$1")];
  const [word] = rest.split(/\s/, 1);
  const paths = [SPACED_NAME.exec(rest)?.[0] ?? "", word, word.replace(CLOSING_PUNCTUATION, "")];
  return paths.filter((path) => /[^./]/.test(path));
}
