// The editor pane: tabs over the current file or review.
import { Failure } from "../controls.js";
import { html, useId, useLayoutEffect } from "../preact.js";
import { useDesk } from "./desk.js";
import { OpenFile } from "./file.js";
import { FileView } from "./file-view.js";
import { Placeholder } from "./notices.js";
import { QuestionDialog } from "./question.js";
import { ReviewView } from "./review-view.js";
import { Tabs } from "./tabs.js";

/** @import { Desk } from "./desk.js" */

export function EditorPane() {
  const desk = useDesk();
  const panel = useId();
  const { current, question } = desk;
  useSaveKey(desk);

  const view =
    current instanceof OpenFile
      ? html`<${FileView} key=${current.id} file=${current} />`
      : html`<${ReviewView} key=${current?.id} review=${current} />`;
  return html`<div class="editor">
    <${Failure} error=${desk.error} />
    ${
      current
        ? html`<${Tabs} panel=${panel} />
          <div class="editor-panel" role="tabpanel" id=${panel} aria-labelledby="${panel}-tab">${view}</div>`
        : html`<${Placeholder} icon="file" text="Choose a file in the list to open it here." />`
    }
    ${question && html`<${QuestionDialog} question=${question} />`}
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
