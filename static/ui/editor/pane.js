// The editor pane. Its views are fetched when the first file or review is opened.
import { Failure } from "../controls.js";
import { lazy } from "../lazy.js";
import { html, useLayoutEffect } from "../preact.js";
import { useDesk } from "./desk.js";
import { OpenFile } from "./file.js";
import { Placeholder } from "./notices.js";

/** @import { Desk } from "./desk.js" */

const Panel = lazy(() => import("./panel.js").then((m) => m.Panel));

export function EditorPane() {
  const desk = useDesk();
  useSaveKey(desk);
  return html`<div class="editor">
    <${Failure} error=${desk.error} />
    ${desk.current ? html`<${Panel} />` : html`<${Placeholder} icon="file" text="Choose a file in the list to open it here." />`}
  </div>`;
}

/**
 * Ctrl/Cmd+S saves the current file wherever the focus is, and never the web page.
 * @param {Desk} desk
 */
function useSaveKey(desk) {
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    function save(event) {
      // On a layout without Latin letters, the key's place stands for its letter.
      const isS = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "s" : event.code === "KeyS";
      if (!isS || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
      event.preventDefault();
      if (desk.current instanceof OpenFile && !desk.question) desk.save(desk.current);
    }
    addEventListener("keydown", save, true);
    return () => removeEventListener("keydown", save, true);
  }, [desk]);
}
