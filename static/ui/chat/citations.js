// Draws what the core found in a reply: links to documents, and a verdict beside each quote.
// The core names a citation by its Markdown. Tokens put around that survive the drawing, and tell where it ended up.
import { Icon } from "../icons.js";
import { loadStyles } from "../lazy.js";
import { html, render } from "../preact.js";
import { linkWhileFile } from "./references.js";

/** @import { Citation } from "../../protocol.js" */
/** @import { IconName } from "../icons.js" */
/** @import { Links } from "../links.js" */

await loadStyles("citations.css");

/** A reply cannot forge a token. */
const KEY = crypto.getRandomValues(new Uint32Array(1))[0];
const TOKEN = new RegExp(`[q⸢]${KEY}x(\\d+)[q⸢]`);

/**
 * Markdown's emphasis depends on whether it touches a letter or punctuation, so a token passes for the same as its neighbour.
 * @param {number} index
 * @param {string} neighbour
 */
function token(index, neighbour) {
  const edge = /[\p{P}\p{S}]/u.test(neighbour) ? "⸢" : "q";
  return `${edge}${KEY}x${index}${edge}`;
}

/** @type {Record<string, IconName>} */
const ICONS = { found: "check", elsewhere: "info", unchecked: "info" };
const CLOSING_MARK = /^\s?["'”’“‘»«›‹」』＂][.,;]?/;

/**
 * @param {string} text the reply
 * @param {Citation[]} citations in order
 */
export function withTokens(text, citations) {
  let [marked, done] = ["", 0];
  for (const [index, { text: cited, nth = 0 }] of citations.entries()) {
    let at = text.indexOf(cited);
    for (let passed = 0; passed < nth && at >= 0; passed++) at = text.indexOf(cited, at + 1);
    if (at < done) continue;
    marked += text.slice(done, at) + token(index, cited[0]) + cited + token(index, cited.slice(-1));
    done = at + cited.length;
  }
  return marked + text.slice(done);
}

/**
 * Returns a function that stops following the files.
 * @param {HTMLElement} reply drawn from the text with its tokens
 * @param {Citation[]} citations
 * @param {Links | null} links
 */
export function drawCitations(reply, citations, links) {
  const ends = takeTokens(reply);
  const stops = citations.flatMap(({ text, nth, verdict, note, path, ...place }, index) => {
    const cited = wrap(ends.get(index) ?? []);
    if (verdict) addVerdict(reply, cited, { text, verdict, note });
    if (!cited || !links || !path || verdict === "missing" || verdict === "unchecked") return [];
    const words = document.createElement("span");
    words.append(...cited.childNodes);
    cited.append(words);
    const label = cited.parentElement?.closest("[data-target], code");
    const node = !verdict && label?.textContent === cited.textContent ? label : words;
    if (cited.closest("a")) return [];
    node.classList.add("cited");
    return [linkWhileFile(node, { path, ...place }, links, note)];
  });
  return () => {
    for (const stop of stops) stop();
  };
}

/**
 * Replaces each token by an empty node.
 * @param {HTMLElement} reply
 */
function takeTokens(reply) {
  /** @type {Map<number, Text[]>} */
  const ends = new Map();
  const walker = document.createTreeWalker(reply, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const found = TOKEN.exec(node.data);
    if (!found) continue;
    const end = node.splitText(found.index);
    end.splitText(found[0].length);
    end.data = "";
    ends.set(Number(found[1]), [...(ends.get(Number(found[1])) ?? []), end]);
  }
  return ends;
}

/** @param {Text[]} ends */
function wrap([start, end]) {
  const blockOf = (/** @type {Text} */ node) =>
    node.parentElement?.closest("p, li, td, th, h1, h2, h3, h4, h5, h6, pre");
  if (!end || blockOf(start) !== blockOf(end)) return null;
  const range = new Range();
  range.setStartAfter(start);
  range.setEndBefore(end);
  const cited = Object.assign(document.createElement("span"), { className: "cited" });
  cited.append(range.extractContents());
  range.insertNode(cited);
  return cited;
}

/**
 * A verdict whose quote cannot be told in the drawing goes below the reply, and is never dropped.
 * @param {HTMLElement} reply
 * @param {HTMLElement | null} quote
 * @param {{text: string, verdict: string, note?: string}} citation
 */
function addVerdict(reply, quote, { text, verdict, note }) {
  const badge = Object.assign(document.createElement("span"), { className: `cited verdict ${verdict}` });
  const icon = html`<${Icon} name=${ICONS[verdict] ?? "alert"} />`;
  render(html`${icon}<span class=${verdict === "found" ? "visually-hidden" : undefined}>${note}</span>`, badge);
  if (verdict === "found") badge.title = note ?? "";
  if (!quote) return reply.appendChild(document.createElement("p")).append(`“${text}”`, badge);
  quote.classList.add("quote", verdict);
  let after = quote.nextSibling;
  while (after instanceof Text && !after.data) after = after.nextSibling;
  const closing = after instanceof Text && CLOSING_MARK.exec(after.data);
  // A tick stays on the line of the closing mark.
  const end = Object.assign(document.createElement("span"), { className: verdict === "found" ? "quote-end" : "" });
  end.append(closing ? closing[0] : "\u2060", badge);
  if (after instanceof Text && closing) after.deleteData(0, closing[0].length);
  quote.after(end);
}
