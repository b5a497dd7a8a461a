// The editor pane. Its views are fetched when the first file or review is opened.
import { Failure } from "../controls.js";
import { useListener } from "../hooks.js";
import { lazy } from "../lazy.js";
import { html } from "../preact.js";
import { useEditors } from "./editors.js";
import { OpenFile } from "./file.js";
import { Placeholder } from "./notices.js";

/** @import { Editors } from "./editors.js" */

const Panel = lazy(() => import("./panel.js").then((m) => m.Panel));

export function EditorPane() {
  const editors = useEditors();
  useSaveKey(editors);
  return html`<div class="editor fill">
    <${Failure} error=${editors.error} />
    ${editors.current ? html`<${Panel} />` : html`<${Placeholder} icon="file" text="Choose a file in the list to open it here." />`}
  </div>`;
}

/**
 * Ctrl/Cmd+S saves the current file wherever the focus is, and never the web page.
 * @param {Editors} editors
 */
function useSaveKey(editors) {
  /** @param {KeyboardEvent} event */
  function save(event) {
    // On a layout without Latin letters, the key's place stands for its letter.
    const isS = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "s" : event.code === "KeyS";
    if (!isS || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    event.preventDefault();
    if (editors.current instanceof OpenFile && !editors.question) editors.save(editors.current);
  }
  useListener(window, "keydown", save, { capture: true });
}
