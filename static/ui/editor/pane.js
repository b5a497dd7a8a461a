import { html } from "../preact.js";
import { useDesk } from "./desk.js";

export function EditorPane() {
  return html`<div class="editor-pane">${useDesk().active}</div>`;
}
