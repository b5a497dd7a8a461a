// Asks before anything typed, or anything on disk, is replaced.
import { Dialog } from "../controls.js";
import { nameOf } from "../files/paths.js";
import { html } from "../preact.js";
import { useDesk } from "./desk.js";

/** @import { Desk, Question } from "./desk.js" */
/** @import { EventOn } from "../preact.js" */
/** @typedef {{label: string, style?: string, act?: () => unknown}} Answer The last one is the safe default. */

/**
 * @param {Desk} desk
 * @param {Question} question
 * @returns {{title: string, text: string, answers: Answer[]}}
 */
function wordingOf(desk, { about, file, version, closing }) {
  if (about === "close") {
    return {
      title: "Save before closing?",
      text: `${nameOf(file.path)} has unsaved changes.`,
      answers: [
        { label: "Discard changes", style: "danger", act: () => desk.discard(file) },
        { label: "Cancel" },
        { label: "Save and close", style: "primary", act: () => desk.save(file, true) },
      ],
    };
  }
  function overwrite() {
    file.keepMine(version);
    desk.save(file, closing);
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
  const desk = useDesk();
  const { title, text, answers } = wordingOf(desk, question);
  const buttons = answers.map(({ label, style = "", act }, index) => {
    /** @param {EventOn<HTMLElement>} event */
    function answer({ currentTarget }) {
      // Closing, unlike removing, gives the focus back.
      currentTarget.closest("dialog")?.close();
      desk.ask(null);
      act?.();
    }
    return html`<button class="button ${style}" autofocus=${index === answers.length - 1} onClick=${answer}>${label}</button>`;
  });
  return html`<${Dialog} title=${title} className="editor-question" onClose=${() => desk.question === question && desk.ask(null)}>
    <div class="dialog-body stack"><p>${text}</p><div class="row wrap">${buttons}</div></div>
  <//>`;
}
