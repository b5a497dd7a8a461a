// The project as a file system of Emscripten's. Its nodes are those of MEMFS, which are made as they are looked up.
//
// A file stays `remote`, and is read in blocks, until it is first changed. From then on its bytes are here, and they go
// to the core only when it needs them, so that a loop of small writes does not send the whole file each time.

/** @typedef {any} Node Emscripten does not declare its nodes and streams. */

const ROOT = "/project";

const [DIRECTORY_MODE, FILE_MODE] = [0o40755, 0o100644];
const [BLOCK_BYTES, MOST_BLOCKS] = [2 ** 19, 32];

/** @param {string} name The core takes names that differ only in this for one, and they must then share a node. */
const fold = (name) => name.normalize().toLowerCase();

export class ProjectFiles {
  /** The core's words for its latest refusal, which an error number cannot carry. */
  refusal = { errno: 0, message: "" };
  #fs;
  #memory;
  #errnos;
  #project;
  /** @type {Set<Node>} */
  #changed = new Set();

  /**
   * @param {{FS: any, ERRNO_CODES: Record<string, number>}} pyodide
   * @param {import("./project.js").Project} project
   */
  constructor({ FS, ERRNO_CODES }, project) {
    this.#fs = FS;
    this.#memory = FS.filesystems.MEMFS;
    this.#errnos = ERRNO_CODES;
    this.#project = project;
    FS.mkdir(ROOT);
    FS.mount({ mount: () => this.#node(null, "/", true) }, {}, ROOT);
    const { rename } = FS;
    FS.rename = (/** @type {string} */ from, /** @type {string} */ to) => this.#respell(from, to) || rename(from, to);
  }

  /**
   * Gives the core every changed file.
   * @returns {string} what it refused, if anything
   */
  flush() {
    for (const node of this.#changed) {
      const path = this.#fs.getPath(node);
      // MEMFS may hold them as an Int8Array.
      const data = new Uint8Array(node.contents.buffer, node.contents.byteOffset, node.usedBytes);
      const { code, error } = this.#project.ask("write", { path, data });
      if (code) return `${path} could not be written: ${error ?? code}`;
      this.#changed.delete(node);
    }
    return "";
  }

  /**
   * Copies a file to a new name without reading it, if it is unchanged.
   * @param {string} path
   * @param {string} to
   */
  copy(path, to) {
    return Boolean(this.#fs.lookupPath(path).node.remote) && !this.#project.ask("copy", { path, to }).code;
  }

  /**
   * @param {string} op
   * @param {Node} node
   * @param {{name?: string} & Record<string, unknown>} details `name` is that of a child, which is then meant
   */
  #ask(op, node, { name, ...details } = {}) {
    const answer = this.#project.ask(op, { path: this.#path(node, name), ...details });
    if (!answer.code) return answer;
    const errno = this.#errnos[answer.code] ?? this.#errnos.EIO;
    if (answer.code !== "ENOENT") this.refusal = { errno, message: answer.error ?? "" };
    throw new this.#fs.ErrnoError(errno);
  }

  /** @type {(node: Node, name?: string) => string} */
  #path = (node, name) => this.#fs.getPath(node) + (name ? `/${name}` : "");

  /**
   * @param {Node} parent
   * @param {string} name
   * @param {boolean | undefined} isDirectory
   */
  #node(parent, name, isDirectory) {
    const times = parent && { mtime: parent.mtime, ctime: parent.ctime };
    const node = this.#memory.createNode(parent, name, isDirectory ? DIRECTORY_MODE : FILE_MODE, 0);
    // To learn of a child is no change, and Python's importer would list the directory again.
    if (parent) Object.assign(parent, times);
    // A file may be called __proto__.
    if (isDirectory) Object.assign(node, { contents: Object.create(null), alike: new Map(), listed: false });
    parent?.alike.set(fold(name), node);
    node.node_ops = { ...node.node_ops, ...this.#nodeOps, ...(isDirectory && this.#directoryOps) };
    if (!isDirectory) node.stream_ops = this.#streamOps;
    return Object.assign(node, { remote: !isDirectory, described: false });
  }

  /** @param {Node} directory */
  #list(directory) {
    const names = (this.#ask("list", directory).names ?? []).map((entry) => {
      const name = entry.replace(/\/$/, "");
      if (!directory.contents[name]) this.#node(directory, name, name !== entry);
      return name;
    });
    directory.listed = true;
    return names;
  }

