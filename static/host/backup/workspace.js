// Merging the virtual workspace. Nothing there is overwritten: what differs is stored beside it.
import { HIDDEN } from "../project-workspace.js";
import { parentOf } from "../virtual.js";
import { sameBytes } from "./format.js";
import { workspaceFiles } from "./storage.js";

/** @import { Details, Restored } from "../virtual.js" */
/** @import { Contents, WorkspaceFile } from "./contents.js" */
/** @import { Report } from "./index.js" */

// Each transaction waits for the disk, so small files share one.
const batchBytes = 16 << 20;
const batchEntries = 1000;

/** @type {(path: string, attempt: number) => string} */
function variant(path, attempt) {
  const mark = attempt === 1 ? " (imported)" : ` (imported ${attempt})`;
  return path.replace(/(?<=[^/])(\.[^./]*)?$/, `${mark}$1`);
}

/** @type {(path: string, details: Details | null, file: WorkspaceFile | null) => Promise<boolean>} */
async function holds(path, details, file) {
  if (!details || !file) return !details && !file;
  return details.size === file.size && sameBytes(await workspaceFiles.read(path), await file.load());
}

/**
 * Gives the first name that is free or holds the same already, and that no other entry of the backup has.
 * @param {string} wanted
 * @param {WorkspaceFile | null} file
 * @param {Map<string, Details | null>} here
 * @param {(path: string) => boolean} reserved
 */
async function findName(wanted, file, here, reserved) {
  for (let attempt = 0; ; attempt++) {
    const path = attempt ? variant(wanted, attempt) : wanted;
    const details = here.get(path);
    if (!reserved(path) && (details === undefined || (await holds(path, details, file)))) return path;
  }
}

/**
 * @param {Contents["workspace"]} entries
 * @param {Map<string, string>} projects the id here of each project of the backup, which its attachments follow
 * @param {Report} report
 * @param {(bytes: number) => void} onProgress
 */
export async function mergeWorkspace(entries, projects, report, onProgress) {
  const here = await workspaceFiles.inventory();
  /** @type {Map<string, string>} */
  const placed = new Map();
  const used = new Set();
  /** @type {Restored[]} */
  const batch = [];
  let done = 0;
  let storedAt = 0;
  for (const [own, file] of entries) {
    const parent = parentOf(own);
    const base = own.slice(parent.length + 1);
    const wanted = parent === "." ? own : `${placed.get(parent)}/${(parent === HIDDEN && projects.get(base)) || base}`;
    const path = await findName(wanted, file, here, (name) => used.has(name) || (name !== own && entries.has(name)));
    placed.set(own, path);
    used.add(path);
    done += file?.size ?? 0;
    if (here.has(path)) continue;
    batch.push({ path, file: file && { bytes: await file.load(), lastModified: file.modified } });
    report.added[file ? "files" : "directories"]++;
    if (path !== wanted) report.renamedFiles.push({ path: own, as: path });
    if (batch.length < batchEntries && done - storedAt < batchBytes) continue;
    await workspaceFiles.restore(batch.splice(0));
    storedAt = done;
    onProgress(done);
  }
  if (batch.length > 0) await workspaceFiles.restore(batch);
}
