// Folders that an imported backup knows and this browser does not. A handle cannot be exported, so a folder is
// recognised by its name and by the names in it.
import { openTable } from "../database.js";

/** @typedef {{id: string, name: string, names: string[]}} Likeness `names` is empty if the folder could not be listed. */
/** @typedef {Likeness & {joined?: string}} Awaited `joined` is the project here that has turned out to be it. */

export const maxNames = 200;
const alike = 0.4;
const transact = openTable("alcove-awaited");

/** @returns {Promise<Awaited[]>} */
export const everAwaited = () => transact("readonly", (records) => records.getAll());

export const stillAwaited = async () => (await everAwaited()).filter((folder) => !folder.joined);

/** @param {Awaited} folder */
export const keepAwaited = (folder) => transact("readwrite", (records) => records.put(folder, folder.id));

/** @type {(id: string, handle: FileSystemDirectoryHandle) => Promise<Likeness>} */
export async function likenessOf(id, handle) {
  const names = await Array.fromAsync(handle.keys()).catch(() => []);
  return { id, name: handle.name, names: names.sort().slice(0, maxNames) };
}

/** @type {(a: string[], b: string[]) => number} */
function resemblance(a, b) {
  if (a.length === 0 || b.length === 0) return alike;
  return (2 * a.filter((name) => b.includes(name)).length) / (a.length + b.length);
}

/**
 * Gives the namesake that resembles a folder most, or nothing when in doubt.
 * @param {Likeness} folder
 * @param {Likeness[]} candidates
 */
export function recognise(folder, candidates) {
  const [best, next] = candidates
    .filter(({ name }) => name.normalize() === folder.name.normalize())
    .map((candidate) => ({ candidate, score: resemblance(folder.names, candidate.names) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= alike && best.score !== next?.score ? best.candidate : undefined;
}

/**
 * Gives the awaited folder that a new handle leads to, if any.
 * @param {FileSystemDirectoryHandle} handle
 * @param {{id: string}[]} known No two folders may share an id.
 */
export async function awaitedAs(handle, known) {
  const awaited = (await stillAwaited()).filter(({ id }) => !known.some((folder) => folder.id === id));
  return awaited.length > 0 ? recognise(await likenessOf("", handle), awaited) : undefined;
}
