// Renames, exports or deletes one conversation.
import { Dialog, Failure, Field } from "./controls.js";
import { download } from "./download.js";
import { useAction } from "./hooks.js";
import { Icon } from "./icons.js";
import { html, useRef } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { TranscriptSummary } from "../protocol.js" */

const formats = {
  markdown: { label: "Markdown", type: "text/markdown" },
  json: { label: "JSON", type: "application/json" },
};

/** @param {{client: Client, conversation: TranscriptSummary, versions: number, busy: boolean, onClose: () => void, onDeleted: () => void}} props */
export function ConversationOptions({ client, conversation: { id, title }, versions, busy, onClose, onDeleted }) {
  const { run, error } = useAction();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  // Closing, unlike removing, gives the focus back.
  const close = () => input.current?.closest("dialog")?.close();

  /** @param {Event} event */
  function rename(event) {
    event.preventDefault();
    run(() => client.call("conversation.rename", { id, title: input.current?.value ?? "" }).then(close));
  }

  async function remove() {
    const files = "Your files stay as they are, and the history of changes can still take its changes back.";
    const all = versions > 1 ? ` with all its ${versions} versions` : "";
    if (!confirm(`Delete “${title || "Untitled"}”${all}? This cannot be undone. ${files}`)) return;
    await client.call("conversation.delete", { id });
    close();
    onDeleted();
  }

  const exports = Object.entries(formats).map(([format, { label, type }]) => {
    async function save() {
      const { name, text } = await client.call("conversation.export", { id, format });
      download(new File([text], name, { type }));
    }
    return html`<button class="button" onClick=${() => run(save)}><${Icon} name="down" />Export ${label}</button>`;
  });
  return html`<${Dialog} title="Conversation" onClose=${onClose}>
    <div class="dialog-body stack">
      <form onSubmit=${rename}>
        <${Field} label="Title">
          <span class="row">
            <input ref=${input} class="input" name="title" aria-label="Title" required autofocus autocomplete="off"
              defaultValue=${title} onFocus=${() => input.current?.select()} />
            <button class="button primary">Rename</button>
          </span>
        <//>
      </form>
      <${Failure} error=${error} />
      <div class="row wrap spread">
        <div class="row">${exports}</div>
        <button class="button danger" disabled=${busy} title=${busy ? "Stop the turn first" : undefined}
          onClick=${() => run(remove)}><${Icon} name="trash" />Delete…</button>
      </div>
    </div>
  <//>`;
}
