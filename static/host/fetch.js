// HTTP for the core. A browser reports every failure to connect alike, so this finds out which it was.
import { isLoopback, isMixed } from "./gate/addresses.js";

const probeMilliseconds = 5000;

/** @typedef {{method: string, headers: [string, string][], body: Uint8Array<ArrayBuffer> | null}} Outgoing */

/**
 * Starts a request. `head` resolves when the headers arrive, and `read` to the next chunk or undefined.
 * @param {string} url
 * @param {Outgoing} outgoing
 * @param {import("./model/port.js").Fetch} fetchInTab answers the addresses that start with "tab:"
 * @param {import("./model/port.js").Fetch} fetchOutside answers the rest
 */
export function startRequest(url, outgoing, fetchInTab, fetchOutside = fetchFromServer) {
  const stopper = new AbortController();
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  let reader;
  return {
    async head() {
      const send = url.startsWith("tab:") ? fetchInTab : fetchOutside;
      const response = await send(url, { ...outgoing, signal: stopper.signal });
      reader = response.body?.getReader();
      return { status: response.status, headers: [...response.headers] };
    },
    read: async () => (await reader?.read())?.value,
    abort: () => stopper.abort(),
  };
}

/** @type {RequestInit} */
const discreet = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store", redirect: "manual" };

/**
 * Under the page's policy it works only in a gate.
 * @param {string} url
 * @param {RequestInit} init
 */
export async function fetchFromServer(url, init = {}) {
  const request = newRequest(url, init);
  const response = await fetch(request, { ...discreet, ...addressSpace(url) }).catch(async () => {
    request.signal.throwIfAborted();
    throw new DOMException("", await diagnose(request));
  });
  // The user agreed to this address only, and a page cannot see where a redirect leads.
  if (response.type === "opaqueredirect") throw new DOMException("", "Redirected");
  return response;
}

/**
 * @param {string} url
 * @param {RequestInit} init
 */
function newRequest(url, init) {
  try {
    return new Request(new URL(url), { ...discreet, ...init });
  } catch {
    // The browser's own message may quote a key or a password.
    throw new DOMException("", "Malformed");
  }
}

/**
 * The browser must be told that a name is on the local network before it looks it up. Chromium heeds that only in the
 * options of `fetch` itself. A request that is not mixed needs no hint, and a wrong one would fail it.
 * @param {string} url
 */
const addressSpace = (url) => (isMixed(url) ? { targetAddressSpace: "local" } : {});

/** @param {Request} failed */
async function diagnose({ url, headers, signal }) {
  if (await localNetworkDenied(url)) return "LocalNetwork";
  /** @param {RequestInit} init */
  const answers = (init) => {
    const limit = AbortSignal.any([signal, AbortSignal.timeout(probeMilliseconds)]);
    return fetch(url, { ...discreet, ...addressSpace(url), method: "HEAD", signal: limit, ...init }).then(
      Boolean,
      () => false,
    );
  };
  // A server that is up and accepts these headers from this origin has merely dropped the connection.
  const refuses = (await answers({ mode: "no-cors", redirect: "follow" })) && !(await answers({ headers }));
  return refuses ? "CORS" : "Unreachable";
}

const privateHost = /^((10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254)\.\d+\.\d+|\[f[cde].*|.+\.local|[^.[]+)$/;

/** @param {string} url */
async function localNetworkDenied(url) {
  const { hostname } = new URL(url);
  const loopback = isLoopback(hostname);
  if (!loopback && !privateHost.test(hostname) && !isMixed(url)) return false;
  const name = /** @type {PermissionName} */ (loopback ? "loopback-network" : "local-network");
  // A browser that does not know the permission does not ask for it either.
  const permission = await navigator.permissions.query({ name }).catch(() => null);
  return permission?.state === "denied";
}
