// A file's buffer in Monaco.
import { html, useEffect, useLayoutEffect, useRef } from "../preact.js";
import { useEditors } from "./editors.js";
import { firstVisit, NOT_FOUND, Unmarked, useMarks } from "./marks.js";
import { editorOptions } from "./monaco.js";

/** @import { TextBuffer } from "./buffer.js" */
/** @import { Place } from "./editors.js" */
/** @import { ViewerProps } from "./viewers.js" */

const TAB_KEY_HELP = `${/Mac/.test(navigator.platform) ? "Ctrl+Shift+M" : "Ctrl+M"} lets Tab leave the editor.`;

/** @param {string} path */
const isWebPage = (path) => /\.x?html?$/i.test(path);

/** @param {ViewerProps} props */
export function TextView({ file, onDetail }) {
  const editors = useEditors();
  const buffer = /** @type {TextBuffer} */ (file.buffer);
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef(/** @type {monaco.editor.IStandaloneCodeEditor | null} */ (null));
  const readOnly = file.disk?.kind === "document" && !file.dirty;
  const options = {
    readOnly,
    // In a document an unusual space is no slip.
    unicodeHighlight: { invisibleCharacters: !readOnly, ambiguousCharacters: false },
    wordWrap: /** @type {"on" | "off"} */ (readOnly || /\.(md|markdown|txt)$/i.test(file.path) ? "on" : "off"),
    ariaLabel: `Text of ${file.path}. ${TAB_KEY_HELP}`,
  };

  useLayoutEffect(() => {
    const container = /** @type {HTMLElement} */ (element.current);
    const editor = monaco.editor.create(container, { ...editorOptions(), ...options, model: buffer.model });
    shown.current = editor;
    buffer.resume(editor);
    const report = () => onDetail(`Ln ${editor.getPosition()?.lineNumber}, Col ${editor.getPosition()?.column}`);
    editor.onDidChangeCursorPosition(report);
    report();
    // A mail's source has other lines than the words that the model reads.
    const follow = () =>
      editors.selection.follow(file.hasTwoForms && !readOnly && !isWebPage(file.path) ? null : editor);
    editor.onDidChangeCursorSelection(follow);
    follow();
    return () => {
      editors.selection.follow(null);
      buffer.leave(editor);
      editor.dispose();
      onDetail("");
    };
  }, [buffer]);
  useLayoutEffect(() => shown.current?.updateOptions(options), [readOnly, file.path]);

  // After the paint: by then a dialog that asked for the file has closed, and a hidden pane has its size.
  useEffect(() => {
    if (!editors.destination || editors.current !== file || !shown.current) return;
    goTo(shown.current, editors.destination);
    editors.destination = null;
  }, [editors.destination]);

  // A mail's lines are those of its words, which its source does not have.
  const { place } = file;
  const located = useMarks(
    file,
    readOnly ? place && !place.column : !file.hasTwoForms && place?.passage && !place.column,
  );
  useEffect(() => {
    const editor = shown.current;
    const ranges = located?.marks?.map(
      (mark) => new monaco.Range(mark.line ?? 1, mark.column, mark.endLine, mark.endColumn),
    );
    if (!editor || !ranges?.length) return;
    const marks = editor.createDecorationsCollection(
      ranges.map((range) => ({ range, options: { className: "passage" } })),
    );
    if (firstVisit(place)) {
      editor.setPosition(ranges[0].getStartPosition());
      editor.revealRangeInCenter(ranges[0], monaco.editor.ScrollType.Immediate);
    }
    return () => marks.clear();
  }, [located, buffer]);

  return html`<${Unmarked} place=${place} why=${located?.found === false && NOT_FOUND} />
    <div class="editor-surface" ref=${element} />`;
}

/**
 * @param {monaco.editor.ICodeEditor} editor
 * @param {Place} place
 */
function goTo(editor, { line, column, length, focus }) {
  editor.layout();
  if (line) {
    const start = column || 1;
    const range = new monaco.Range(line, start, line, start + (length ?? 0));
    editor.setSelection(range);
    editor.revealRangeInCenterIfOutsideViewport(range, monaco.editor.ScrollType.Immediate);
  }
  if (focus) editor.focus();
}
