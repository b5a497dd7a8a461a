// One IndexedDB table behind promises.

const version = 1;
const table = "records";

/** @param {string} name */
export function openTable(name) {
  /** @type {Promise<IDBDatabase> | null} */
  let connection = null;
  const disconnect = () => {
    connection = null;
  };

  /**
   * Makes one request, and resolves to its result once the transaction is on disk.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(records: IDBObjectStore) => IDBRequest<T>} makeRequest
   * @returns {Promise<T>}
   */
  return async function transact(mode, makeRequest) {
    connection ??= connect(name, disconnect);
    const transaction = (await connection).transaction(table, mode, { durability: "strict" });
    const request = makeRequest(transaction.objectStore(table));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  };
}

/**
 * @param {string} name
 * @param {() => void} onLost called when there is no connection after all, as when site data is cleared
 * @returns {Promise<IDBDatabase>}
 */
function connect(name, onLost) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => request.result.createObjectStore(table);
    request.onerror = () => {
      onLost();
      reject(request.error);
    };
    request.onsuccess = () => {
      const database = request.result;
      database.onclose = onLost;
      database.onversionchange = () => {
        database.close();
        onLost();
      };
      resolve(database);
    };
  });
}
