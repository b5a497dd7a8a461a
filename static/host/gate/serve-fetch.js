import { fetchFromServer } from "../fetch.js";
import { serveOverPort } from "../model/port.js";
import { webOrigin } from "./addresses.js";

/**
 * Makes the core's requests to one model server.
 * @param {MessagePort} port
 * @param {string} address
 */
export function serveFetch(port, address) {
  serveOverPort(port, async ({ url, ...init }) => {
    // For a host that it cannot name, the policy checks only the port.
    if (webOrigin(url) !== webOrigin(address)) throw new Error(`This connection is only for ${address}.`);
    return fetchFromServer(url, init);
  });
}
