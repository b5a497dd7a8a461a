// A text in Monaco, which gives back exactly the characters that it was given.
import { editsBetween } from "./edits.js";
import { languageOf } from "./monaco.js";

// Monaco turns a stray carriage return into a line break and drops a leading U+FEFF. Lone surrogates stand in
// for them, because no decoded file holds one.
/** @param {string} text */
const disguise = (text) => text.replaceAll("\r", "\udc0d").replace(/^\ufeff/, "\udcff");
/** @param {string} text */
const undisguise = (text) => text.replace(/\udc0d/gu, "\r").replace(/\udcff/gu, "\ufeff");

const CHANGED_LINE = { isWholeLine: true, className: "line-changed", linesDecorationsClassName: "line-changed-mark" };
const REMOVED_LINES = { linesDecorationsClassName: "line-removed-mark" };

export class TextBuffer {
  /** @type {string[]} */
  #highlights = [];
  #replacing = false;
  /** @type {{state: monaco.editor.ICodeEditorViewState | null, selection: string} | null} */
  #view = null;

  /**
   * @param {string} path
   * @param {string} text
   * @param {() => void} [onTyped] called for the user's edits, undo and redo too
   */
  constructor(path, text, onTyped) {
    this.model = monaco.editor.createModel(disguise(text), languageOf(path));
    this.model.setEOL(monaco.editor.EndOfLineSequence.LF);
    this.model.updateOptions({ trimAutoWhitespace: false });
    this.model.onDidChangeContent(() => {
      if (this.#replacing) return;
      this.#highlight([]);
      onTyped?.();
    });
  }

  get text() {
    return undisguise(this.model.getValue());
  }

  /**
   * Changes only what differs, as one step of undo.
   * @param {string} text
   * @param {{highlight?: boolean}} [options]
   */
  replace(text, { highlight = false } = {}) {
    const { model } = this;
    const edits = editsBetween(model.getValue(), disguise(text));
    if (edits.length === 0) return;
    const operations = edits.map(({ start, end, text }) => ({
      range: monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
      text,
    }));
    this.#replacing = true;
    model.pushStackElement();
    model.pushEditOperations(null, operations, () => null);
    model.pushStackElement();
    this.#replacing = false;
    this.#highlight(highlight ? edits.map(({ lines }) => lines) : []);
  }

  /** @param {import("./edits.js").Span[]} spans */
  #highlight(spans) {
    const marks = spans.map(({ from, to }) => ({
      range: new monaco.Range(from + 1, 1, Math.max(to, from + 1), 1),
      options: to > from ? CHANGED_LINE : REMOVED_LINES,
    }));
    this.#highlights = this.model.deltaDecorations(this.#highlights, marks);
  }

  /** @param {string} path */
  colourAs(path) {
    monaco.editor.setModelLanguage(this.model, languageOf(path));
  }

  /**
   * Notes how the editor shows this text. The selection is a decoration, so it moves with edits made meanwhile.
   * @param {monaco.editor.ICodeEditor} editor
   */
  leave(editor) {
    const range = editor.getSelection();
    if (!range || this.model.isDisposed()) return;
    const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
    const [selection] = this.model.deltaDecorations(this.#view ? [this.#view.selection] : [], [
      { range, options: { stickiness } },
    ]);
    this.#view = { state: editor.saveViewState(), selection };
  }

  /** @param {monaco.editor.ICodeEditor} editor */
  resume(editor) {
    if (!this.#view) return;
    editor.restoreViewState(this.#view.state);
    const range = this.model.getDecorationRange(this.#view.selection);
    if (range && !range.equalsRange(editor.getSelection())) editor.setSelection(range);
  }

  dispose() {
    this.model.dispose();
  }
}
