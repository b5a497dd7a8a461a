// node:fs, over the core's requests. Each call also comes with a callback, and with a promise.
import { Buffer } from "./buffer.js";
import { ask, failure } from "./host.js";
import { basename, dirname, join, resolve } from "./path.js";
import { fileURLToPath, URL } from "./url.js";

/** @import { Functions } from "./host.js" */

/** @param {any} name */
export const locate = (name) => resolve(name instanceof URL ? fileURLToPath(name) : name);

/** @type {(options: any) => Record<string, any>} */
const optionsOf = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));

/** @type {(data: any, options?: any) => Uint8Array} */
function bytesOf(data, options) {
  if (typeof data === "string") return Buffer.from(data, optionsOf(options).encoding);
  if (ArrayBuffer.isView(data)) return Buffer.over(data);
  throw new TypeError(`The "data" argument must be of type string or an instance of Buffer. Received ${typeof data}`);
}

class Entry {
  #dir;

  /**
   * @param {boolean} dir
   * @param {object} fields
   */
  constructor(dir, fields) {
    this.#dir = dir;
    Object.assign(this, fields);
  }

  isDirectory() {
    return this.#dir;
  }

  isFile() {
    return !this.#dir;
  }

  isSymbolicLink() {
    return false;
  }
}

/** @type {(name: any) => any} Nothing for what is not there, or is kept from scripts. */
function find(name) {
  try {
    return sync.stat(name);
  } catch (/** @type {any} */ error) {
    if (!["ENOENT", "ENOTDIR", "EACCES"].includes(error.code)) throw error;
  }
}

/** @type {(op: string, name: any) => string} A slash at the end means a directory, so no file may get that name. */
function locateFile(op, name) {
  const path = locate(name);
  if (String(name).endsWith("/") && !find(path))
    throw failure("ENOTDIR", "a file's name cannot end in a slash", { op, path: String(name) });
  return path;
}

/** @type {Map<number, {path: string, at: number, appends: boolean}>} */
const opened = new Map();
let lastOpened = 2;

/** @param {number} descriptor */
function openFile(descriptor) {
  const file = opened.get(descriptor);
  if (!file) throw failure("EBADF", "that file is not open, and a script gets no input", { op: "use" });
  return file;
}

