// Asks what should become of the files when a conversation goes back.
import { Dialog, Note } from "../controls.js";
import { reveal } from "../diff.js";
import { formatCount } from "../format.js";
import { html, useRef } from "../preact.js";

/** @import { RewindPreview } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

/** @param {{preview: RewindPreview, sends: boolean, onAnswer: (undo: string[] | null) => void}} props */
export function RewindQuestion({ preview: { turns, files, moreFiles = 0, commands, gone }, sends, onAnswer }) {
  const chosen = useRef(/** @type {string[] | null} */ (null));
  /** @param {string[] | null} undo */
  const choose = (undo) => (/** @type {EventOn<HTMLElement>} */ event) => {
    // The second half of a double click on what opened the question is no answer.
    if (/** @type {MouseEvent} */ (/** @type {Event} */ (event)).detail > 1) return;
    chosen.current = undo;
    // Closing, unlike removing, gives the focus back.
    event.currentTarget.closest("dialog")?.close();
  };
  const count = formatCount((files?.length ?? 0) + moreFiles, "file");
  const verb = sends ? "send" : "rewind";
  return html`<${Dialog} title="Undo the files too?" onClose=${() => onAnswer(chosen.current)}>
    <div class="dialog-body stack">
      <p>From that message on, this conversation changed ${count}:</p>
      <ul class="list rewind-files" tabindex="0" aria-label="Changed files">
        ${files?.map((path) => html`<li><code><bdi dir="ltr">${reveal(path)}</bdi></code></li>`)}
        ${moreFiles > 0 && html`<li class="hint">and ${moreFiles.toLocaleString()} more</li>`}
      </ul>
      ${commands && html`<${Note} tone="warning"><p>It also ran a command or an MCP tool, which undo does not cover.</p><//>`}
      ${gone && html`<${Note} tone="warning"><p>Some of its changes are too old to be undone.</p><//>`}
      <p class="hint">
        A file that you have changed since is left alone. The later messages are kept as an earlier version,
        where their changes can be redone.
      </p>
      <div class="row wrap">
        <button class="button primary" autofocus onClick=${choose(turns)}>Undo files and ${verb}</button>
        <button class="button" onClick=${choose([])}>Keep files and ${verb}</button>
        <button class="button quiet" onClick=${choose(null)}>Cancel</button>
      </div>
    </div>
  <//>`;
}
