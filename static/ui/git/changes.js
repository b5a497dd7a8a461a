// What the two letters of `git status --short` mean to the tree and the editor.
import { ancestorsOf } from "../files/paths.js";

/** @import { Diff, GitChange } from "../../protocol.js" */
/** @import { Mark, Marks } from "../files/marks.js" */

/** @type {Record<string, Mark & {status: Diff["status"]}>} */
const kinds = {
  modified: { symbol: "M", label: "Modified since the last commit", tone: "warning", status: "changed" },
  added: { symbol: "A", label: "Added to git", tone: "new", status: "added" },
  untracked: { symbol: "U", label: "Not tracked by git", tone: "new", status: "added" },
  deleted: { symbol: "D", label: "Deleted from git", tone: "danger", status: "deleted" },
  conflict: { symbol: "!", label: "In conflict", tone: "danger", status: "changed" },
};

/** @type {Mark} */
const holdsChanges = { symbol: "•", label: "Holds uncommitted changes", tone: "warning" };
/** @type {Mark} */
const holdsConflict = { symbol: "!", label: "Holds a conflict", tone: "danger" };

/** @param {string} code */
export function kindOf(code) {
  if (/U|AA|DD/.test(code)) return kinds.conflict;
  if (code === "??") return kinds.untracked;
  if (code.includes("D")) return kinds.deleted;
  return code.includes("A") ? kinds.added : kinds.modified;
}

/**
 * @param {GitChange[]} changes
 * @returns {Marks}
 */
export function marksOf(changes) {
  /** @type {Marks} */
  const marks = new Map();
  for (const { path, code } of changes) {
    const kind = kindOf(code);
    // A repository inside this one is listed as a directory.
    const name = path.replace(/\/$/, "");
    marks.set(name, kind);
    for (const directory of ancestorsOf(name)) {
      if (kind === kinds.conflict) marks.set(directory, holdsConflict);
      else if (!marks.has(directory)) marks.set(directory, holdsChanges);
    }
  }
  return marks;
}
