// Asks before anything typed, or anything on disk, is replaced.
import { Dialog } from "../controls.js";
import { nameOf } from "../files/paths.js";
import { html } from "../preact.js";
import { useEditors } from "./editors.js";

/** @import { Editors, Question } from "./editors.js" */
/** @import { EventOn } from "../preact.js" */
/** @typedef {{label: string, style?: string, act?: () => unknown}} Answer The last one is the safe default. */

/**
 * @param {Editors} editors
 * @param {Question} question
 * @returns {{title: string, text: string, answers: Answer[]}}
 */
function wordingOf(editors, { about, file, version, closing }) {
  if (about === "close") {
    return {
      title: "Save before closing?",
      text: `${nameOf(file.path)} has unsaved changes.`,
      answers: [
        { label: "Discard changes", style: "danger", act: () => editors.discard(file) },
        { label: "Cancel" },
        { label: "Save and close", style: "primary", act: () => editors.save(file, true) },
      ],
    };
  }
  function overwrite() {
    file.keepMine(version);
    editors.save(file, closing);
  }
  return {
    title: "Overwrite the change on disk?",
    text: `${nameOf(file.path)} changed on disk after you began to edit it. Saving replaces that change with your text.`,
    answers: [
      { label: "Overwrite", style: "danger", act: overwrite },
      { label: "Cancel" },
      { label: "Compare", style: "primary", act: () => file.show("compare") },
    ],
  };
}

/** @param {{question: Question}} props */
export function QuestionDialog({ question }) {
  const editors = useEditors();
  const { title, text, answers } = wordingOf(editors, question);
  const buttons = answers.map(({ label, style = "", act }, index) => {
    /** @param {EventOn<HTMLElement>} event */
    function answer({ currentTarget }) {
      // Closing, unlike removing, gives the focus back.
      currentTarget.closest("dialog")?.close();
      editors.ask(null);
      act?.();
    }
    return html`<button class="button ${style}" autofocus=${index === answers.length - 1} onClick=${answer}>${label}</button>`;
  });
  return html`<${Dialog} title=${title} className="editor-question" onClose=${() => editors.question === question && editors.ask(null)}>
    <div class="dialog-body stack"><p>${text}</p><div class="row wrap">${buttons}</div></div>
  <//>`;
}
