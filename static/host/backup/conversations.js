// Merging conversations. A log only grows, so of two that agree as far as the shorter goes, the longer is both.
import { bytesOf, checksum, sameBytes, textOf } from "./format.js";
import { decode, encode, putAll, recordAt, recordsBelow } from "./storage.js";

/** @import { Conversation } from "./contents.js" */
/** @import { Bytes } from "./format.js" */

/**
 * Parsing the entry instead would round the large numbers in a call's arguments.
 * @type {(entry: Bytes, from: string, to: string) => Bytes}
 */
const moved = (entry, from, to) => bytesOf(textOf(entry).replace(`"conversation":"${from}"`, `"conversation":"${to}"`));

/**
 * The id comes from where the two parted, so that the next import finds the same copy.
 * @type {(id: string, parting: Bytes) => Promise<string>}
 */
async function branchId(id, parting) {
  const sum = new DataView((await checksum(bytesOf(id + textOf(parting)))).buffer);
  return `${id.slice(0, 60)}-${sum.getBigUint64(0).toString(36)}`;
}

/**
 * Finds the id under which the entries continue what is here, and how many of them are here already.
 * @param {string} shelf
 * @param {string} id
 * @param {Bytes[]} entries
 * @returns {Promise<{id: string, entries: Bytes[], present: number}>}
 */
async function place(shelf, id, entries) {
  const here = await recordsBelow(`${shelf}entries/${id}/`);
  const parting = entries.find((entry, index) => index < here.length && !sameBytes(entry, here[index][1]));
  if (!parting) return { id, entries, present: here.length };
  const branch = await branchId(id, parting);
  const copy = entries.map((entry) => moved(entry, id, branch));
  return place(shelf, branch, copy);
}

/**
 * @param {string} project
 * @param {Conversation} conversation
 * @returns {Promise<"present" | "added" | "copied">} "copied" is added beside one that went on differently
 */
export async function mergeConversation(project, { summary, entries: loads, images }) {
  const shelf = `conversations/${project}/`;
  const loaded = [];
  for (const load of loads) loaded.push(await load());
  const { id, entries, present } = await place(shelf, summary.id, loaded);
  if (present >= entries.length) return "present";

  const stored = await recordAt(`${shelf}summaries/${id}`);
  const copied = id !== summary.id && !stored;
  const line = stored ? decode(stored) : { id, title: `${summary.title ?? ""}${copied ? " (imported)" : ""}` };
  line.updatedAt = Math.max(line.updatedAt ?? 0, summary.updatedAt ?? 0);
  /** @type {[string, Bytes][]} */
  const records = [[`${shelf}summaries/${id}`, encode(line)]];
  for (let seq = present + 1; seq <= entries.length; seq++) {
    records.push([`${shelf}entries/${id}/${String(seq).padStart(8, "0")}`, entries[seq - 1]]);
  }
  for (const [hash, load] of images) {
    const key = `${shelf}images/${id}/${hash}`;
    if (!(await recordAt(key))) records.push([key, await load()]);
  }
  await putAll(records);
  return copied ? "copied" : "added";
}
