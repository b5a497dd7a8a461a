// HTTP over a MessagePort. Each request brings a channel of its own, on which the server sends the head, the
// body's chunks and an end. A message the other way aborts the request.

/**
 * @typedef {object} Init
 * @property {string} [method]
 * @property {[string, string][]} [headers]
 * @property {Uint8Array<ArrayBuffer> | string | null} [body]
 * @property {AbortSignal | null} [signal]
 */

/**
 * @typedef {(url: string, init?: Init) => Promise<Response>} Fetch
 * @typedef {Init & {url: string, method: string, signal: AbortSignal}} PortRequest
 */

const statusesWithoutBody = [204, 205, 304];
const highestStatus = 599;

/**
 * Returns a `fetch` that is answered by whoever serves the other end of the port.
 * @param {MessagePort} port
 * @returns {Fetch}
 */
export function fetchOverPort(port) {
  return async (url, { method = "GET", headers, body, signal } = {}) => {
    signal?.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    port.postMessage({ url, method, headers, body }, [port2]);
    return receive(port1, signal);
  };
}

/**
 * @param {MessagePort} channel
 * @param {Init["signal"]} signal
 * @returns {Promise<Response>}
 */
function receive(channel, signal) {
  return new Promise((resolve, reject) => {
    /** @type {ReadableStreamDefaultController<Uint8Array>} */
    let chunks;
    const hangUp = () => {
      signal?.removeEventListener("abort", abort);
      channel.onmessage = null;
      channel.postMessage("abort");
      channel.close();
    };
    /** @param {unknown} reason */
    const fail = (reason) => {
      hangUp();
      chunks.error(reason);
      reject(reason);
    };
    const abort = () => fail(signal?.reason);
    const body = new ReadableStream({
      start(controller) {
        chunks = controller;
      },
      cancel: hangUp,
    });
    signal?.addEventListener("abort", abort);
    channel.onmessage = ({ data }) => {
      if (data.head) resolve(rebuild(data.head, body));
      else if (data.chunk) chunks.enqueue(data.chunk);
      else if (data.error) fail(data.error);
      else {
        hangUp();
        chunks.close();
      }
    };
  });
}

/**
 * A server may send what the constructor of Response refuses.
 * @param {{status: number, headers: [string, string][]}} head
 * @param {ReadableStream<Uint8Array>} body
 */
function rebuild({ status, headers }, body) {
  const possible = status < 200 || status > highestStatus ? highestStatus : status;
  return new Response(statusesWithoutBody.includes(status) ? null : body, { status: possible, headers });
}

/**
 * Answers the requests that `fetchOverPort` sends from the other end of the port. A request's signal aborts
 * when the caller hangs up, and at the latest once the answer has been sent.
 * @param {MessagePort} port
 * @param {(request: PortRequest) => Promise<Response>} handle
 */
export function serveOverPort(port, handle) {
  port.onmessage = async ({ data, ports: [channel] }) => {
    const caller = new AbortController();
    channel.onmessage = () => caller.abort();
    try {
      const response = await handle({ ...data, signal: caller.signal });
      channel.postMessage({ head: { status: response.status, headers: [...response.headers] } });
      await response.body?.pipeTo(new WritableStream({ write: (chunk) => channel.postMessage({ chunk }) }));
      channel.postMessage({ end: true });
    } catch (error) {
      channel.postMessage({ error });
    }
    channel.close();
    caller.abort();
  };
}
