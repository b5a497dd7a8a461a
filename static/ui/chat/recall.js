// Up and Down in the prompt box go through the messages that were sent in this conversation.
import { useRef } from "../preact.js";

/** @import { Entry } from "../../protocol.js" */
/** @import { Draft } from "./draft.js" */

/**
 * Only an empty box, or a recalled message that is unchanged, is ever replaced.
 * @param {Draft} draft
 * @param {Entry[] | null} entries
 * @returns {(event: KeyboardEvent) => boolean} says whether it took the key
 */
export function useRecall(draft, entries) {
  const recalled = useRef({ text: "", back: 0 });
  return (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return false;
    const box = /** @type {HTMLTextAreaElement} */ (event.currentTarget);
    const { value, selectionStart: caret } = box;
    if (value && value !== recalled.current.text) return false;
    // Inside a message, and between its lines, the arrows still move the caret.
    const ahead = step > 0 ? value.slice(0, caret) : value.slice(caret);
    if (ahead.includes("\n") || (caret > 0 && caret < value.length)) return false;

    const sent = (entries ?? []).flatMap(({ kind, text }) => (kind === "user" && text?.trim() ? text : []));
    const back = (value ? recalled.current.back : 0) + step;
    const text = ["", ...new Set(sent.reverse())][back];
    if (text === undefined) return false;
    box.value = text;
    recalled.current = { text: box.value, back };
    draft.set({ text: box.value });
    return true;
  };
}
