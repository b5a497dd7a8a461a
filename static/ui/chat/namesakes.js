// Replies often give a file's name without its directory.
import { nameOf } from "../files/paths.js";

/** @import { Client } from "../../alcove.js" */

/** @param {string} path */
export const isBareName = (path) => /^[^/:]*\.[^/:]+$/.test(path);

/**
 * The project's paths by name, with null for a name that several share. A partial list cannot tell, so it gives none.
 * @param {Client} client
 */
export async function loadNamesakes(client) {
  /** @type {Map<string, string | null>} */
  const byName = new Map();
  const { paths, note } = await client.call("files.paths").catch(() => ({ paths: [], note: "" }));
  for (const path of (!note && paths) || []) byName.set(nameOf(path), byName.has(nameOf(path)) ? null : path);
  return byName;
}
