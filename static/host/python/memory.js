// Holds a script to its memory: Python's heap, and the files that it has written, which lie outside that.

/** @typedef {import("./file-system.js").Node} Node */

export class MemoryLimit {
  /** For the heap, and half as much again for files. */
  bytes = Number.POSITIVE_INFINITY;

  /**
   * Python raises MemoryError when the heap will not grow.
   * @param {any} imports those of Pyodide's wasm
   */
  holdHeap({ env }) {
    const grow = env.emscripten_resize_heap;
    const growWithin = (/** @type {number} */ size) => size >>> 0 <= this.bytes && grow(size);
    env.emscripten_resize_heap = Object.assign(growWithin, grow);
  }

  /** @param {{FS: any, ERRNO_CODES: Record<string, number>}} pyodide */
  holdFiles({ FS, ERRNO_CODES }) {
    const { stream_ops: streams, node_ops: nodes, ops_table: table } = FS.filesystems.MEMFS;
    /** @type {Set<Node>} */
    let files = new Set();
    let held = 0;
    /** @param {Node} node */
    const isKept = (node) =>
      node.parent.contents[node.name] === node || FS.streams.some((/** @type {Node} */ open) => open?.node === node);
    /** @type {(node: Node, size: number) => void} */
    const reserve = (node, size) => {
      const more = Math.max(0, size - node.usedBytes);
      // What was deleted or cut is taken off only when room runs short.
      if (held + more > this.bytes / 2) {
        files = new Set([...files].filter(isKept));
        held = [...files].reduce((sum, file) => sum + file.usedBytes, 0);
      }
      if (held + more > this.bytes / 2) throw new FS.ErrnoError(ERRNO_CODES.ENOSPC);
      held += more;
      files.add(node);
    };
    const { write } = streams;
    const { setattr } = nodes;
    /** @type {(...parts: Node[]) => number} */
    streams.write = (stream, buffer, offset, length, position, canOwn) => {
      reserve(stream.node, position + length);
      return write(stream, buffer, offset, length, position, canOwn);
    };
    /** @type {(...parts: Node[]) => void} */
    nodes.setattr = (node, attributes) => {
      if (attributes.size) reserve(node, attributes.size);
      setattr(node, attributes);
    };
    table.file.stream.write = streams.write;
    table.file.node.setattr = nodes.setattr;
  }
}
