// Two texts side by side, or one above the other where there is no room. It knows nothing of where they came from.
import { useCounter, useLoaded } from "../hooks.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { TextBuffer } from "./buffer.js";
import { editorOptions, loadMonaco } from "./monaco.js";
import { Failed, Waiting } from "./notices.js";

/** @typedef {{path: string, before: string, after: string, sides: [string, string]}} DiffProps */

const NARROWEST_SIDE_BY_SIDE = 560;

/** @param {DiffProps} props */
export function DiffView(props) {
  const [attempt, retry] = useCounter();
  const { value: ready, error } = useLoaded(() => loadMonaco().then(() => true), [attempt]);
  if (error) return html`<${Failed} error=${error} retry=${retry} />`;
  if (!ready) return html`<${Waiting} />`;
  return html`<p class="diff-sides hint">
      <span class="side-before">− ${props.sides[0]}</span><span class="side-after">+ ${props.sides[1]}</span>
    </p>
    <${DiffEditor} key=${props.path} ...${props} />`;
}

/** @param {DiffProps} props */
function DiffEditor({ path, before, after, sides }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const buffers = useRef(/** @type {TextBuffer[]} */ ([]));
  useLayoutEffect(() => {
    const [original, modified] = [before, after].map((text) => new TextBuffer(path, text));
    buffers.current = [original, modified];
    const editor = createDiffEditor(/** @type {HTMLElement} */ (element.current), path, sides);
    const compared = editor.createViewModel({ original: original.model, modified: modified.model });
    editor.setModel(compared);
    editor.revealFirstDiff();
    return () => {
      editor.setModel(null);
      compared.dispose();
      editor.dispose();
      for (const buffer of [original, modified]) buffer.dispose();
    };
  }, []);
  useLayoutEffect(() => buffers.current[0].replace(before), [before]);
  useLayoutEffect(() => buffers.current[1].replace(after), [after]);
  return html`<div class="editor-surface" ref=${element} />`;
}

/**
 * @param {HTMLElement} element
 * @param {string} path
 * @param {[string, string]} sides
 */
function createDiffEditor(element, path, sides) {
  const editor = monaco.editor.createDiffEditor(element, {
    ...editorOptions(),
    readOnly: true,
    // Whoever approves a change must see all of it.
    ignoreTrimWhitespace: false,
    diffWordWrap: "on",
    unicodeHighlight: { ambiguousCharacters: true },
    renderSideBySideInlineBreakpoint: NARROWEST_SIDE_BY_SIDE,
    renderOverviewRuler: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderLineHighlight: "none",
    glyphMargin: false,
    lineDecorationsWidth: 18,
    hideUnchangedRegions: { enabled: true },
  });
  hold(editor.getOriginalEditor(), { ariaLabel: `${path}: ${sides[0]}`, wordWrapOverride2: "inherit" });
  hold(editor.getModifiedEditor(), { ariaLabel: `${path}: ${sides[1]}` });
  return editor;
}

/**
 * When a diff editor lays its sides out anew, it blanks their labels and leaves the old side unwrapped.
 * @param {monaco.editor.ICodeEditor} side
 * @param {monaco.editor.IEditorOptions} options
 */
function hold(side, options) {
  const restore = () => side.updateOptions(options);
  side.onDidChangeConfiguration(restore);
  restore();
}
