// The changes of one call. Many new files, as from a mail merge, are one list below those whose lines are shown.
import { DiffView, reveal } from "./diff.js";
import { formatCount } from "./format.js";
import { html } from "./preact.js";

/** @import { Diff } from "../protocol.js" */

const FEWEST_LISTED = 3;

/** @param {Diff} diff */
const isOnlyNamed = ({ status, unified }) => status === "added" && !unified;

/** @param {{diffs: Diff[], side?: "before" | "after"}} props */
export function DiffList({ diffs, side }) {
  const named = diffs.filter(isOnlyNamed);
  const listed = named.length >= FEWEST_LISTED;
  const shown = listed ? diffs.filter((diff) => !isOnlyNamed(diff)) : diffs;
  const count = formatCount(named.length, shown.length > 0 ? "more new file" : "new file");
  return html`${shown.map((diff) => html`<${DiffView} diff=${diff} side=${side} />`)}
  ${
    listed &&
    html`<figure class="diff">
      <figcaption>${count}</figcaption>
      <ul class="diff-names" tabindex="0" aria-label=${count}>
        ${named.map(({ path, note = "" }) => html`<li><code>${reveal(path)}</code> <bdi class="hint">${reveal(note)}</bdi></li>`)}
      </ul>
    </figure>`
  }`;
}
