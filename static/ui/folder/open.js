import { Failure, Note } from "../controls.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useState } from "../preact.js";
import { droppedFolder, obstacle, pickFolder, refusedFolders } from "./access.js";

/** @import { Client } from "../../alcove.js" */

/** @param {{starting: Promise<Client>}} props */
export function OpenFolder({ starting }) {
  const problem = obstacle();
  if (!problem) return html`<${DropZone} starting=${starting} />`;
  return html`<${Note} tone="warning">
    <p>${problem.text}</p>
    ${problem.link && html`<a href=${problem.link} target="_blank" rel="noopener">Open Alcove in its own tab</a>`}
  <//>`;
}

/**
 * A folder chosen before the core has loaded opens as soon as it has.
 * @param {{starting: Promise<Client>}} props
 */
function DropZone({ starting }) {
  const { run, pending, error } = useAction();
  /** @param {Promise<FileSystemDirectoryHandle | null>} choice */
  const open = (choice) =>
    run(async () => {
      const handle = await choice;
      if (handle) await (await starting).openFolder(handle);
    });
  const over = useDrop((transfer) => open(droppedFolder(transfer)));
  return html`<div class="drop-zone ${over ? "over" : ""}">
      <${Icon} name="folder" />
      <button class="button primary" onClick=${() => open(pickFolder())}>
        ${pending && html`<${Icon} name="spinner" />`}Choose a folder
      </button>
      <p class="hint">${over ? "Drop it to open it" : "or drop one anywhere on this page"}</p>
    </div>
    <${Failure} error=${error} />
    ${!error && html`<p class="hint">Files stay where they are. ${refusedFolders}</p>`}`;
}

/**
 * Takes files dropped anywhere on the page, and tells whether some are being dragged over it.
 * @param {(transfer: DataTransfer) => void} onDrop
 */
function useDrop(onDrop) {
  const [over, setOver] = useState(false);
  useLayoutEffect(() => {
    /** @param {DragEvent} event */
    const follow = ({ type, dataTransfer, relatedTarget }) => {
      if (!dataTransfer?.types.includes("Files")) return;
      setOver(type === "dragover" || (type === "dragleave" && relatedTarget !== null));
      if (type === "drop") onDrop(dataTransfer);
    };
    const listening = new AbortController();
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      window.addEventListener(type, follow, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return over;
}
