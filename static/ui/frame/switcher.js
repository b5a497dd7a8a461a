import { Note } from "../controls.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";

/** @import { State } from "../../protocol.js" */
/** @typedef {"side" | "editor" | "chat"} Pane */

/**
 * Chooses the one pane that a narrow window shows. A question that waits in the chat is announced here: bringing
 * the chat forward unasked would take the keyboard from someone who is typing.
 * @param {{pane: Pane, editing: boolean, state: State, onPane: (pane: Pane) => void}} props
 */
export function Switcher({ pane, editing, state, onPane }) {
  const away = pane !== "chat";
  const choices = /** @type {const} */ ([
    ["side", "Browse", "folder"],
    ["editor", "Editor", "pencil"],
    ["chat", "Chat", away && state.busy && !state.approval ? "spinner" : "chat"],
  ]);
  const buttons = choices.map(
    ([id, name, icon]) => html`<button class="button quiet" aria-pressed=${id === pane}
      disabled=${id === "editor" && !editing} onClick=${() => onPane(id)}><${Icon} name=${icon} />${name}</button>`,
  );
  return html`<nav class="switcher stack tight" aria-label="Panes">
    ${
      away &&
      state.approval &&
      html`<${Note} tone="warning" role="alert">
        <div class="row">
          <p class="grow">Approval needed: ${state.approval.title}</p>
          <button class="button primary small" onClick=${() => onPane("chat")}>Answer</button>
        </div>
      <//>`
    }
    <div class="row">${buttons}</div>
  </nav>`;
}
