// The files pane.
import { html } from "../preact.js";

/** @param {{client: import("../../alcove.js").Client, state: import("../../protocol.js").State}} props */
export function FilesPane({ state }) {
  return html`<section class="files" aria-label="Files of ${state.project?.name}" />`;
}
