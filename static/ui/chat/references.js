// Finds what may be a path, with its line, in a model's reply, and links those that are files.
import { loosely } from "../links.js";

/** @import { Links, Place } from "../links.js" */
/** @typedef {{node: ChildNode, place: Place}} Reference */

const LONGEST_PATH = 400;
/** How far from a path, in characters, words about its line are looked for. */
const NEARBY = 40;

const WORD = /[\p{L}\p{M}\p{N}_./:#@+~-]+/gu;
const LOOKS_LIKE_PATH = /\/|\.\p{L}/u;
const POSITION = /(?::(\d+)(?::(\d+)|-\d+)?|#L(\d+)(?:-L?\d+)?|#page=(\d+))$/;
const LINE_AFTER = /^[,:]? \(?(?:at |on |around )?lines? (\d+)/i;
const LINE_BEFORE = /\blines? (\d+)(?:[-–]\d+)? (?:of|in) $/i;

/**
 * Returns a function that stops following the files.
 * @param {HTMLElement} reply drawn Markdown
 * @param {Links} links
 */
export function linkReferences(reply, links) {
  const stops = referencesIn(reply).map(({ node, place }) => linkWhileFile(node, place, links));
  return () => {
    for (const stop of stops) stop();
  };
}

/**
 * Makes a node a link for as long as the path is a file. Returns a function that stops that.
 * @param {ChildNode} node
 * @param {Place} place
 * @param {Links} links
 * @param {string} [title]
 */
export function linkWhileFile(node, place, links, title) {
  const link = Object.assign(document.createElement("a"), links.anchor(place), title && { title });
  return links.watch(place.path, (isFile) => {
    if (isFile === link.contains(node)) return;
    if (isFile) {
      node.replaceWith(link);
      link.append(node);
    } else link.replaceWith(node);
  });
}

/**
 * @param {Element} parent
 * @returns {Reference[]}
 */
function referencesIn(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text) return referencesInText(node);
    if (
      !(node instanceof HTMLElement) ||
      node.matches("a, .code-block, .hint, .cited, :is(code, [data-target]):has(.cited)")
    )
      return [];
    const written = node.localName === "code" ? node.textContent : node.dataset.target;
    if (written === undefined) return referencesIn(node);
    const place = placeOf(written, beside(node, "previousSibling"), beside(node, "nextSibling"));
    return place ? [{ node, place }] : [];
  });
}

/**
 * Splits the text so that each path is a node of its own.
 * @param {Text} text
 */
function referencesInText(text) {
  const before = beside(text, "previousSibling").slice(-NEARBY);
  const whole = before + text.data + beside(text, "nextSibling").slice(0, NEARBY);
  const words = [...text.data.matchAll(WORD)].filter(([word]) => word.length <= LONGEST_PATH);
  return words.reverse().flatMap(({ 0: word, index }) => {
    const written = word.replace(/[.:-]+$/, "");
    if (!LOOKS_LIKE_PATH.test(written)) return [];
    const start = before.length + index;
    const place = placeOf(written, whole.slice(0, start), whole.slice(start + written.length));
    if (!place) return [];
    const node = text.splitText(index);
    node.splitText(written.length);
    return [{ node, place }];
  });
}

/**
 * The text next to a node, looking out of emphasis if need be.
 * @param {Node} node
 * @param {"previousSibling" | "nextSibling"} side
 */
function beside(node, side) {
  return (node[side] ?? node.parentElement?.closest("strong, em")?.[side])?.textContent ?? "";
}

/**
 * @param {string} written such as "a/b.go:12"
 * @param {string} before
 * @param {string} after
 * @returns {Place | null}
 */
function placeOf(written, before, after) {
  if (written.length > LONGEST_PATH || written.includes("://")) return null;
  const position = POSITION.exec(written);
  const path = written.slice(0, position?.index).replace(/^(@|\.\/)/, "");
  const line =
    position?.[1] ?? position?.[3] ?? (LINE_AFTER.exec(after) ?? LINE_BEFORE.exec(before.slice(-NEARBY)))?.[1];
  const [column, page] = [position?.[2], position?.[4]].map((digits) => Number(digits) || undefined);
  return path ? { path: loosely(path), line: Number(line) || undefined, column, page } : null;
}
