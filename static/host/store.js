// The core's store: keys and bytes in IndexedDB.
import { openTable } from "./database.js";
import { tryLock } from "./locks.js";

/** @param {string} prefix */
const below = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {string} name */
export function openStore(name) {
  const transact = openTable(name);
  const change = sharedChange(transact);
  return {
    /** @param {string} key */
    get: (key) => transact("readonly", (records) => records.get(key)),
    put: change,
    /** @param {string} key */
    delete: (key) => change(key, null),
    /** @param {string} prefix One string, with spaces between the keys, crosses into Go at once. */
    keys: async (prefix) => (await transact("readonly", (records) => records.getAllKeys(below(prefix)))).join(" "),
    /** @param {string} prefix */
    values: (prefix) => transact("readonly", (records) => records.getAll(below(prefix))),
    /** @param {string} lock */
    tryLock: (lock) => tryLock(`${name}:${lock}`),
  };
}

/**
 * Changes that are made at the same moment share a transaction, and so one wait for the disk. Null deletes.
 * @param {ReturnType<typeof openTable>} transact
 * @returns {(key: string, value: Uint8Array | null) => Promise<unknown>}
 */
function sharedChange(transact) {
  /** @type {Map<string, Uint8Array | null>} */
  let waiting = new Map();
  /** @type {Promise<unknown>} */
  let stored;
  function flush() {
    const group = [...waiting];
    waiting = new Map();
    /** @type {(records: IDBObjectStore) => IDBRequest} */
    const request = (records) =>
      group.map(([key, value]) => (value ? records.put(value, key) : records.delete(key)))[0];
    return transact("readwrite", request);
  }
  return (key, value) => {
    if (waiting.size === 0) stored = Promise.resolve().then(flush);
    waiting.set(key, value);
    return stored;
  };
}
