// The browser's storage, as a backup reads and writes it. "Stored state" in docs/architecture.md lists the keys.
import { answer, openRecords } from "../database.js";
import { all as knownFolders, workspace } from "../folders.js";
import { tryLock } from "../locks.js";
import { Virtual } from "../virtual.js";
import { stillAwaited } from "./awaited.js";
import { bytesOf, damaged, newer, parse } from "./format.js";

/** @import { Bytes } from "./format.js" */

const storeName = "alcove";
export const recordVersion = 1;

export const inStore = openRecords(storeName, 1);
export const inDrafts = openRecords("alcove-drafts", 1);
export const workspaceFiles = new Virtual();

/** @param {string} prefix */
export const below = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {string} project */
export const draftsOf = (project) => IDBKeyRange.bound([project], [project, []]);

/** @param {unknown} data */
export const encode = (data) => bytesOf(JSON.stringify({ v: recordVersion, data }));

/** @param {Bytes} bytes */
export function decode(bytes) {
  const { v, data, ...others } = parse(bytes) ?? {};
  if (v > recordVersion) throw newer();
  if (v !== recordVersion || Object.keys(others).length > 0) throw damaged("a record has no version");
  return data;
}

/**
 * Gives all records below the prefixes as they were at one moment, in that order.
 * @param {string[]} prefixes
 * @returns {Promise<[string, Bytes][]>}
 */
export function recordsBelow(...prefixes) {
  return inStore("readonly", async (records) => {
    const lists = prefixes.map(below).map(async (range) => {
      const [keys, values] = await Promise.all([answer(records.getAllKeys(range)), answer(records.getAll(range))]);
      return keys.map((key, index) => /** @type {[string, Bytes]} */ ([key, values[index]]));
    });
    return (await Promise.all(lists)).flat();
  });
}

/** @type {(key: string) => Promise<Bytes | undefined>} */
export const recordAt = (key) => inStore("readonly", (records) => answer(records.get(key)));

/** @param {[string, Bytes][]} pairs stored all together, or not at all */
export function putAll(pairs) {
  return inStore("readwrite", async (records) => {
    for (const [key, value] of pairs) records.put(value, key);
  });
}

/**
 * Waits for one of the locks that the core takes for a moment.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(name, work) {
  return navigator.locks.request(`${storeName}:${name}`, work);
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
    const releases = await Promise.all([...projects].map((id) => tryLock(`${storeName}:journal/${id}/lock`)));
    try {
      const { held = [] } = await navigator.locks.query();
      const unattended = held.some(({ name }) => name?.startsWith(`${storeName}:automations/conversation/`));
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
