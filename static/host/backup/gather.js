// This browser's storage as the items of a backup. Each owner comes before what it owns.
import { answer } from "../database.js";
import { all as knownFolders, workspace } from "../folders.js";
import { likenessOf, stillAwaited } from "./awaited.js";
import { bytesOf } from "./format.js";
import { below, draftsOf, inDrafts, inStore, recordAt, recordsBelow, workspaceFiles } from "./storage.js";

/** @import { Bytes, Head, Item } from "./format.js" */

/** @type {(head: Head, body?: Bytes) => Item} */
const item = (head, body = new Uint8Array()) => ({ head, body, load: async () => body });

/** @param {[string, Bytes]} record */
const recordItem = ([key, body]) => ({
  head: { kind: "record", key },
  body,
  load: async () => /** @type {Bytes} */ (await recordAt(key)),
});

/** @param {string} key */
const lastPart = (key) => key.slice(key.lastIndexOf("/") + 1);

/** @param {string} project */
export const prefixesOf = (project) =>
  ["conversations", "notes", "automations/items"].map((area) => `${area}/${project}/`);

/** The projects that have anything to keep, even if their folder has been lost. */
async function projectsInUse() {
  /** @type {(prefix: string) => Promise<string[]>} */
  const ownersBelow = async (prefix) =>
    (await inStore("readonly", (records) => answer(records.getAllKeys(below(prefix))))).map(
      (key) => String(key).slice(prefix.length).split("/")[0],
    );
  const owners = await Promise.all(["conversations/", "notes/", "automations/items/"].map(ownersBelow));
  const drafts = /** @type {string[][]} */ (await inDrafts("readonly", (records) => answer(records.getAllKeys())));
  return new Set([...owners.flat(), ...drafts.map(([project]) => project)]);
}

/** @param {string} id */
async function folderItem(id) {
  const known = (await knownFolders()).find((folder) => folder.id === id);
  const awaited = (await stillAwaited()).find((folder) => folder.id === id);
  const likeness = known ? await likenessOf(id, known.handle) : (awaited ?? { id, name: "", names: [] });
  return item({ kind: "folder", ...likeness });
}

/**
 * @param {string} project
 * @returns {AsyncGenerator<Item>}
 */
export async function* projectItems(project) {
  if (project !== workspace) yield folderItem(project);
  const [shelf, notes, automations] = prefixesOf(project);
  for (const summary of await recordsBelow(`${shelf}summaries/`)) {
    const id = lastPart(summary[0]);
    const records = await recordsBelow(`${shelf}entries/${id}/`, `${shelf}images/${id}/`);
    if (records.length > 0) yield* [summary, ...records].map(recordItem);
  }
  yield* (await recordsBelow(notes)).map(recordItem);
  for (const automation of await recordsBelow(automations)) {
    yield* [automation, ...(await recordsBelow(`automations/seen/${lastPart(automation[0])}/`))].map(recordItem);
  }
  for (const draft of await inDrafts("readonly", (records) => answer(records.getAll(draftsOf(project))))) {
    yield item({ kind: "draft", project }, bytesOf(JSON.stringify(draft)));
  }
}

/** @returns {AsyncGenerator<Item>} */
export async function* allItems() {
  for (const key of ["settings", "vault"]) {
    const body = await recordAt(key);
    if (body) yield recordItem([key, body]);
  }
  for (const project of await projectsInUse()) yield* projectItems(project);
  for (const [path, details] of await workspaceFiles.inventory()) {
    if (!details) {
      yield item({ kind: "directory", path });
      continue;
    }
    const load = () => workspaceFiles.read(path);
    yield { head: { kind: "file", path, modified: details.lastModified }, body: await load(), load };
  }
}
