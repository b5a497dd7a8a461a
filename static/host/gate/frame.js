// Runs in gate.html. It listens for no message: only a page of the same origin can call its functions.
import { spawn } from "../spawn.js";

/**
 * A policy can only be narrowed, so a second call could reach no more than the first.
 * @param {string} connectSources
 */
function narrow(connectSources) {
  const policy = { httpEquiv: "Content-Security-Policy", content: `connect-src ${connectSources}` };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}

/**
 * @param {string} connectSources
 * @param {string} script
 */
export function startWorker(connectSources, script) {
  narrow(connectSources);
  return spawn(script, "gate");
}

/**
 * Makes the requests to one server in the frame itself.
 * @param {string} connectSources
 * @param {string} address
 */
export async function startFetching(connectSources, address) {
  narrow(connectSources);
  const { port1, port2 } = new MessageChannel();
  (await import("./serve-fetch.js")).serveFetch(port2, address);
  return port1;
}

Object.assign(window, { startWorker, startFetching });
