// Everything that Alcove keeps for the user, out to one file and back.
import { keepAwaited, stillAwaited } from "./awaited.js";
import { Contents } from "./contents.js";
import { placeFolders } from "./folders.js";
import { parse, Refusal, readItems, Writer } from "./format.js";
import { storedItems } from "./items.js";
import { addDraft, deleteDrafts, draftsOf, undisturbed } from "./storage.js";
import { mergeWorkspace } from "./workspace.js";

/** @import { Client } from "../../alcove.js" */
/** @import { BackupGroup, BackupReport, Settings } from "../../protocol.js" */
/** @import { Bytes } from "./format.js" */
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

/** @type {(report: Report, part: BackupReport) => void} */
function addToReport(report, { copiedConversations = [], notesLeftOut = [], settings, offered, otherVault, ...added }) {
  for (const kind of /** @type {(keyof typeof added)[]} */ (Object.keys(added))) report.added[kind] += added[kind];
  report.copiedConversations.push(...copiedConversations);
  report.notesLeftOut.push(...notesLeftOut);
  Object.assign(report.settings, settings);
  Object.assign(report.offered, offered);
  report.otherVault ??= otherVault;
}

/** @param {Report} report */
export const changedAnything = ({ added, settings }) =>
  Object.values(added).some((count) => count > 0) || Object.keys(settings).length > 0;

export const backupName = () => `alcove-${new Date().toLocaleDateString("sv")}.alcove`;

/** The browser holds only so much in blobs: a few hundred megabytes at worst. `exportTo` has no such limit. */
export class NoRoom extends Error {}

/**
 * Makes a backup. A stored record that an import would refuse fails it, unless `onLeftOut` is there to name it.
 * @param {Client} client
 * @param {ExportOptions} [options]
 */
export async function exportAll(client, options = {}) {
  /** @type {Blob[]} */
  const parts = [];
  await writeAll(client, options, async (chunk) => {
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
 * @param {Client} client
 * @param {FileSystemFileHandle} handle
 * @param {ExportOptions} [options]
 */
export async function exportTo(client, handle, options = {}) {
  const stream = await handle.createWritable();
  try {
    await writeAll(client, options, (chunk) => stream.write(chunk));
    await stream.close();
  } catch (error) {
    await stream.abort();
    throw error;
  }
  return handle.getFile();
}

/** @param {string} what */
function refuseToLeaveOut(what) {
  throw new Error(`${what} is damaged, too large or from a newer Alcove, so no backup was made.`);
}

/** @type {(client: Client, options: ExportOptions, write: (chunk: Bytes) => Promise<unknown>) => Promise<void>} */
function writeAll(client, { onProgress, signal, onLeftOut = refuseToLeaveOut }, write) {
  return undisturbed(async () => {
    const writer = new Writer(write);
    // Only for its checks, so that no backup is made that cannot be imported.
    const contents = new Contents();
    const load = async () => new Uint8Array();
    for await (const { head, body } of storedItems(client, onLeftOut)) {
      signal?.throwIfAborted();
      try {
        contents.add({ head, body, load });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onLeftOut(head.path ?? head.kind);
        continue;
      }
      await writer.add(head, body);
      onProgress?.({ phase: "exporting", done: writer.size });
    }
    await writer.finish();
  });
}

/**
 * Reads one group of the core's records from the file, in the form in which the core takes them.
 * @param {Contents} contents
 * @param {BackupGroup} group
 */
async function loadGroup(contents, group) {
  const keys = group.keys ?? [];
  /** @type {Bytes[]} */
  const bodies = [];
  for (const key of keys) bodies.push(await /** @type {() => Promise<Bytes>} */ (contents.records.get(key))());
  return { records: keys.map((key, index) => ({ key, size: bodies[index].length })), data: new Blob(bodies) };
}

/**
 * Checks a whole backup, then adds what is missing here. Restart the client afterwards if anything has changed.
 * @param {Client} client
 * @param {Blob} file
 * @param {Options} [options] `signal` stops it for as long as nothing has been written.
 */
export async function importAll(client, file, { onProgress, signal } = {}) {
  const contents = new Contents();
  let done = 0;
  /** @param {number} bytes */
  function checked(bytes) {
    signal?.throwIfAborted();
    done += bytes;
    onProgress?.({ phase: "checking", done, total: file.size });
  }
  for await (const item of readItems(file)) {
    contents.add(item);
    checked(item.head.kind === "record" ? 0 : item.body.length);
  }
  const groups = (await client.call("backup.group", { keys: [...contents.records.keys()] })) ?? [];
  for (const group of groups) {
    if (group.project) contents.expectProject(group.project);
    const records = await loadGroup(contents, group);
    await client.call("backup.check", records);
    checked(records.data.size);
  }
  return undisturbed(async () => {
    signal?.throwIfAborted();
    try {
      return await merge(client, contents, groups, onProgress);
    } catch (cause) {
      const { name, message } = /** @type {Error} */ (cause);
      const why = name === "QuotaExceededError" ? "The browser's storage is full. Free some disk space" : message;
      const advice = "Importing the file again adds the rest.";
      throw new Error(`The import stopped part of the way: ${why.replace(/\.$/, "")}. ${advice}`, { cause });
    }
  });
}

/** @type {(client: Client, contents: Contents, groups: BackupGroup[], onProgress: Options["onProgress"]) => Promise<Report>} */
async function merge(client, contents, groups, onProgress) {
  const { folders, drafts, workspace } = contents;
  const report = emptyReport();
  const total = [...workspace.values()].reduce((sum, file) => sum + (file?.size ?? 0), 0);
  onProgress?.({ phase: "importing", done: 0, total });
  const places = await placeFolders(folders);
  for (const group of groups) {
    const records = await loadGroup(contents, group);
    addToReport(report, await client.call("backup.import", { ...records, project: places.get(group.project) }));
  }
  for (const { project, load } of drafts) {
    if (await addDraft(places.get(project) ?? project, parse(await load()))) report.added.drafts++;
  }
  await mergeWorkspace(workspace, places, report, (done) => onProgress?.({ phase: "importing", done, total }));
  return report;
}

/**
 * Gives what an awaited folder holds to a project here, for a folder that was renamed or not recognised.
 * @param {Client} client
 * @param {string} awaitedId
 * @param {string} project
 */
export function joinFolder(client, awaitedId, project) {
  return undisturbed(async () => {
    const folder = (await stillAwaited()).find(({ id }) => id === awaitedId);
    const report = emptyReport();
    if (!folder || awaitedId === project) return report;
    addToReport(report, await client.call("backup.move", { from: awaitedId, to: project }));
    for (const draft of await draftsOf(awaitedId)) if (await addDraft(project, draft)) report.added.drafts++;
    await keepAwaited({ ...folder, joined: project });
    await deleteDrafts(awaitedId);
    return report;
  });
}
