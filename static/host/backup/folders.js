// Telling which project here each folder of a backup is.
import { all as knownFolders, workspace } from "../folders.js";
import { everAwaited, keepAwaited, likenessOf, recognise } from "./awaited.js";

/** @import { Likeness } from "./awaited.js" */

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
