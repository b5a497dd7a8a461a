// Runs in gate.html. It listens for no message: only a page of the same origin can call its one function.
import { spawn } from "../spawn.js";

/**
 * A policy can only be narrowed, so a second call could reach no more than the first.
 * @param {string} connectSources
 * @param {string} script
 */
export function startWorker(connectSources, script) {
  const policy = { httpEquiv: "Content-Security-Policy", content: `connect-src ${connectSources}` };
  document.head.append(Object.assign(document.createElement("meta"), policy));
  return spawn(script, "gate");
}

Object.assign(window, { startWorker });
