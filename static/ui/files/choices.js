// What the menu offers for the selected rows, or for the project as a whole.
import { shortcutName } from "../frame/shortcuts.js";
import { describePaths, movable } from "./moves.js";
import { directoryAt } from "./outline.js";

/** @import { Commands } from "./commands.js" */
/** @import { Item } from "./directory.js" */
/** @import { Choice } from "./menu.js" */

/**
 * @param {Item | undefined} item
 * @param {Commands} commands
 * @param {(directory: string, what: "files" | "folder") => void} upload
 * @param {(paths: string[]) => void} askWhere
 * @returns {Choice[][]}
 */
export function choicesFor(item, commands, upload, askWhere) {
  const directory = directoryAt(item);
  const { path = "", kind = "directory", mount } = item ?? {};
  /** @type {(label: string, icon: Choice["icon"], run: () => void, keys?: string) => Choice} */
  const choice = (label, icon, run, keys) => ({ label, icon, run, keys });
  const detach = choice("Detach", "close", () => commands.detach(path));
  if (mount?.lapsed) return [[choice("Reconnect", "folder", () => commands.reconnect(path)), detach]];

  const { outline, moves } = commands;
  const paths = item ? movable(outline.selection.items) : [];
  const several = paths.length > 1 ? ` ${describePaths(paths)}` : "";
  const moving = [
    choice(`Cut${several}`, "cut", () => moves.cut(paths), shortcutName("X")),
    choice(`Move${several} to…`, "move", () => askWhere(paths)),
  ];
  if (several) return [moving];
  const paste = choice(
    `Paste ${describePaths([...outline.cut])}`,
    "paste",
    () => moves.paste(directory),
    shortcutName("V"),
  );
  const pasting = outline.cut.size > 0 ? [paste] : [];

  const adding = [
    ...pasting,
    choice("New file", "file", () => commands.create(directory, "file")),
    choice("New folder", "folder", () => commands.create(directory, "directory")),
    choice("Upload files…", "upload", () => upload(directory, "files")),
    choice("Upload a folder…", "upload", () => upload(directory, "folder")),
  ];
  const save = choice(kind === "directory" ? "Download as zip" : "Download", "download", () =>
    commands.download({ path, kind }),
  );
  if (!item) return [adding, [save, choice("Collapse all", "compress", () => outline.collapseAll())]];

  const taking = [save, choice("Copy path", "copy", () => commands.copyPath(path))];
  if (mount?.virtual) return [adding, taking, [choice("Clear workspace…", "trash", () => commands.clearWorkspace())]];
  if (mount) return [adding, taking, [detach]];
  const changing = [
    ...moving,
    choice("Rename", "pencil", () => commands.rename(item), "F2"),
    choice("Delete…", "trash", () => commands.remove(item), "Delete"),
  ];
  return [adding, taking, changing];
}
