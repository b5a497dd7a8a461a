// Merging what belongs to a project, and telling which project here that is.
import { answer } from "../database.js";
import { all as knownFolders, workspace } from "../folders.js";
import { everAwaited, keepAwaited, likenessOf, recognise } from "./awaited.js";
import { mergeConversation } from "./conversations.js";
import { parse } from "./format.js";
import { orderFields } from "./shapes.js";
import { decode, draftsOf, encode, inDrafts, putAll, recordsBelow, recordVersion, withLock } from "./storage.js";

/** @import { Likeness } from "./awaited.js" */
/** @import { Automation, Load, Project } from "./contents.js" */
/** @import { Bytes } from "./format.js" */
/** @import { Report } from "./index.js" */

const maxNotes = 20;
const randomId = () => crypto.randomUUID().replaceAll("-", "");

/**
 * Gives the id here of each project of a backup. A folder that is not known keeps its id, and is awaited.
 * @param {Likeness[]} folders
 */
export async function placeFolders(folders) {
  const known = await knownFolders();
  const places = new Map([[workspace, workspace]]);
  for (const { id, joined } of await everAwaited()) places.set(id, joined ?? id);
  for (const { id } of known) places.set(id, id);

  const taken = new Set(folders.map(({ id }) => places.get(id)));
  const strangers = folders.filter(({ id }) => !places.has(id));
  const namesakes = known.filter(
    ({ id, handle }) => !taken.has(id) && strangers.some(({ name }) => name === handle.name),
  );
  const free = await Promise.all(namesakes.map(({ id, handle }) => likenessOf(id, handle)));
  for (const folder of strangers) {
    const match = recognise(folder, free);
    const joined = match && recognise(match, strangers) === folder ? match.id : undefined;
    await keepAwaited({ ...folder, joined });
    places.set(folder.id, joined ?? folder.id);
  }
  return places;
}

/** @type {(id: string, project: Project, report: Report) => Promise<void>} */
export async function mergeProject(id, { conversations, notes, automations, drafts }, report) {
  for (const conversation of conversations.values()) {
    const outcome = await mergeConversation(id, conversation);
    if (outcome !== "present") report.added.conversations++;
    if (outcome === "copied") report.copiedConversations.push(conversation.summary.title ?? "");
  }
  await mergeNotes(id, notes, report);
  report.added.automations += await withLock("automations/edit", () => mergeAutomations(id, automations));
  for (const load of drafts) if (await mergeDraft(id, load)) report.added.drafts++;
}

/** @type {(project: string, notes: string[], report: Report) => Promise<void>} */
async function mergeNotes(project, notes, report) {
  const here = (await recordsBelow(`notes/${project}/`)).map(([, note]) => decode(note));
  const missing = [...new Set(notes)].filter((text) => !here.some((note) => note.text === text));
  const fitting = missing.splice(0, Math.max(0, maxNotes - here.length));
  const last = Number(here.at(-1)?.id ?? 0);
  await putAll(
    fitting.map((text, index) => {
      const id = String(last + index + 1).padStart(8, "0");
      return [`notes/${project}/${id}`, encode({ id, text })];
    }),
  );
  report.added.notes += fitting.length;
  report.notesLeftOut = report.notesLeftOut.concat(missing);
}

/** @param {Record<string, any>} item What was ordered, whatever has come of it since. */
const orderOf = (item) => JSON.stringify([item.rule?.first, Object.keys(orderFields).map((name) => item[name] ?? "")]);

/** @type {(project: string, automations: Automation[]) => Promise<number>} */
async function mergeAutomations(project, automations) {
  const everywhere = (await recordsBelow("automations/items/")).map(([, item]) => decode(item));
  const ids = new Set(everywhere.map(({ id }) => id));
  const orders = new Set(everywhere.filter((item) => item.project === project).map(orderOf));
  const missing = automations.filter(({ item }) => !orders.has(orderOf(item)));
  /** @type {[string, Bytes][]} */
  const records = [["automations/revision", encode(randomId())]];
  for (const { item, seen } of missing) {
    // A watch's memory goes by its id alone, so no two may share one. Ids start with their time, and sort by it.
    const id = ids.has(item.id) ? item.id.slice(0, 11) + randomId().slice(0, 8) : item.id;
    ids.add(id);
    records.push([`automations/items/${project}/${id}`, encode({ ...item, id, project, paused: true, why: "" })]);
    for (const [page, load] of seen) records.push([`automations/seen/${id}/${page}`, await load()]);
  }
  if (missing.length > 0) await putAll(records);
  return missing.length;
}

/** @type {(project: string, load: Load) => Promise<boolean>} */
async function mergeDraft(project, load) {
  const { path, text, version, time } = parse(await load());
  return inDrafts("readwrite", async (records) => {
    const here = await answer(records.getAll(draftsOf(project)));
    if (here.some((draft) => draft.path === path && draft.text === text)) return false;
    records.add({ path, text, version, time: time ?? 0, format: recordVersion }, [project, crypto.randomUUID()]);
    return true;
  });
}
