// The tabs, and the file or review that is in front.
import { html, useEffect, useId, useRef } from "../preact.js";
import { useEditors } from "./editors.js";
import { OpenFile } from "./file.js";
import { FileView } from "./file-view.js";
import { QuestionDialog } from "./question.js";
import { ReviewView } from "./review-view.js";
import { Tabs } from "./tabs.js";

export function Panel() {
  const editors = useEditors();
  const { current, question } = editors;
  const panel = useId();
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  // A view that takes keys has claimed the focus by now, or will once it is loaded. A picture never does.
  useEffect(() => {
    if (!editors.destination?.focus || element.current?.contains(document.activeElement)) return;
    const page = element.current?.querySelector("[role=document]");
    (page instanceof HTMLElement ? page : element.current)?.focus();
  }, [editors.destination]);
  const view =
    current instanceof OpenFile
      ? html`<${FileView} key=${current.id} file=${current} />`
      : html`<${ReviewView} key=${current?.id} review=${current} />`;
  return html`<${Tabs} panel=${panel} />
    <div ref=${element} class="editor-panel fill" role="tabpanel" tabindex="-1" id=${panel} aria-labelledby="${panel}-tab">${view}</div>
    ${question && html`<${QuestionDialog} question=${question} />`}`;
}
