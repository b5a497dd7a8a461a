// One file's change, line by line.
import { CellChanges } from "./diff-cells.js";
import { compareWords } from "./diff-words.js";
import { formatCount } from "./format.js";
import { FileLink, lineLink, useLinksTo } from "./links.js";
import { html, useMemo, useState } from "./preact.js";

/** @import { Diff } from "../protocol.js" */
/** @import { Piece } from "./diff-words.js" */
/** @typedef {{kind: string, before?: number, after?: number, sign?: string, text: string, pieces?: Piece[]}} Line */

/** More lines than this wait for a click, so that a huge change does not stall the page. */
const LINES_AT_ONCE = 1000;

/** Characters that hide or reorder text, and so would make a diff look other than it is. */
const INVISIBLE = /(?!\t)[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069]/gu;

/** @type {Record<string, string>} */
const statusNames = { added: "New file", deleted: "Deleted", changed: "" };

/** @param {{diffs: Diff[]}} props */
export function DiffStat({ diffs }) {
  const added = diffs.reduce((sum, diff) => sum + (diff.added ?? 0), 0);
  const removed = diffs.reduce((sum, diff) => sum + (diff.removed ?? 0), 0);
  return html`<span class="diff-stat">
    ${added > 0 && html`<span class="added">+${added}</span>`}${removed > 0 && html`<span class="removed">−${removed}</span>`}
  </span>`;
}

/**
 * The line at which a change starts.
 * @param {Diff} diff
 */
export function firstChangedLine({ unified = "" }) {
  const [, start, context = ""] = /^@@ \S+ \+(\d+)[^\n]*\n((?: [^\n]*\n)*)/.exec(unified) ?? [];
  return Number(start) + context.split("\n").length - 1 || undefined;
}

/**
 * A diff's note, without the words that only repeat its `from`.
 * @param {Diff} diff
 */
export function ownNote({ note = "", from, copied }) {
  return from ? note.replace(`${copied ? "Copied" : "Moved"} from ${from}.`, "").trim() : note;
}

/**
 * `side` says which line numbers are the file's own: those before the change, if that is not made yet or undone.
 * @param {{diff: Diff, side?: "before" | "after"}} props
 */
export function DiffView({ diff, side = "after" }) {
  const links = useLinksTo(diff.path);
  const lines = useMemo(() => parse(diff.unified ?? ""), [diff.unified]);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  /** @param {Line} line */
  const linked = (line) => ({ ...line, [side]: lineLink(links, diff.path, line[side]) });
  const rows = useMemo(() => withChangedWords(lines.slice(0, limit).map(linked)).map(row), [lines, limit, links, side]);
  const highest = lines.reduce((most, line) => Math.max(most, line.before ?? 0, line.after ?? 0), 0);
  const hidden = lines.length - limit;
  return html`<figure class="diff" style=${{ "--number-width": `${String(highest).length + 2}ch` }}>
    <figcaption class="row">
      <code class="grow">${diff.from && `${reveal(diff.from)} → `}<${FileLink} path=${diff.path} line=${firstChangedLine(diff)}>${reveal(diff.path)}<//></code>
      <span class="hint">${diff.from ? (diff.copied ? "Copied" : "Moved") : statusNames[diff.status]}</span><${DiffStat} diffs=${[diff]} />
    </figcaption>
    ${diff.cells ? html`<${CellChanges} cells=${diff.cells} reveal=${reveal} />` : rows}
    ${
      hidden > 0 &&
      html`<button type="button" class="button small" onClick=${() => setLimit(limit * 2)}>
        Show more (${formatCount(hidden, "line")} hidden)
      </button>`
    }
    ${ownNote(diff) && html`<p class="hint">${ownNote(diff)}</p>`}
  </figure>`;
}

/**
 * Gives pieces to the lines that were removed and to those that were added in their place.
 * @param {Line[]} lines
 */
function withChangedWords(lines) {
  const kinds = lines.map((line) => line.sign ?? " ").join("");
  for (const { index, 0: both, 1: removed } of kinds.matchAll(/(−+)\+*/g)) {
    const passage = lines.slice(index, index + both.length);
    const texts = passage.map((line) => line.text);
    const compared = compareWords(texts.slice(0, removed.length), texts.slice(removed.length));
    for (const [i, line] of passage.entries()) line.pieces = compared?.[i];
  }
  return lines;
}

/** @param {Line} line */
function row({ kind, before, after, sign, text, pieces = [{ text, changed: false }] }) {
  const words = pieces.map((piece) => (piece.changed ? html`<mark>${reveal(piece.text)}</mark>` : reveal(piece.text)));
  return html`<div class="diff-line ${kind}">
    <span>${before}</span><span>${after}</span><span>${sign}</span><span>${words}</span>
  </div>`;
}

/** @param {string} text */
export function reveal(text) {
  return text.replace(INVISIBLE, (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`);
}

/**
 * @param {string} unified
 * @returns {Line[]}
 */
function parse(unified) {
  let before = 0;
  let after = 0;
  return unified
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "added", after: after++, sign: "+", text };
      if (line[0] === "-") return { kind: "removed", before: before++, sign: "−", text };
      if (line[0] === " ") return { kind: "same", before: before++, after: after++, text };
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
      return { kind: "meta", text: line };
    });
}
