// Getting a directory handle from the user, and saying why when the browser will not give one.

export const refusedFolders =
  "Browsers refuse system folders, and home, Desktop, Documents and Downloads themselves. Choose a folder inside one.";

/** Why no folder can be opened on this page, if none can. */
export function obstacle() {
  if (!isSecureContext)
    return "Browsers open folders only for secure pages. Open Alcove over https, or from localhost.";
  if (!("showDirectoryPicker" in window)) return missingPicker();
  if (embeddedElsewhere()) return "To work on a folder in place, open Alcove in its own tab.";
  return null;
}

function missingPicker() {
  if ("brave" in navigator) {
    return "Brave has folder access turned off. Turn on brave://flags/#file-system-access-api and relaunch it, or use Chrome or Edge.";
  }
  return "This browser cannot give a page a folder: Firefox and Safari have no folder picker. To change a folder’s files in place, open Alcove in Chrome or Edge on a computer.";
}

export function embeddedElsewhere() {
  try {
    return window.top?.origin !== window.origin;
  } catch {
    return true;
  }
}

/** Resolves to null if the user cancels. */
export async function pickFolder() {
  try {
    return await window.showDirectoryPicker({ id: "project", mode: "readwrite" });
  } catch (error) {
    const { name, message } = /** @type {DOMException} */ (error);
    if (name === "AbortError") return null;
    throw new Error(`The browser did not open that folder. ${refusedFolders}\n${message}`);
  }
}

/**
 * Call this while the drop event is being handled: its items are gone afterwards.
 * @param {DataTransferItem} item
 */
export async function droppedFolder(item) {
  const handle = await item.getAsFileSystemHandle().catch(() => null);
  if (!handle) throw new Error(`The browser did not open that folder. ${refusedFolders}`);
  return /** @type {FileSystemDirectoryHandle} */ (handle);
}