/** @type {Functions} Each is exported with "Sync" after its name. */
const sync = {
  stat(name, options) {
    if (options?.throwIfNoEntry === false) return find(name);
    const { dir = false, size, modified } = ask({ op: "stat", path: locate(name) });
    const times = ["mtime", "ctime", "atime", "birthtime"].flatMap((time) => [
      [time, new Date(modified)],
      [`${time}Ms`, modified],
    ]);
    return new Entry(dir, { size, mode: dir ? 0o40755 : 0o100644, ...Object.fromEntries(times) });
  },
  lstat: (name, options) => sync.stat(name, options),
  access: (name) => void sync.stat(name),
  realpath: (name) => sync.stat(name) && locate(name),

  readdir(name, options) {
    const { withFileTypes, recursive } = optionsOf(options);
    const found = [];
    const pending = [""];
    for (const below of pending) {
      for (const listed of ask({ op: "list", path: join(locate(name), below) }).names ?? []) {
        const [dir, parentPath] = [listed.endsWith("/"), join(String(name), below)];
        const within = join(below, basename(listed));
        found.push(withFileTypes ? new Entry(dir, { name: basename(listed), parentPath, path: parentPath }) : within);
        if (dir && recursive) pending.push(within);
      }
    }
    return found;
  },

  readFile(name, options) {
    const path = typeof name === "number" ? openFile(name).path : locate(name);
    const data = Buffer.over(ask({ op: "read", path }).data);
    const { encoding } = optionsOf(options);
    return encoding ? data.toString(encoding) : data;
  },
  writeFile(name, data, options) {
    if (typeof name === "number") return void sync.write(name, bytesOf(data, options));
    const [path, flag] = [locateFile("open", name), optionsOf(options).flag ?? "w"];
    if (flag.includes("x") && find(path)) throw failure("EEXIST", "file already exists", { op: "open", path });
    ask({ op: flag.includes("a") ? "append" : "write", path }, bytesOf(data, options));
  },
  appendFile: (name, data, options) => sync.writeFile(name, data, { flag: "a", ...optionsOf(options) }),

  mkdir(name, options) {
    const path = locate(name);
    if (options?.recursive && find(path)?.isDirectory()) return;
    if (options?.recursive && dirname(path) !== "/") sync.mkdir(dirname(path), options);
    ask({ op: "mkdir", path });
  },
  mkdtemp(prefix) {
    const name = prefix + Math.random().toString(36).slice(2, 8);
    sync.mkdir(name);
    return name;
  },

  unlink: (name) => sync.rm(name),
  rmdir(name, options) {
    if (sync.stat(name).isFile()) throw failure("ENOTDIR", "not a directory", { op: "rmdir", path: locate(name) });
    if (options?.recursive) sync.rm(name, options);
    else ask({ op: "remove", path: locate(name) });
  },
  rm(name, { recursive = false, force = false } = {}) {
    const path = locate(name);
    try {
      if (sync.stat(path).isDirectory()) {
        if (!recursive) throw failure("EISDIR", "it is a directory", { op: "rm", path });
        for (const child of sync.readdir(path)) sync.rm(join(path, child), { recursive });
      }
      ask({ op: "remove", path });
    } catch (/** @type {any} */ error) {
      if (!force || error.code !== "ENOENT") throw error;
    }
  },

  rename(from, to) {
    const isFile = String(to).endsWith("/") && sync.stat(from).isFile();
    ask({ op: "rename", path: locate(from), to: isFile ? locateFile("rename", to) : locate(to) });
  },
  copyFile(from, to, mode = 0) {
    const request = { op: "copy", path: locate(from), to: locateFile("copy", to) };
    if (mode & constants.COPYFILE_EXCL && find(to)) throw failure("EEXIST", "file already exists", request);
    ask(request);
  },
  cp(from, to, options = {}) {
    const { recursive, filter, force = true, errorOnExist } = options;
    const request = { op: "cp", path: locate(from), to: locate(to) };
    if (filter && !filter(from, to)) return;
    if (sync.stat(from).isFile()) {
      sync.mkdir(dirname(request.to), { recursive: true });
      if (force || errorOnExist || !find(to)) sync.copyFile(from, to, force ? 0 : constants.COPYFILE_EXCL);
      return;
    }
    if (!recursive) throw failure("EISDIR", "a directory needs the option recursive", request);
    if (`${request.to}/`.startsWith(`${request.path}/`))
      throw failure("EINVAL", "a directory cannot go inside itself", request);
    sync.mkdir(to, { recursive });
    for (const child of sync.readdir(from)) sync.cp(join(from, child), join(to, child), options);
  },

  open(name, flag = "r") {
    if (flag.startsWith("r")) sync.stat(name);
    else sync.writeFile(name, "", { flag });
    opened.set(++lastOpened, { path: locate(name), at: 0, appends: flag.includes("a") });
    return lastOpened;
  },
  close: (descriptor) => void opened.delete(descriptor),
  fstat: (descriptor) => sync.stat(openFile(descriptor).path),
  read(descriptor, buffer, ...rest) {
    const given = rest[0] instanceof Object ? rest[0] : { offset: rest[0], length: rest[1], position: rest[2] };
    const { offset = 0, length = buffer.length - offset, position } = given;
    const [file, goesOn] = [openFile(descriptor), (position ?? -1) < 0];
    if (length === 0) return 0;
    const { data } = ask({ op: "read", path: file.path, offset: goesOn ? file.at : Number(position), length });
    buffer.set(data, offset);
    if (goesOn) file.at += data.length;
    return data.length;
  },
  write(descriptor, data, ...rest) {
    const [offset = 0, length = Number.POSITIVE_INFINITY, position] =
      typeof data === "string" ? [0, undefined, rest[0]] : rest;
    const bytes = bytesOf(data, typeof data === "string" ? rest[1] : null).subarray(offset, offset + length);
    const file = openFile(descriptor);
    const at = position ?? file.at;
    if (file.appends || at === sync.stat(file.path).size) sync.appendFile(file.path, bytes);
    else {
      const old = sync.readFile(file.path);
      const whole = Buffer.concat([old], Math.max(old.length, at + bytes.length));
      whole.set(bytes, at);
      sync.writeFile(file.path, whole);
    }
    if ((position ?? -1) < 0) file.at += bytes.length;
    return bytes.length;
  },
};

const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 };

/** @type {Record<string, any>} */
export const promises = { constants };

/** @type {Record<string, any>} */
export const fs = {
  constants,
  promises,
  existsSync: (/** @type {unknown} */ name) => !!name && find(name) !== undefined,
};

for (const [name, call] of Object.entries(sync)) {
  fs[`${name}Sync`] = call;
  fs[name] = (/** @type {any[]} */ ...args) => {
    const callback = args.pop();
    new Promise((done) => done(call(...args))).then((value) => callback(null, value), callback);
  };
  // With a promise, an open file would be an object.
  if (!["open", "close", "fstat", "read", "write"].includes(name))
    promises[name] = async (/** @type {any[]} */ ...args) => call(...args);
}

// QuickJS would say "not a function", and not which.
const absent = "createReadStream createWriteStream chmod utimes symlink link readlink glob opendir truncate watch open";
for (const name of absent.split(" ")) {
  /** @param {string} spelled */
  const refusal = (spelled) => () => {
    throw new Error(
      `Scripts have no fs.${spelled}. They have whole files (readFileSync, writeFileSync) and readdirSync with recursive.`,
    );
  };
  fs[name] ??= refusal(name);
  fs[`${name}Sync`] ??= refusal(`${name}Sync`);
  promises[name] = refusal(`promises.${name}`);
}
