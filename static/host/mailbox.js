// Shared memory through which a worker that cannot return to its event loop gets an answer. It starts with two
// numbers: whether an answer has come, and its length.

const headerBytes = 8;
/** Room for a script's largest read or text. It costs nothing until it is used. */
const mostBytes = 2 ** 29;

export const newMailbox = () => new SharedArrayBuffer(headerBytes, { maxByteLength: mostBytes });

/**
 * @param {SharedArrayBuffer} mailbox
 * @param {Uint8Array} answer
 */
export function deliver(mailbox, answer) {
  if (mailbox.byteLength < headerBytes + answer.length) mailbox.grow(headerBytes + answer.length);
  new Uint8Array(mailbox, headerBytes).set(answer);
  const header = new Int32Array(mailbox, 0, 2);
  header[1] = answer.length;
  Atomics.store(header, 0, 1);
  Atomics.notify(header, 0);
}

/** @param {SharedArrayBuffer} mailbox */
export function awaitDelivery(mailbox) {
  const header = new Int32Array(mailbox, 0, 2);
  // The notice of the last answer may come late, and wake the wait for this one.
  while (Atomics.exchange(header, 0, 0) === 0) Atomics.wait(header, 0, 0);
  return new Uint8Array(mailbox, headerBytes, header[1]).slice();
}
