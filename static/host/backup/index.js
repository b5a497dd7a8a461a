// Everything that Alcove keeps for the user, out to one file and back.
import { keepAwaited, stillAwaited } from "./awaited.js";
import { Contents } from "./contents.js";
import { Refusal, readItems, Writer } from "./format.js";
import { allItems, prefixesOf, projectItems } from "./gather.js";
import { mergeProject, placeFolders } from "./projects.js";
import { mergeSettings, mergeVault } from "./settings.js";
import { below, draftsOf, encode, inDrafts, inStore, undisturbed, withLock } from "./storage.js";
import { mergeWorkspace } from "./workspace.js";

/** @import { Settings } from "../../protocol.js" */
/** @typedef {{phase: "exporting" | "checking" | "importing", done: number, total?: number}} Progress in bytes */
/** @typedef {{onProgress?: (progress: Progress) => void, signal?: AbortSignal}} Options */
/** @typedef {Options & {onLeftOut?: (what: string) => void}} ExportOptions */

/**
 * @typedef {object} Report
 * @property {Record<"conversations" | "notes" | "automations" | "drafts" | "files" | "directories" | "vaults", number>} added
 * @property {string[]} copiedConversations The titles of those that went on differently here, and are now there twice.
 * @property {{path: string, as: string}[]} renamedFiles
 * @property {string[]} notesLeftOut Those for which their project had no room.
 * @property {Partial<Settings>} settings Those that were taken over.
 * @property {Partial<Settings>} offered Those that only the user may take over, through `configure`.
 * @property {string} [otherVault] The backup's vault where there is a different one, as the text for `vault.import`.
 */

/** @returns {Report} */
const emptyReport = () => ({
  added: { conversations: 0, notes: 0, automations: 0, drafts: 0, files: 0, directories: 0, vaults: 0 },
  copiedConversations: [],
  renamedFiles: [],
  notesLeftOut: [],
  settings: {},
  offered: {},
});

/** @param {Report} report */
export const changedAnything = ({ added, settings }) =>
  Object.values(added).some((count) => count > 0) || Object.keys(settings).length > 0;

export const backupName = () => `alcove-${new Date().toLocaleDateString("sv")}.alcove`;

/** The browser holds only so much in blobs: a few hundred megabytes at worst. `exportTo` has no such limit. */
export class NoRoom extends Error {}

/**
 * Makes a backup. A stored record that an import would refuse fails it, unless `onLeftOut` is there to name it.
 * @param {ExportOptions} [options]
 */
export async function exportAll(options = {}) {
  /** @type {Blob[]} */
  const parts = [];
  await writeAll(options, async (chunk) => {
    const part = new Blob([chunk]);
    // A blob that found no room says so only when it is read.
    await part
      .slice(-1)
      .arrayBuffer()
      .catch((cause) => {
        throw new NoRoom("The backup is too large for the browser to hold.", { cause });
      });
    parts.push(part);
  });
  return new File(parts, backupName(), { type: "application/octet-stream" });
}

/**
 * Like `exportAll`, straight to a file, which changes only once the backup is whole.
 * @param {FileSystemFileHandle} handle
 * @param {ExportOptions} [options]
 */
export async function exportTo(handle, options = {}) {
  const stream = await handle.createWritable();
  try {
    await writeAll(options, (chunk) => stream.write(chunk));
    await stream.close();
  } catch (error) {
    await stream.abort();
    throw error;
  }
  return handle.getFile();
}

/** @type {(options: ExportOptions, write: (chunk: import("./format.js").Bytes) => Promise<unknown>) => Promise<void>} */
function writeAll({ onProgress, signal, onLeftOut }, write) {
  return undisturbed(async () => {
    const writer = new Writer(write);
    const contents = new Contents();
    for await (const item of allItems()) {
      signal?.throwIfAborted();
      try {
        contents.add(item);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const what = item.head.key ?? item.head.path ?? item.head.kind;
        if (!onLeftOut) throw new Error(`${what} is damaged, too large or from a newer Alcove, so no backup was made.`);
        onLeftOut(what);
        continue;
      }
      await writer.add(item.head, item.body);
      onProgress?.({ phase: "exporting", done: writer.size });
    }
    await writer.finish();
  });
}

/**
 * Checks a whole backup, then adds what is missing here. Restart the client afterwards if anything has changed.
 * @param {Blob} file
 * @param {Options} [options] `signal` stops it for as long as nothing has been written.
 */
export async function importAll(file, { onProgress, signal } = {}) {
  const contents = new Contents();
  for await (const item of readItems(file)) {
    signal?.throwIfAborted();
    contents.add(item);
    onProgress?.({ phase: "checking", done: item.end, total: file.size });
  }
  return undisturbed(async () => {
    signal?.throwIfAborted();
    try {
      return await merge(contents, onProgress);
    } catch (cause) {
      const { name, message } = /** @type {Error} */ (cause);
      const why = name === "QuotaExceededError" ? "The browser's storage is full. Free some disk space." : message;
      throw new Error(`The import stopped part of the way. ${why} Importing the file again adds the rest.`, { cause });
    }
  });
}

/** @type {(contents: Contents, onProgress: Options["onProgress"]) => Promise<Report>} */
async function merge({ folders, projects, workspace, settings, vault }, onProgress) {
  const report = emptyReport();
  const total = [...workspace.values()].reduce((sum, file) => sum + (file?.size ?? 0), 0);
  onProgress?.({ phase: "importing", done: 0, total });
  if (settings) await mergeSettings(settings, report);
  if (vault) await mergeVault(vault, report);
  const places = await placeFolders(folders);
  for (const [id, project] of projects) await mergeProject(places.get(id) ?? id, project, report);
  await mergeWorkspace(workspace, places, report, (done) => onProgress?.({ phase: "importing", done, total }));
  return report;
}

/**
 * Gives what an awaited folder holds to a project here, for a folder that was renamed or not recognised.
 * @param {string} awaitedId
 * @param {string} project
 */
export function joinFolder(awaitedId, project) {
  return undisturbed(async () => {
    const folder = (await stillAwaited()).find(({ id }) => id === awaitedId);
    const report = emptyReport();
    if (!folder || awaitedId === project) return report;
    const contents = new Contents();
    for await (const item of projectItems(awaitedId)) contents.add(item);
    const held = /** @type {import("./contents.js").Project} */ (contents.projects.get(awaitedId));
    await mergeProject(project, held, report);
    await keepAwaited({ ...folder, joined: project });
    const memories = held.automations.map(({ item }) => `automations/seen/${item.id}/`);
    await withLock("automations/edit", () =>
      inStore("readwrite", async (records) => {
        for (const prefix of [...prefixesOf(awaitedId), ...memories]) records.delete(below(prefix));
        records.put(encode(awaitedId), "automations/revision");
      }),
    );
    await inDrafts("readwrite", async (records) => records.delete(draftsOf(awaitedId)));
    return report;
  });
}
