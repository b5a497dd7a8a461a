// Unpacks for Go with the browser's own zlib. See internal/platform/unzip.

/** A piece is unpacked whole, and may grow a thousandfold. */
const pieceBytes = 32 << 10;

/** @param {Uint8Array<ArrayBuffer>} gzip */
export function inflater(gzip) {
  let at = 0;
  const pieces = new ReadableStream({
    pull(queue) {
      if (at < gzip.length) queue.enqueue(gzip.subarray(at, at + pieceBytes));
      else queue.close();
      at += pieceBytes;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  return {
    /** Resolves to null at the end. */
    next: async () => (await reader.read()).value ?? null,
    close: () => void reader.cancel().catch(() => {}),
  };
}
