// What is selected in the text being shown. It changes with every drag, so it has its own listeners.
import { Observable } from "../../observable.js";

export class TextSelection extends Observable {
  /** @type {{first: number, last: number, words?: string} | null} */
  lines = null;

  /** @param {monaco.editor.ICodeEditor | null} editor */
  follow(editor) {
    const range = editor?.getSelection();
    const had = this.lines;
    this.lines = null;
    if (range && !range.isEmpty()) {
      const first = range.startLineNumber;
      // A selection of whole lines ends at the start of the next.
      const last = range.endLineNumber - Number(range.endColumn === 1);
      const words = range.endLineNumber === first ? editor?.getModel()?.getValueInRange(range) : undefined;
      this.lines = { first, last, words };
    }
    if (had || this.lines) this.notify();
  }
}
