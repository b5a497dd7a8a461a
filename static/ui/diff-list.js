// The changes of one call. Many new files, as from a mail merge, are one list below those whose lines are shown.
import { DiffView, ownNote, reveal } from "./diff.js";
import { formatCount } from "./format.js";
import { html } from "./preact.js";

/** @import { Diff } from "../protocol.js" */

const FEWEST_LISTED = 3;

/** @param {Diff} diff */
const isOnlyNamed = ({ status, unified }) => status === "added" && !unified;

/** @param {Diff} diff */
function nameLine(diff) {
  const name = diff.from ? `${diff.from} → ${diff.path}` : diff.path;
  return html`<li><code>${reveal(name)}</code> <bdi class="hint">${reveal(ownNote(diff))}</bdi></li>`;
}

/** @param {{diffs: Diff[], side?: "before" | "after"}} props */
export function DiffList({ diffs, side }) {
  const named = diffs.filter(isOnlyNamed);
  const listed = named.length >= FEWEST_LISTED;
  const shown = listed ? diffs.filter((diff) => !isOnlyNamed(diff)) : diffs;
  const noun = named.some(({ from }) => from) ? "file" : "new file";
  const count = formatCount(named.length, shown.length > 0 ? `more ${noun}` : noun);
  return html`${shown.map((diff) => html`<${DiffView} diff=${diff} side=${side} />`)}
  ${
    listed &&
    html`<figure class="diff">
      <figcaption>${count}</figcaption>
      <ul class="diff-names" tabindex="0" aria-label=${count}>
        ${named.map(nameLine)}
      </ul>
    </figure>`
  }`;
}
