// What the menu offers for a row, or for the project as a whole.
import { directoryAt } from "./outline.js";

/** @import { Commands } from "./commands.js" */
/** @import { Item } from "./directory.js" */
/** @import { Choice } from "./menu.js" */

/**
 * @param {Item | undefined} item
 * @param {Commands} commands
 * @param {(directory: string, what: "files" | "folder") => void} upload
 * @returns {Choice[][]}
 */
export function choicesFor(item, commands, upload) {
  const directory = directoryAt(item);
  const { path = "", kind = "directory", mount } = item ?? {};
  /** @type {(label: string, icon: Choice["icon"], run: () => void, keys?: string) => Choice} */
  const choice = (label, icon, run, keys) => ({ label, icon, run, keys });
  const detach = choice("Detach", "close", () => commands.detach(path));
  if (mount?.lapsed) return [[choice("Reconnect", "folder", () => commands.reconnect(path)), detach]];

  const adding = [
    choice("New file", "file", () => commands.create(directory, "file")),
    choice("New folder", "folder", () => commands.create(directory, "directory")),
    choice("Upload files…", "upload", () => upload(directory, "files")),
    choice("Upload a folder…", "upload", () => upload(directory, "folder")),
  ];
  const save = choice(kind === "directory" ? "Download as zip" : "Download", "download", () =>
    commands.download({ path, kind }),
  );
  if (!item) return [adding, [save, choice("Collapse all", "compress", () => commands.outline.collapseAll())]];

  const taking = [save, choice("Copy path", "copy", () => commands.copyPath(path))];
  if (mount?.virtual) return [adding, taking, [choice("Clear workspace…", "trash", () => commands.clearWorkspace())]];
  if (mount) return [adding, taking, [detach]];
  const changing = [
    choice("Rename", "pencil", () => commands.rename(item), "F2"),
    choice("Delete…", "trash", () => commands.remove(item), "Delete"),
  ];
  return [adding, taking, changing];
}
