import { reveal } from "../diff.js";
import { formatCount } from "../format.js";
import { html } from "../preact.js";
import "./style.js";

/** More than this may not fit without scrolling. */
const FEW_LINES = 3;
const FEW_CHARACTERS = 200;

/**
 * Text that the user is about to vouch for. Its size is given, since padding could push its end out of sight.
 * @param {{label: string, text: string}} props
 */
export function ExactText({ label, text }) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const long = lines.length > FEW_LINES || text.length > FEW_CHARACTERS;
  return html`<pre class="output exact" tabindex="0" role="group" aria-label=${label}>${lines.map(reveal).join("\n")}</pre>
    ${long && html`<p class="hint">${formatCount(lines.length, "line")}, ${formatCount(text.length, "character")}. Read it to the end.</p>`}`;
}
