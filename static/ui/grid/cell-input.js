// Where a cell's content is read and typed: the bar above the grid, and a field over the cell.
import { Bar } from "../editor/notices.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { addressOf } from "./geometry.js";

/** @import { EventOn } from "../preact.js" */
/** @import { CellEdits, Draft } from "./edits.js" */
/** @import { SheetRows } from "./rows.js" */
/** @import { Position } from "./selection.js" */
/** @typedef {(down: number, right: number) => void} OnLeave is told how far the cursor is to move */

/** @param {KeyboardEvent} event Alt with a letter or a digit is the browser's, while AltGr and Option type signs. */
export function startsTyping(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  if ([...key].length !== 1 || metaKey) return false;
  return event.getModifierState("AltGraph") || !(ctrlKey || (altKey && /\w/.test(key)));
}

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {(edits: CellEdits, onLeave: OnLeave) => object} The handlers that both fields share. */
const typing = (edits, onLeave) => ({
  /** @param {KeyboardEvent & EventOn<HTMLTextAreaElement>} event */
  onKeyDown(event) {
    const { key, currentTarget: field } = event;
    const { draft } = edits;
    if (event.isComposing || (!draft && key !== "Enter" && key !== "Escape")) return;
    const step = event.shiftKey ? -1 : 1;
    const arrow = draft?.replaces && !draft.inBar && !draft.text.startsWith("=") ? ARROWS[key] : undefined;
    const [down, right] = { Enter: [step, 0], Tab: [0, step] }[key] ?? arrow ?? [];
    if (key === "Escape") {
      edits.cancel();
      onLeave(0, 0);
    } else if (key === "Enter" && event.altKey && draft) {
      field.setRangeText("\n", field.selectionStart, field.selectionEnd, "end");
      edits.type({ text: field.value });
    } else if (key === "F2") {
      edits.type({ replaces: false });
    } else if (down !== undefined) {
      edits.commit();
      onLeave(down, right);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  },
  /** @param {FocusEvent} event Another window, or the other field, is only a pause. */
  onBlur({ relatedTarget }) {
    const inBar = relatedTarget instanceof Element && relatedTarget.matches(".grid-value > textarea");
    if (!document.hasFocus()) return;
    if (inBar) edits.type({ inBar });
    else if (!edits.draft?.refused) edits.commit();
    else if (relatedTarget instanceof Element && relatedTarget.matches(".grid")) edits.cancel();
  },
});

/** @param {{rows: SheetRows, edits: CellEdits, cursor: Position, draft: Draft | null, onLeave: OnLeave}} props */
export function FormulaBar({ rows, edits, cursor, draft, onLeave }) {
  const address = addressOf(draft ?? cursor);
  /** @param {EventOn<HTMLTextAreaElement>} event */
  function onInput({ currentTarget: { value } }) {
    if (edits.draft?.sheet === rows.name) edits.type({ text: value, inBar: true });
    else edits.begin(rows, cursor, value, true);
  }
  return html`<div class="grid-value row">
    <span class="hint">${address}</span>
    <textarea class="grow" rows="1" spellcheck=${false} aria-label="Formula or value of ${address}"
      value=${draft?.text ?? edits.typedIn(rows, cursor)} onInput=${onInput} ...${typing(edits, onLeave)} />
  </div>`;
}

/** @param {{edits: CellEdits, draft: Draft, style: object, onLeave: OnLeave}} props */
export function CellInput({ edits, draft, style, onLeave }) {
  const ref = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => {
    // A refusal may come when the user has gone on to the chat.
    if (!ref.current?.closest(".grid-panel")?.contains(document.activeElement)) return;
    ref.current.focus({ preventScroll: true });
    ref.current.setSelectionRange(draft.text.length, draft.text.length);
  }, [draft.row, draft.column, draft.was]);
  return html`<textarea ref=${ref} class="grid-input" rows="1" spellcheck=${false} style=${style}
    aria-label="Cell ${addressOf(draft)}" aria-invalid=${Boolean(draft.refused)} value=${draft.text}
    onInput=${(/** @type {EventOn<HTMLTextAreaElement>} */ event) => edits.type({ text: event.currentTarget.value })}
    ...${typing(edits, onLeave)} />`;
}

/** @param {{edits: CellEdits}} props It lies below the grid, so that no cell moves when it appears. */
export function EditNotice({ edits }) {
  if (!edits.notice) return null;
  const { tone, text, offer } = edits.notice;
  const actions = { ...(offer && { [offer === "undo" ? "Undo" : "Redo"]: edits[offer] }), Dismiss: edits.dismiss };
  const unsaved = edits.unsaved.length ? `\nYou typed this, which is not in the file: ${edits.unsaved.join("; ")}` : "";
  /** @param {EventOn<HTMLElement>} event A button may go with its notice, and the keys must still reach the cells. */
  function refocus({ target, currentTarget }) {
    const field = currentTarget.previousElementSibling?.querySelector(edits.draft ? ".grid-input" : ".grid");
    if (target instanceof HTMLButtonElement && field instanceof HTMLElement) field.focus();
  }
  return html`<div class="grid-notice" onClickCapture=${refocus}><${Bar} tone=${tone} text=${text + unsaved} actions=${actions} /></div>`;
}
