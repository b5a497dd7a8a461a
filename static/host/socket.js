// The core's end of a connection to the bridge. The WebSocket itself is in gate/socket-worker.js.

/** @typedef {{address: string, token: string, protocols: string[]}} Dial */

/**
 * Asks the page to join a new port to the bridge's gate.
 * @param {string} address
 * @param {string} token
 * @param {string[]} protocols
 */
export function dial(address, token, protocols) {
  const { port1: port, port2 } = new MessageChannel();
  self.postMessage({ dial: { address, token, protocols } }, { transfer: [port2] });
  let ended = false;
  /** @type {ReadableStreamDefaultController<Uint8Array | Error | "opened">} */
  let queue;
  const inbox = new ReadableStream({
    start(controller) {
      queue = controller;
    },
  }).getReader();
  /** @param {Error} reason It waits behind the messages that came before it. */
  const end = (reason) => {
    if (ended) return;
    ended = true;
    queue.enqueue(reason);
    queue.close();
    port.postMessage("close");
    port.close();
  };
  port.onmessage = ({ data }) => (data.error ? end(data.error) : ended || queue.enqueue(data));
  const next = async () => {
    const { value = new DOMException("", "Lost") } = await inbox.read();
    if (value instanceof Error) throw value;
    return value;
  };
  return {
    opened: next,
    async receive() {
      const message = await next();
      port.postMessage(message.length);
      return message;
    },
    /** @param {Uint8Array<ArrayBuffer>} message */
    send(message) {
      port.postMessage(message, [message.buffer]);
      return !ended;
    },
    close: () => end(new DOMException("", "Lost")),
  };
}
