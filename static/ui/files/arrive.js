// The three ways that files reach the pane: a drop, a paste and the browser's file chooser.

import { FileChooser } from "../controls.js";
import { useListener } from "../hooks.js";
import { html, useRef, useState } from "../preact.js";
import { directoryAt } from "./outline.js";
import { rowIndexOf } from "./tree.js";

/** @import { EventOn } from "../preact.js" */
/** @import { Commands } from "./commands.js" */

/**
 * `into` is the directory under the pointer while files are dragged over the pane.
 * @param {Commands} commands
 */
export function useDrop(commands) {
  const [into, setInto] = useState(/** @type {string | null} */ (null));
  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "copy";
    const directory = directoryAt(commands.outline.rows[rowIndexOf(event)]?.item);
    setInto(event.type === "drop" ? null : directory);
    if (event.type === "drop") commands.receive(directory, event.dataTransfer);
  }
  /** @param {DragEvent & EventOn<HTMLElement>} event */
  const leave = ({ currentTarget, relatedTarget }) =>
    currentTarget.contains(/** @type {Node | null} */ (relatedTarget)) || setInto(null);
  return { into, handlers: { onDragEnter: follow, onDragOver: follow, onDrop: follow, onDragLeave: leave } };
}

/**
 * Listens on the document, because a paste outside a field goes to the text selection and not to the focus.
 * @param {{current: HTMLElement | null}} pane
 * @param {Commands} commands
 */
export function usePaste(pane, commands) {
  useListener(document, "paste", (/** @type {ClipboardEvent} */ event) => {
    const { clipboardData: data } = event;
    if (!data || !pane.current?.contains(document.activeElement) || commands.outline.naming) return;
    if (commands.outline.cut.size > 0) return commands.moves.paste(directoryAt(commands.outline.selected));
    const text = data.getData("text/plain");
    if (data.files.length === 0 && !text) return;
    event.preventDefault();
    const source = data.files.length > 0 ? data : [new File([text], "pasted.txt")];
    commands.receive(directoryAt(commands.outline.selected), source);
  });
}

/**
 * `inputs` must be drawn for `upload` to work.
 * @param {Commands} commands
 */
export function useUpload(commands) {
  const files = useRef(/** @type {HTMLInputElement | null} */ (null));
  const folder = useRef(/** @type {HTMLInputElement | null} */ (null));
  const into = useRef("");
  /** @type {(directory: string, what: "files" | "folder") => void} */
  const upload = (directory, what) => {
    into.current = directory;
    ({ files, folder })[what].current?.click();
  };
  const chosen = (/** @type {File[]} */ picked) => commands.receive(into.current, picked);
  const inputs = html`<${FileChooser} input=${files} name="upload-files" multiple onFiles=${chosen} />
    <${FileChooser} input=${folder} name="upload-folder" webkitdirectory onFiles=${chosen} />`;
  return { upload, inputs };
}
