// The folders that the user has opened. A handle has no path, so each gets an id that names its project.
import { awaitedAs, keepAwaited, maxNames } from "./backup/awaited.js";
import { openTable } from "./database.js";
import { dropIndex } from "./index-store.js";

/**
 * @typedef {object} Known
 * @property {string} id
 * @property {FileSystemDirectoryHandle} handle
 * @property {number} openedAt
 * @property {boolean} listed A forgotten folder keeps its id, so opening it again finds its conversations.
 * @property {boolean} closed
 * @property {boolean} [attached] It has been mounted beside some project.
 * @property {string[]} [names] Some of those in it when it was last chosen. A lapsed folder cannot be listed.
 * @property {string} [label] The user's own words for it.
 */

const transact = openTable("alcove-folders");
// Each tab comes back to its own folder after a reload, whatever other tabs have opened or closed since.
const thisTabsFolder = "alcove.folder.v1";
// When the virtual workspace was opened as a project, unless it has been closed since.
const workspaceOpenedAt = "alcove.workspace.v1";

/** The location of the virtual workspace, and the id of its project. */
export const workspace = "workspace";

/** @returns {Promise<Known[]>} newest first */
export async function all() {
  const known = await transact("readonly", (records) => records.getAll());
  return known.sort((a, b) => b.openedAt - a.openedAt);
}

/** @param {Known} folder */
const save = (folder) => transact("readwrite", (records) => records.put(folder, folder.id));

/** @type {(handle: FileSystemHandle, mode: FileSystemPermissionMode) => Promise<boolean>} */
const granted = async (handle, mode) => (await handle.queryPermission({ mode })) === "granted";

/** @param {string} id */
export async function find(id) {
  return (await all()).find((folder) => folder.id === id);
}

/**
 * Gives the record of a folder, making one the first time. One that an imported backup knows gets its id from there.
 * @param {FileSystemDirectoryHandle} handle
 * @returns {Promise<Known>}
 */
export async function identify(handle) {
  const names = await someNamesIn(handle).catch(() => []);
  return navigator.locks.request("folders", async () => {
    const known = await all();
    for (const folder of known) {
      if (await handle.isSameEntry(folder.handle).catch(() => false)) return { ...folder, handle, names };
    }
    const awaited = await awaitedAs(handle, known);
    const id = awaited?.id ?? crypto.randomUUID().replaceAll("-", "");
    const folder = { id, handle, openedAt: 0, listed: false, closed: true };
    await save(folder);
    if (awaited) await keepAwaited({ ...awaited, joined: id });
    return { ...folder, names };
  });
}

/**
 * Asks for leave to change the folder. One that may only be read is still of use.
 * @param {FileSystemDirectoryHandle} handle
 */
export async function requestAccess(handle) {
  // The request throws outside a click.
  await handle.requestPermission({ mode: "readwrite" }).catch(() => {});
  if (!(await granted(handle, "read"))) {
    throw new Error(`The browser did not give access to ${handle.name}. Open it again, and allow access when asked.`);
  }
}

/** @typedef {{id: string, name: string, openedAt: number, access: "granted" | "lapsed", names: string[], label: string}} Recent */

/** @returns {Promise<Recent[]>} */
export async function recent() {
  const listed = (await all()).filter((folder) => folder.listed);
  return Promise.all(
    listed.map(async ({ id, handle, openedAt, names = [], label = "" }) => {
      const access = (await granted(handle, "readwrite")) ? "granted" : "lapsed";
      return { id, name: handle.name, openedAt, access, names, label };
    }),
  );
}

/** @param {string} id */
export async function forget(id) {
  const folder = await find(id);
  if (folder) await save({ ...folder, listed: false, closed: true, names: [] });
  dropIndex(id);
}

/** @type {(id: string, label: string) => Promise<void>} */
export async function setLabel(id, label) {
  const folder = await find(id);
  if (folder) await save({ ...folder, label: label.trim() });
}

/** @param {FileSystemDirectoryHandle} handle */
async function someNamesIn(handle) {
  const names = [];
  for await (const name of handle.keys()) if (names.push(name) === maxNames) break;
  return names.sort();
}

/** @param {Known} folder */
export async function markOpen(folder) {
  sessionStorage.setItem(thisTabsFolder, folder.id);
  await save({ ...folder, openedAt: Date.now(), listed: true, closed: false });
}

export function markWorkspaceOpen() {
  sessionStorage.setItem(thisTabsFolder, workspace);
  localStorage.setItem(workspaceOpenedAt, String(Date.now()));
}

/** @param {string} id */
export async function markClosed(id) {
  sessionStorage.setItem(thisTabsFolder, "");
  if (id === workspace) return localStorage.removeItem(workspaceOpenedAt);
  const folder = await find(id);
  if (folder) await save({ ...folder, closed: true });
}

/** The id of the project that this tab left open. A new tab takes the one that was opened last, unless it was closed. */
export async function leftOpen() {
  const own = sessionStorage.getItem(thisTabsFolder);
  if (own !== null) return own;
  const [latest] = await all();
  if (Number(localStorage.getItem(workspaceOpenedAt)) > (latest?.openedAt ?? 0)) return workspace;
  return latest && !latest.closed ? latest.id : "";
}

/**
 * The folder, if it can be opened without a question.
 * @param {string} id
 */
export async function ready(id) {
  const folder = await find(id);
  return folder?.listed && (await granted(folder.handle, "readwrite")) ? folder : null;
}

/** @param {Known} folder */
export const markAttached = (folder) => save({ ...folder, attached: true });

/** The folders that a project may have mounted. */
export async function attached() {
  return (await all()).filter((folder) => folder.attached);
}

/**
 * Refuses a folder that shares files with one that is open, as those files would have two names.
 * @param {FileSystemDirectoryHandle} handle
 * @param {import("../protocol.js").State} state
 */
export async function refuseOverlap(handle, { project, mounts = [] }) {
  for (const { id, handle: other } of await all()) {
    const isProject = id === project?.id;
    if (!isProject && !mounts.some(({ location }) => location === id)) continue;
    const [inside, above] = await Promise.all(
      [other.resolve(handle), handle.resolve(other)].map((path) => path.catch(() => null)),
    );
    const open = `${other.name}, which is ${isProject ? "the open project" : "attached"}`;
    if (inside?.length) throw new Error(`${handle.name} is inside ${open}, so its files are already there.`);
    if (above?.length) throw new Error(`${handle.name} holds ${open}. Attach a folder beside that one instead.`);
  }
}
