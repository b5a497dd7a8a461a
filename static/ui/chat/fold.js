import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";

/** @import { IconName } from "../icons.js" */
/** @import { Children, EventOn } from "../preact.js" */

/**
 * One quiet line that opens to its detail. The detail is not drawn until then.
 * `link` follows the line: inside it, a link would be a control within a control.
 * @param {{icon: IconName, summary: Children, link?: Children, children: Children}} props
 */
export function Fold({ icon, summary, link, children }) {
  const [open, setOpen] = useState(false);
  /** @param {EventOn<HTMLDetailsElement>} event */
  const toggled = (event) => setOpen(event.currentTarget.open);
  return html`<div class="fold-line"><details class="fold" onToggle=${toggled}>
    <summary class="line"><${Icon} name=${icon} />${summary}<${Icon} name="chevron" /></summary>
    ${open && html`<div class="fold-body stack tight">${children}</div>`}
  </details>${link}</div>`;
}

/** @param {{label: string, text?: Children}} props */
export function Output({ label, text }) {
  return html`<div><p class="hint">${label}</p><pre class="output" tabindex="0">${text}</pre></div>`;
}
