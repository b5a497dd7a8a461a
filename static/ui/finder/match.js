import { html } from "../preact.js";

/** @import { Match } from "./fuzzy.js" */

/**
 * A file's name and then its directory, with the matched letters marked.
 * @param {{match: Match}} props
 */
export function PathMatch({ match: { path, positions } }) {
  const nameStart = path.lastIndexOf("/") + 1;
  const matched = new Set(positions);
  return html`<span class="path-match row grow" title=${path}>
    <span class="truncate">${marked(path, nameStart, path.length, matched)}</span>${" "}
    ${nameStart > 0 && html`<span class="truncate hint">${marked(path, 0, nameStart - 1, matched)}</span>`}
  </span>`;
}

/**
 * @param {string} path
 * @param {number} from
 * @param {number} to
 * @param {Set<number>} matched
 */
function marked(path, from, to, matched) {
  const pieces = [];
  for (let start = from, end = from + 1; end <= to; end++) {
    if (end < to && matched.has(end) === matched.has(start)) continue;
    const piece = path.slice(start, end);
    pieces.push(matched.has(start) ? html`<mark>${piece}</mark>` : piece);
    start = end;
  }
  return pieces;
}
