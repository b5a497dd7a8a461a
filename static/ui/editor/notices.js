// What the pane shows in place of a file, or above it.
import { Advice, Note } from "../controls.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";

/** @import { IconName } from "../icons.js" */
/** @import { Children } from "../preact.js" */

/** @param {{icon: IconName, text: string, role?: string, children?: Children}} props */
export function Placeholder({ icon, text, role, children }) {
  return html`<div class="editor-placeholder stack" role=${role}>
    <${Icon} name=${icon} /><p><${Advice} text=${text} /></p>${children}
  </div>`;
}

export function Waiting() {
  return html`<${Placeholder} icon="spinner" text="Opening…" role="status" />`;
}

/** @param {{error: Error, retry: () => void}} props */
export function Failed({ error, retry }) {
  return html`<${Placeholder} icon="alert" text=${error.message} role="alert">
    <button class="button" onClick=${retry}>Try again</button>
  <//>`;
}

/** @param {{tone: "info" | "warning" | "error", text: string, actions?: Record<string, () => unknown>}} props */
export function Bar({ tone, text, actions = {} }) {
  const buttons = Object.entries(actions).map(
    ([label, act]) => html`<button class="button small" onClick=${act}>${label}</button>`,
  );
  return html`<${Note} tone=${tone} role=${tone === "info" ? "status" : "alert"}>
    <div class="row wrap spread"><p><${Advice} text=${text} /></p><div class="row wrap">${buttons}</div></div>
  <//>`;
}
