// A worker that does the same work without Alcove. Starting it and loading its code are not counted.
import { adapt, loadGit } from "./isomorphic.js";

const AT_ONCE = 32;

/** @type {(directory: FileSystemDirectoryHandle, found?: FileSystemFileHandle[]) => Promise<FileSystemFileHandle[]>} */
async function list(directory, found = []) {
  const below = [];
  for await (const entry of directory.values()) {
    if (entry.kind === "file") found.push(entry);
    else if (entry.name !== ".git") below.push(list(entry, found));
  }
  await Promise.all(below);
  return found;
}

/** @type {(folder: FileSystemDirectoryHandle, visit: (file: FileSystemFileHandle) => Promise<unknown>) => Promise<object>} */
const each = async (folder, visit) => inLanes(await list(folder), visit);

/** @type {<T>(files: T[], visit: (file: T) => Promise<unknown>) => Promise<object>} */
async function inLanes(files, visit) {
  const queue = files.values();
  const drain = async () => {
    for (const file of queue) await visit(file);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, drain));
  return { files: files.length };
}

/** @type {(file: FileSystemFileHandle, text: string) => Promise<void>} */
async function write(file, text) {
  const stream = await file.createWritable();
  await stream.write(text);
  await stream.close();
}

/** @type {Record<string, (folder: FileSystemDirectoryHandle, git: any) => Promise<object>>} */
const peers = {
  readAll: (folder) => each(folder, async (file) => (await file.getFile()).arrayBuffer()),
  statAll: (folder) => each(folder, (file) => file.getFile()),
  async moveAll(folder) {
    const target = await folder.getDirectoryHandle("photos", { create: true });
    return each(folder, (file) => /** @type {any} */ (file).move(target));
  },
  replaceAll: (folder) =>
    each(folder, async (file) => write(file, (await (await file.getFile()).text()).replaceAll("getUser", "loadUser"))),
  async createAll(folder) {
    const rows = await (await (await folder.getFileHandle("rows.csv")).getFile()).text();
    const target = await folder.getDirectoryHandle("out", { create: true });
    return inLanes(rows.trim().split("\n").slice(1), async (name) =>
      write(await target.getFileHandle(`${name}.txt`, { create: true }), `Dear ${name}\n`),
    );
  },
  async statusMatrix(folder, git) {
    // A refresh would write the index.
    const rows = await git.statusMatrix({ fs: adapt(folder), dir: "/", refresh: false });
    const changed = rows.filter(([, ...states]) => states.some((state) => state !== 1));
    return { files: rows.length, changed: changed.map(([path]) => path) };
  },
};

addEventListener("message", async ({ data: { name, folder } }) => {
  try {
    const git = name === "statusMatrix" && (await loadGit());
    const start = performance.now();
    const result = await peers[name](folder, git);
    postMessage({ ...result, ms: performance.now() - start });
  } catch (error) {
    postMessage({ error: String(error.stack ?? error) });
  }
});
