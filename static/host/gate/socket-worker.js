// Holds the WebSocket to one bridge. Each connection has a port to host/socket.js. Bytes on it are messages.
// From here also go "opened" and {error}; to here come "close" and the size of each message that has been read.
import { fetchFromServer } from "../fetch.js";
import { whenOpened } from "./inside.js";

const replacedCode = 4001;
const maxUnreadBytes = 64 << 20;
const patienceMs = 10_000;
/** The user may be reading the browser's local-network prompt. */
const pairingPatienceMs = 60_000;
/** A browser logs each refused connection, and a bridge that has gone comes back only with a new token. */
const maxEagerTries = 6;
const restMs = 5 * 60_000;

let misses = 0;
let lastMiss = 0;

/** @param {string} name */
const failure = (name) => new DOMException("", name);

whenOpened((gate, [{ address }]) => {
  gate.onmessage = async ({ data: { token, protocols, pairing }, ports: [port] }) => {
    const life = new AbortController();
    port.onmessage = () => life.abort();
    const deadline = AbortSignal.any([life.signal, AbortSignal.timeout(pairing ? pairingPatienceMs : patienceMs)]);
    try {
      if (!pairing && misses >= maxEagerTries && Date.now() - lastMiss < restMs) throw failure("Unreachable");
      await checkHealth(address, token, deadline);
      await relay(await connect(address, protocols, deadline), port);
    } catch (error) {
      port.postMessage({ error: error === deadline.reason ? failure("Unreachable") : error });
    }
    port.close();
  };
});

/**
 * A WebSocket never says why it failed, and in some browsers raises no local-network prompt. This request does both.
 * @param {string} address
 * @param {string} token
 * @param {AbortSignal} signal
 */
async function checkHealth(address, token, signal) {
  if (!/^[\w.~-]+$/.test(token)) throw failure("Token");
  const request = { headers: { Authorization: `Bearer ${token}` }, signal };
  const { status } = await fetchFromServer(`${address}/health`, request).catch((error) => {
    if (!signal.aborted) [misses, lastMiss] = [misses + 1, Date.now()];
    throw error;
  });
  misses = 0;
  if (status !== 204) throw failure(status === 401 ? "Token" : "Unreachable");
}

/**
 * @param {string} address
 * @param {string[]} protocols
 * @param {AbortSignal} signal
 * @returns {Promise<WebSocket>}
 */
function connect(address, protocols, signal) {
  signal.throwIfAborted();
  const socket = new WebSocket(address.replace("http", "ws"), protocols);
  const giveUp = () => socket.close();
  signal.addEventListener("abort", giveUp);
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(failure("Unreachable"));
    socket.onopen = () => {
      signal.removeEventListener("abort", giveUp);
      resolve(socket);
    };
  });
}

/**
 * Rejects with the reason why the connection ended.
 * @param {WebSocket} socket
 * @param {MessagePort} port
 */
function relay(socket, port) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let unread = 0;
  return new Promise((_, reject) => {
    const hangUp = () => {
      socket.close();
      reject(failure("Lost"));
    };
    socket.onclose = ({ code }) => reject(failure(code === replacedCode ? "Replaced" : "Lost"));
    socket.onmessage = ({ data }) => {
      const message = encoder.encode(data);
      unread += message.length;
      // A WebSocket cannot be told to wait.
      if (unread > maxUnreadBytes) hangUp();
      else port.postMessage(message, [message.buffer]);
    };
    port.onmessage = ({ data }) => {
      if (data === "close") hangUp();
      else if (typeof data === "number") unread -= data;
      else if (socket.readyState === WebSocket.OPEN) socket.send(decoder.decode(data));
    };
    port.postMessage("opened");
  });
}
