// The core's store: keys and bytes in IndexedDB.
import { openTable } from "./database.js";
import { tryLock } from "./locks.js";

/** @param {string} prefix */
const below = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {string} name */
export function openStore(name) {
  const transact = openTable(name);
  return {
    /** @param {string} key */
    get: (key) => transact("readonly", (records) => records.get(key)),
    /** @type {(key: string, value: Uint8Array) => Promise<unknown>} */
    put: (key, value) => transact("readwrite", (records) => records.put(value, key)),
    /** @param {string} key */
    delete: (key) => transact("readwrite", (records) => records.delete(key)),
    /** @param {string} prefix */
    keys: (prefix) => transact("readonly", (records) => records.getAllKeys(below(prefix))),
    /** @param {string} prefix */
    values: (prefix) => transact("readonly", (records) => records.getAll(below(prefix))),
    /** @param {string} lock */
    tryLock: (lock) => tryLock(`${name}:${lock}`),
  };
}
