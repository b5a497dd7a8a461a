// isomorphic-git over File System Access, read-only.

export async function loadGit() {
  const packages = {};
  const load = async (name, file) => {
    const response = await fetch(`/packages/${name}/${file}`);
    if (!response.ok) throw new Error(`${name} is not installed. Run make vendor.`);
    const module = { exports: {} };
    new Function("module", "exports", "require", await response.text())(module, module.exports, (id) => packages[id]);
    packages[name] = module.exports;
    return module.exports;
  };
  for (const name of ["base64-js", "ieee754"]) await load(name, "index.js");
  globalThis.Buffer = (await load("buffer", "index.js")).Buffer;
  return load("isomorphic-git", "index.umd.min.js");
}

/**
 * Each directory is listed once and each file looked at once, so a missing path costs no call to the browser.
 * A browser gives no inode, owner or change time, and without them isomorphic-git hashes every file.
 * @param {FileSystemDirectoryHandle} root
 */
export function adapt(root) {
  const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });
  const entries = once(async (path) => {
    const directory = await find(path);
    if (directory.kind !== "directory") throw failure("ENOTDIR", path);
    return new Map(await Array.fromAsync(directory.entries()));
  });
  const find = async (path) => {
    if (path === "") return root;
    const cut = path.lastIndexOf("/");
    const handle = (await entries(path.slice(0, Math.max(cut, 0)))).get(path.slice(cut + 1));
    if (!handle) throw failure("ENOENT", path);
    return handle;
  };
  const file = once(async (path) => (await find(path)).getFile?.());
  const text = once(async (path) => (await file(path)).text());

  async function stat(path) {
    const found = await file(clean(path));
    const time = found?.lastModified ?? 0;
    return {
      ...{ mode: found ? 0o100644 : 0o40000, size: found?.size ?? 0, mtimeMs: time, ctimeMs: time },
      ...{ dev: 0, ino: 0, uid: 0, gid: 0 },
      isFile: () => Boolean(found),
      isDirectory: () => !found,
      isSymbolicLink: () => false,
    };
  }
  async function readFile(path, options) {
    if ((options?.encoding ?? options) === "utf8") return text(clean(path));
    return new Uint8Array(await (await file(clean(path))).arrayBuffer());
  }
  const readdir = async (path) => [...(await entries(clean(path))).keys()];
  const refuse = async (path) => Promise.reject(failure("EROFS", path));
  const refused = ["writeFile", "mkdir", "rmdir", "unlink", "readlink", "symlink"].map((name) => [name, refuse]);
  return { promises: { stat, lstat: stat, readFile, readdir, ...Object.fromEntries(refused) } };
}

/** @param {string} path */
const clean = (path) =>
  path
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");

/** @type {<T>(load: (path: string) => T) => (path: string) => T} */
function once(load) {
  const known = new Map();
  return (path) => known.get(path) ?? known.set(path, load(path)).get(path);
}
