// Stored models, in the origin's private file system: a directory for each, holding the weights and a record.
// The record is written last, so only a whole, checked file has one that says `complete`.

/** @typedef {{id: string, name: string, bytes: number, complete: boolean}} StoredModel */

const version = 1;

async function modelsDirectory() {
  const root = await navigator.storage.getDirectory();
  return root.getDirectoryHandle("alcove-models", { create: true });
}

/**
 * @param {string} id
 * @param {"model.gguf" | "record.json"} name
 */
async function handle(id, name, create = false) {
  const directory = await (await modelsDirectory()).getDirectoryHandle(id, { create });
  return directory.getFileHandle(name, { create });
}

/** @param {string} id */
export function weightsHandle(id, create = false) {
  return handle(id, "model.gguf", create);
}

/** @param {string} id */
export async function weights(id) {
  return (await weightsHandle(id)).getFile();
}

/**
 * @param {string} id
 * @param {string} name
 * @param {boolean} complete
 */
export async function record(id, name, complete) {
  const writable = await (await handle(id, "record.json", true)).createWritable();
  await writable.write(JSON.stringify({ version, name, complete }));
  await writable.close();
}

/**
 * Describes a stored model. One with no readable record counts as incomplete, so it can still be removed.
 * @param {string} id
 * @returns {Promise<StoredModel>}
 */
export async function describe(id) {
  const [file, saved] = await Promise.all([weights(id).catch(() => null), readRecord(id).catch(() => null)]);
  const complete = !!file && saved?.version === version && saved.complete;
  return { id, name: saved?.name ?? id, bytes: file?.size ?? 0, complete };
}

/** @param {string} id */
async function readRecord(id) {
  const file = await (await handle(id, "record.json")).getFile();
  return JSON.parse(await file.text());
}

export async function list() {
  const ids = await Array.fromAsync((await modelsDirectory()).keys());
  return Promise.all(ids.sort().map(describe));
}

/** @param {string} id */
export async function discard(id) {
  try {
    await (await modelsDirectory()).removeEntry(id, { recursive: true });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "NotFoundError")) throw error;
  }
}
