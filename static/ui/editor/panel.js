// The tabs, and the file or review that is in front.
import { html, useId } from "../preact.js";
import { useEditors } from "./editors.js";
import { OpenFile } from "./file.js";
import { FileView } from "./file-view.js";
import { QuestionDialog } from "./question.js";
import { ReviewView } from "./review-view.js";
import { Tabs } from "./tabs.js";

export function Panel() {
  const { current, question } = useEditors();
  const panel = useId();
  const view =
    current instanceof OpenFile
      ? html`<${FileView} key=${current.id} file=${current} />`
      : html`<${ReviewView} key=${current?.id} review=${current} />`;
  return html`<${Tabs} panel=${panel} />
    <div class="editor-panel fill" role="tabpanel" id=${panel} aria-labelledby="${panel}-tab">${view}</div>
    ${question && html`<${QuestionDialog} question=${question} />`}`;
}
