// All that is stored, as the items of a backup. A folder comes before what its project holds.
import { all as knownFolders, workspace } from "../folders.js";
import { likenessOf, stillAwaited } from "./awaited.js";
import { bytesOf } from "./format.js";
import { draftsOf, projectsWithDrafts, workspaceFiles } from "./storage.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Bytes, Head } from "./format.js" */
/** @typedef {{head: Head, body: Bytes}} Stored */

const empty = new Uint8Array();

/** @param {string} id of a project that has something to keep, even if its folder has been lost */
async function folderItem(id) {
  const known = (await knownFolders()).find((folder) => folder.id === id);
  const awaited = (await stillAwaited()).find((folder) => folder.id === id);
  const likeness = known ? await likenessOf(id, known.handle) : (awaited ?? { id, name: "", names: [] });
  return { head: { kind: "folder", ...likeness }, body: empty };
}

/**
 * @param {Client} client
 * @param {(key: string) => void} onLeftOut hears of each record of the core's that an import would refuse
 * @returns {AsyncGenerator<Stored>}
 */
export async function* storedItems(client, onLeftOut) {
  const groups = (await client.call("backup.list")) ?? [];
  const projects = new Set([...groups.flatMap(({ project }) => project || []), ...(await projectsWithDrafts())]);
  for (const project of projects) {
    if (project !== workspace) yield folderItem(project);
    for (const draft of await draftsOf(project)) {
      yield { head: { kind: "draft", project }, body: bytesOf(JSON.stringify(draft)) };
    }
  }
  for (const { keys } of groups) {
    const { records, data, leftOut = [] } = await client.call("backup.export", { keys });
    for (const key of leftOut) onLeftOut(key);
    const bytes = new Uint8Array(await data.arrayBuffer());
    let at = 0;
    for (const { key, size } of records ?? []) {
      yield { head: { kind: "record", key }, body: bytes.subarray(at, at + size) };
      at += size;
    }
  }
  for (const [path, details] of await workspaceFiles.inventory()) {
    if (!details) yield { head: { kind: "directory", path }, body: empty };
    else yield { head: { kind: "file", path, modified: details.lastModified }, body: await workspaceFiles.read(path) };
  }
}
