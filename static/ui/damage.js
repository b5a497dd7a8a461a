// Tells of stored records that were damaged and have been set aside.
import { Note } from "./controls.js";
import { useRedraw } from "./hooks.js";
import { html } from "./preact.js";

/** @import { State } from "../protocol.js" */

const MOST_SHOWN = 3;

/** @type {Set<string>} What has been read stays away when the screen changes. */
const dismissed = new Set();

/** @param {{state?: State}} props */
export function DamagedRecords({ state }) {
  const redraw = useRedraw();
  const unread = state?.damaged?.filter(({ keptAs }) => !dismissed.has(keptAs)) ?? [];
  const shown = unread.slice(0, MOST_SHOWN);
  if (shown.length === 0) return null;
  function dismiss() {
    for (const { keptAs } of shown) dismissed.add(keptAs);
    redraw();
  }
  const label = unread.length > shown.length ? `Next (${unread.length - shown.length} more)` : "Dismiss";
  return html`<${Note} tone="warning" role="alert">
    ${shown.map(({ text, key }) => html`<p>${text}<br /><code class="hint">${key}</code></p>`)}
    <div><button class="button small" onClick=${dismiss}>${label}</button></div>
  <//>`;
}
