// The sample folder, which tools/sample makes. It is copied into a directory of its own in the virtual workspace.
import { importWithProgress } from "../files/import.js";
import { reveals } from "../files/reveal.js";
import { scopedTo } from "../frame/scope.js";
import { statAll } from "../links.js";

/** @import { Client } from "../../alcove.js" */
/** @typedef {{path: string, bytes: Uint8Array<ArrayBuffer>}[]} Sample */

const NAME = "bakery";

/** @param {Promise<Client>} starting */
export async function openSample(starting) {
  // This comes first, so that a failure leaves the start screen there to show it.
  const sample = await fetchSample();
  const { project } = await (await starting).openWorkspace();
  const client = scopedTo(await starting, project?.id ?? "");
  const { directory, isThere } = await placeFor(client, sample);
  if (!isThere) {
    const files = sample.map(({ path, bytes }) => ({ path, file: new File([bytes], path) }));
    await importWithProgress(client, directory, async () => ({ files, directories: [], refused: [], skipped: [] }));
  }
  reveals.notify(`${directory}/README.md`);
  if ((await client.call("conversation.entries"))?.length) await client.call("conversation.new");
}

/** @returns {Promise<Sample>} */
async function fetchSample() {
  try {
    const response = await fetch(new URL("../../sample.json", import.meta.url));
    return Object.entries(await response.json()).map(([path, base64]) => ({
      path,
      bytes: Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
    }));
  } catch (cause) {
    throw new Error("The sample folder could not be loaded. Check the connection, and try again.", { cause });
  }
}

/**
 * The first name that is free, or that has the sample unchanged. Any other directory is the user's.
 * @param {Client} client
 * @param {Sample} sample
 */
async function placeFor(client, sample) {
  for (let number = 1; ; number++) {
    const directory = number === 1 ? NAME : `${NAME}-${number}`;
    const [{ kind }] = await statAll(client, [directory]);
    if (kind === "missing") return { directory, isThere: false };
    if (kind === "directory" && (await holds(client, directory, sample))) return { directory, isThere: true };
  }
}

/** @type {(client: Client, directory: string, sample: Sample) => Promise<boolean>} */
async function holds(client, directory, sample) {
  for (const { path, bytes } of sample) {
    const found = await client.call("files.read", { path: `${directory}/${path}` }).catch(() => null);
    const there = new Uint8Array(await new Blob(found ? [found.data] : []).arrayBuffer());
    if (there.length !== bytes.length || there.some((byte, index) => byte !== bytes[index])) return false;
  }
  return true;
}
