// One IndexedDB table behind promises.

const table = "records";

/** @param {string} name */
export function openTable(name) {
  const within = openRecords(name, 1);

  /**
   * Makes one request, and resolves to its result once the transaction is on disk.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(records: IDBObjectStore) => IDBRequest<T>} makeRequest
   * @returns {Promise<T>}
   */
  return async function transact(mode, makeRequest) {
    return (await within(mode, async (records) => makeRequest(records))).result;
  };
}

/**
 * @param {string} name
 * @param {number} version A database of a later version fails every transaction with a VersionError.
 */
export function openRecords(name, version) {
  /** @type {Promise<IDBDatabase> | null} */
  let connection = null;
  const disconnect = () => {
    connection = null;
  };

  /**
   * Does all of the work or none of it, and resolves once it is on disk. The work may await only `answer`.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(records: IDBObjectStore) => Promise<T>} work
   * @returns {Promise<T>}
   */
  return async function within(mode, work) {
    connection ??= connect(name, version, disconnect);
    const transaction = (await connection).transaction(table, mode, { durability: "strict" });
    return new Promise((resolve, reject) => {
      const outcome = work(transaction.objectStore(table));
      transaction.oncomplete = () => resolve(outcome);
      transaction.onabort = () => reject(transaction.error);
      outcome.catch((error) => {
        reject(transaction.error ?? error);
        try {
          transaction.abort();
        } catch {
          // It has ended already.
        }
      });
    });
  };
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {string} name
 * @param {number} version
 * @param {() => void} onLost called when there is no connection after all, as when site data is cleared
 * @returns {Promise<IDBDatabase>}
 */
function connect(name, version, onLost) {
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
