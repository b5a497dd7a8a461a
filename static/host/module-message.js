// The encoding of a module's calls, for modules in JavaScript. See internal/module/message.go.

/** Stands in the JSON for the next body. */
const marker = "AA==";
const lengthSize = 4;

/**
 * Makes a frame. Each Uint8Array in the value crosses as it is, and is a []byte in Go.
 * @param {unknown} value
 */
export function encode(value) {
  const encoder = new TextEncoder();
  /** @type {Uint8Array[]} */
  const parts = [];
  const json = JSON.stringify(value, (_, item) => {
    if (item !== marker && !(item instanceof Uint8Array)) return item;
    parts.push(item === marker ? encoder.encode(item) : item);
    return marker;
  });
  parts.unshift(encoder.encode(json));
  const frame = new Uint8Array(parts.reduce((size, part) => size + lengthSize + part.length, 0));
  let at = 0;
  for (const part of parts) {
    new DataView(frame.buffer).setUint32(at, part.length, true);
    frame.set(part, at + lengthSize);
    at += lengthSize + part.length;
  }
  return frame;
}

/**
 * Undoes encode. The bodies share the frame's memory. An empty []byte arrives as JSON has it: "" or null.
 * @param {Uint8Array} frame
 */
export function decode(frame) {
  let at = 0;
  const next = () => {
    const start = at + lengthSize;
    at = start + new DataView(frame.buffer, frame.byteOffset).getUint32(at, true);
    return frame.subarray(start, at);
  };
  return JSON.parse(new TextDecoder().decode(next()), (_, item) => (item === marker ? next() : item));
}