  /**
   * @param {Node} directory
   * @param {string} name
   * @returns {Node | undefined}
   */
  #child(directory, name) {
    const alike = directory.alike.get(fold(name));
    const isStillThere = alike && directory.contents[alike.name] === alike && fold(alike.name) === fold(name);
    return directory.contents[name] ?? (isStillThere ? alike : undefined);
  }

  /**
   * Gives a file another spelling of its name, as from a.JPG to a.jpg. Emscripten would see one file, and do nothing.
   * @param {string} from
   * @param {string} to
   */
  #respell(from, to) {
    const [oldName, name] = [from, to].map((path) => path.replace(/\/+$/, "").replace(/.*\//, ""));
    if (oldName === name || fold(oldName) !== fold(name)) return false;
    const { node } = this.#fs.lookupPath(from);
    const directory = this.#fs.lookupPath(to, { parent: true }).node;
    if (!directory.alike || this.#child(directory, name) !== node) return false;
    this.#ask("rename", node, { to: this.#path(directory, name) });
    this.#fs.hashRemoveNode(node);
    this.#place(node, directory, name);
    this.#fs.hashAddNode(node);
    return true;
  }

  /** @type {(node: Node, directory: Node, name: string) => void} */
  #place = (node, directory, name) => {
    delete node.parent.contents[node.name];
    directory.contents[name] = Object.assign(node, { name });
    directory.alike.set(fold(name), node);
    directory.mtime = node.parent.mtime = Date.now();
  };

  /**
   * The size is taken from here, as masking a secret can change it.
   * @param {Node} node
   * @param {number} index
   * @returns {Uint8Array}
   */
  #block(node, index) {
    node.blocks ??= new Map();
    if (!node.blocks.has(index)) {
      const { data, size } = this.#ask("read", node, { offset: index * BLOCK_BYTES, length: BLOCK_BYTES });
      if (node.blocks.size === MOST_BLOCKS) node.blocks.delete(node.blocks.keys().next().value);
      node.blocks.set(index, data || new Uint8Array());
      node.usedBytes = size;
    }
    return node.blocks.get(index);
  }

  /** @param {Node} node */
  #load(node) {
    if (!node.remote) return;
    const { data } = this.#ask("read", node);
    const { usedBytes } = node;
    try {
      node.usedBytes = 0;
      if (data) this.#memory.stream_ops.write({ node }, data, 0, data.length, 0, true);
    } finally {
      // If there was no room, it is still remote.
      node.usedBytes = usedBytes;
    }
    this.#own(node, data?.length ?? 0);
  }

  /** @type {(node: Node, size: number) => Node} */
  #own = (node, size) => Object.assign(node, { remote: false, blocks: null, usedBytes: size, described: true });

  /** @param {Node} node */
  #change(node) {
    this.#load(node);
    if (node.parent.contents[node.name] === node) this.#changed.add(node);
  }

  /**
   * A file that is open can still be read once it has lost its name.
   * @param {Node | undefined} node
   * @param {() => unknown} remove
   */
  #removing(node, remove) {
    if (node && this.#fs.streams.some((/** @type {Node} */ stream) => stream?.node === node)) this.#load(node);
    remove();
    this.#changed.delete(node);
  }

  /** @type {Record<string, (...parts: Node[]) => unknown>} */
  #nodeOps = {
    getattr: (node) => {
      if (!node.described) {
        const { size, modified } = this.#ask("stat", node);
        Object.assign(node, { described: true, usedBytes: size, atime: modified, mtime: modified, ctime: modified });
      }
      return this.#memory.node_ops.getattr(node);
    },
    setattr: (node, { mode, ...attributes }) => {
      if (attributes.size === 0 && node.remote) this.#own(node, 0);
      if (attributes.size !== undefined) this.#change(node);
      this.#memory.node_ops.setattr(node, attributes);
    },
  };

  /** @type {Record<string, (...parts: Node[]) => unknown>} */
  #directoryOps = {
    lookup: (parent, name) => {
      if (!parent.listed) this.#list(parent);
      if (parent.contents[name]) return parent.contents[name];
      // The core says whether the name is missing, hidden or spelled otherwise.
      const { dir } = this.#ask("stat", parent, { name });
      return this.#child(parent, name) ?? this.#node(parent, name, dir);
    },
    readdir: (node) => [".", "..", ...this.#list(node)],
    mknod: (parent, name, mode) => {
      const isDirectory = this.#fs.isDir(mode);
      if (!isDirectory && !this.#fs.isFile(mode)) throw new this.#fs.ErrnoError(this.#errnos.EPERM);
      this.#ask(isDirectory ? "mkdir" : "write", parent, { name });
      parent.mtime = Date.now();
      return this.#own(this.#node(parent, name, isDirectory), 0);
    },
    rename: (node, directory, name) => {
      const displaced = this.#child(directory, name);
      this.#removing(displaced, () => this.#ask("rename", node, { to: this.#path(directory, name) }));
      if (displaced) this.#fs.destroyNode(displaced);
      this.#place(node, directory, displaced?.name ?? name);
    },
    unlink: (parent, name) => {
      const node = this.#child(parent, name);
      this.#removing(node, () => this.#ask("remove", node));
      this.#memory.node_ops.unlink(parent, node.name);
    },
    rmdir: (parent, name) => this.#directoryOps.unlink(parent, name),
    symlink: () => {
      throw new this.#fs.ErrnoError(this.#errnos.EPERM);
    },
  };

  /** @type {Record<string, (...parts: Node[]) => unknown>} */
  #streamOps = {
    open: ({ node }) => node.remote && this.#block(node, 0),
    close: ({ node }) => {
      node.blocks = null;
    },
    llseek: (...parts) => this.#memory.stream_ops.llseek(...parts),
    read: (stream, buffer, offset, length, position) => {
      const { node } = stream;
      if (!node.remote) return this.#memory.stream_ops.read(stream, buffer, offset, length, position);
      let done = 0;
      while (done < length && position + done < node.usedBytes) {
        const from = (position + done) % BLOCK_BYTES;
        const part = this.#block(node, (position + done - from) / BLOCK_BYTES).subarray(from, from + length - done);
        if (part.length === 0) break;
        buffer.set(part, offset + done);
        done += part.length;
      }
      return done;
    },
    write: (stream, ...parts) => {
      this.#change(stream.node);
      return this.#memory.stream_ops.write(stream, ...parts);
    },
    mmap: (stream, ...parts) => {
      this.#load(stream.node);
      return this.#memory.stream_ops.mmap(stream, ...parts);
    },
    msync: (stream, buffer, offset, length) => {
      const inside = Math.max(0, Math.min(length, stream.node.usedBytes - offset));
      this.#streamOps.write(stream, buffer, 0, inside, offset);
      return 0;
    },
  };
}
