// How a file is named in a message: @path, or @"a path with spaces".
import { statAll } from "../links.js";

/** @import { Client } from "../../alcove.js" */
/** @typedef {{index: number, quoted?: string, readings: string[]}} Mention with the paths that it could mean, longest first */

const LONGEST_PATH = 1000;
/** An @ counts only where a word starts, so an e-mail address has none. */
const START = /(?<=^|[\s([])@/g;
const BEING_TYPED = /(?<=^|[\s([])@(?:"([^"\n]*)|([^\s"]*))$/;
const QUOTED = /^"(?:[^"\\\n]|\\["\\])+"/;
const CLOSING_PUNCTUATION = /(?:['’]s)?[.,;:!?)\]]*$/;
const CODE_BLOCK = /```.*?(?:```|$)/gs;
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
 * @param {string} text
 * @returns {Mention[]}
 */
export function mentionsIn(text) {
  return [...text.matchAll(START)].map(({ index }) => {
    const rest = text.slice(index + 1, index + LONGEST_PATH);
    const quoted = QUOTED.exec(rest)?.[0];
    return { index, quoted, readings: quoted ? [quoted.slice(1, -1).replace(/\\(.)/g, "$1")] : readingsOf(rest) };
  });
}

/** @param {string} rest the text after an @ */
function readingsOf(rest) {
  const [word] = rest.split(/\s/, 1);
  const paths = [SPACED_NAME.exec(rest)?.[0] ?? "", word, word.replace(CLOSING_PUNCTUATION, "")];
  return paths.filter((path) => /[^./]/.test(path));
}

/**
 * The files and directories that a message mentions, and the mentions outside its blocks of code that name none.
 * @param {Client} client
 * @param {string} text
 */
export async function resolveMentions(client, text) {
  const mentions = mentionsIn(text);
  const candidates = [...new Set(mentions.flatMap(({ readings }) => readings))];
  const found = await statAll(client, candidates);
  const real = new Map(
    found.flatMap(({ path, kind }, index) =>
      kind === "file" || kind === "directory" ? [[candidates[index], path]] : [],
    ),
  );
  const pathOf = (/** @type {Mention} */ { readings }) => readings.map((path) => real.get(path)).find(Boolean);
  return {
    paths: mentions.flatMap((mention) => pathOf(mention) ?? []),
    unknown: mentionsIn(text.replace(CODE_BLOCK, "\n")).filter((mention) => !pathOf(mention)),
  };
}

/** @type {(client: Client, text: string) => Promise<string[]>} */
export const mentionedPaths = async (client, text) => (await resolveMentions(client, text)).paths;

/** @type {(text: string, typed: string, path: string) => string} Has each mention of `typed` name `path` instead. */
export const correctMention = (text, typed, path) =>
  mentionsIn(text)
    .filter(({ readings }) => readings.includes(typed))
    .reduceRight(
      (whole, { index, quoted }) =>
        whole.slice(0, index) + mentionOf(path) + whole.slice(index + 1 + (quoted ?? typed).length),
      text,
    );
