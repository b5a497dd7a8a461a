// What the page itself stores and a backup holds: the workspace's files and unsaved edits. The rest is the core's.
import { answer, openRecords } from "../database.js";
import { all as knownFolders, workspace } from "../folders.js";
import { tryLock } from "../locks.js";
import { Virtual } from "../virtual.js";
import { stillAwaited } from "./awaited.js";

/** @import { DraftRecord } from "../../ui/editor/drafts.js" */

export const workspaceFiles = new Virtual();

export const draftFormat = 1;
const inDrafts = openRecords("alcove-drafts", 1);

/** @param {string} project */
const draftKeys = (project) => IDBKeyRange.bound([project], [project, []]);

export async function projectsWithDrafts() {
  const keys = /** @type {string[][]} */ (await inDrafts("readonly", (records) => answer(records.getAllKeys())));
  return keys.map(([project]) => project);
}

/** @type {(project: string) => Promise<DraftRecord[]>} */
export const draftsOf = (project) => inDrafts("readonly", (records) => answer(records.getAll(draftKeys(project))));

/** @param {string} project */
export const deleteDrafts = (project) => inDrafts("readwrite", async (records) => records.delete(draftKeys(project)));

/** @type {(project: string, draft: DraftRecord) => Promise<boolean>} false if the project has it already */
export function addDraft(project, { path, text, version, encoding, endings, time }) {
  return inDrafts("readwrite", async (records) => {
    const here = await answer(records.getAll(draftKeys(project)));
    if (here.some((draft) => draft.path === path && draft.text === text)) return false;
    const draft = { path, text, version, encoding, endings, time: time ?? 0, format: draftFormat };
    records.add(draft, [project, crypto.randomUUID()]);
    return true;
  });
}

/**
 * Runs work while no tab can run a turn, change a file or open a new folder.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function undisturbed(work) {
  return navigator.locks.request("folders", async () => {
    const projects = new Set([
      workspace,
      ...[...(await knownFolders()), ...(await stillAwaited())].map(({ id }) => id),
    ]);
    const releases = await Promise.all([...projects].map((id) => tryLock(`alcove:journal/${id}/lock`)));
    try {
      const { held = [] } = await navigator.locks.query();
      const unattended = held.some(({ name }) => name?.startsWith("alcove:automations/conversation/"));
      if (unattended || releases.includes(null)) {
        throw new Error(
          "A turn or an automation is running in an Alcove tab. Let it finish or stop it, then try again.",
        );
      }
      return await work();
    } finally {
      for (const release of releases) release?.();
    }
  });
}
