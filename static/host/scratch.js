// A temporary file in the origin-private file system, for the text that a search has no memory for. Reading it
// takes microseconds, where a file of the user's folder takes half a millisecond.

const directoryName = "scratch";
const scratchDirectory = async (create = false) =>
  (await navigator.storage.getDirectory()).getDirectoryHandle(directoryName, { create });

/** Removes what closed tabs have left. The browser refuses to remove a file that a live one holds. */
async function sweep() {
  const directory = await scratchDirectory();
  for (const name of await Array.fromAsync(directory.keys())) await directory.removeEntry(name).catch(() => {});
}

export function openScratch() {
  const swept = sweep().catch(() => {});
  /** @type {import("./model/download.js").OpenFile | undefined} */
  let file;
  let bytes = new Uint8Array();

  /** @param {number} size */
  function buffer(size) {
    if (bytes.length < size) bytes = new Uint8Array(2 * size);
    return bytes.subarray(0, size);
  }

  /**
   * An exception would end the Go program, and the text can be had from the folder instead.
   * @param {() => number | undefined} transfer
   */
  function moved(transfer) {
    try {
      return transfer() ?? 0;
    } catch {
      return 0;
    }
  }

  return {
    buffer,
    async create() {
      if (file) return;
      await swept;
      const directory = await scratchDirectory(true);
      const handle = await directory.getFileHandle(crypto.randomUUID(), { create: true });
      file = await /** @type {any} */ (handle).createSyncAccessHandle();
    },
    /** @type {(size: number, at: number) => number} Writes what was put into `buffer`. */
    write: (size, at) => moved(() => file?.write(buffer(size), { at })),
    /** @type {(size: number, at: number) => Uint8Array} */
    read: (size, at) => buffer(moved(() => file?.read(buffer(size), { at }))),
    async remove() {
      file?.close();
      await sweep().catch(() => {});
    },
  };
}
