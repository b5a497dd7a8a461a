// What becomes of files and folders that are dropped on the start screen.

import { earlyDrops } from "../chat/attach.js";
import { gather } from "../files/gather.js";
import { importWithProgress } from "../files/import.js";
import { useListener } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";
import { droppedFolder, obstacle } from "./access.js";

/** @import { Client } from "../../alcove.js" */

/**
 * Loose files are attached, one folder opens in place if the browser can do that, and anything else is copied into
 * the workspace. Call this while the drop event is being handled.
 * @param {Promise<Client>} starting
 * @param {DataTransfer} transfer
 */
export async function openDropped(starting, transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const hasFolder = items.some((item) => item.webkitGetAsEntry()?.isDirectory);
  if (hasFolder && items.length === 1 && !obstacle()) {
    const handle = await droppedFolder(items[0]);
    await (await starting).openFolder(handle);
    return;
  }
  const arrivals = gather(transfer);
  if (!hasFolder) earlyDrops.push(arrivals);
  const client = await starting;
  // The core may have come up with the last visit's folder open. Attachments then go to its chat.
  if (hasFolder || !client.state.project) {
    await client.openWorkspace().catch((failure) => {
      earlyDrops.length = 0; // or they would be attached to whichever project is opened next
      throw failure;
    });
  }
  if (hasFolder) await importWithProgress(client, "", () => arrivals);
}

export function DropOverlay() {
  return html`<div class="drop-cover start-drop">
    <${Icon} name="upload" />
    <strong>Drop files to attach</strong>
    <p>${obstacle() ? "A folder is copied into the workspace." : "Or drop a folder to open it where it is."}</p>
  </div>`;
}

/**
 * Takes files dropped anywhere on the page, and tells whether some are being dragged over it.
 * @param {(transfer: DataTransfer) => void} onDrop
 */
export function useDrop(onDrop) {
  const [over, setOver] = useState(false);
  /** @param {DragEvent} event */
  const follow = ({ type, dataTransfer, relatedTarget }) => {
    if (!dataTransfer?.types.includes("Files")) return;
    setOver(type === "dragover" || (type === "dragleave" && relatedTarget !== null));
    if (type === "drop") onDrop(dataTransfer);
  };
  for (const type of ["dragover", "dragleave", "drop"]) useListener(window, type, follow);
  return over;
}
