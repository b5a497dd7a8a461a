// What the gates need to know of an address.

/** @typedef {{address: string, subdomains?: boolean}} Source An address's origin, or every host under it instead. */

const loopbackHost = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
const nameableHost = /^[a-z\d-]+(\.[a-z\d-]+)*$/;

/** @param {string} hostname as URL spells it */
export const isLoopback = (hostname) => loopbackHost.test(hostname);

/**
 * True of plain http from a secure page, which a browser allows only on the local network.
 * @param {string} address
 */
export function isMixed(address) {
  const { protocol, hostname } = new URL(address);
  return self.origin.startsWith("https:") && protocol === "http:" && !isLoopback(hostname);
}

/**
 * Gives "" for what is no web address.
 * @param {unknown} address
 */
export function webOrigin(address) {
  const url = URL.parse(String(address));
  return url && ["http:", "https:"].includes(url.protocol) ? url.origin : "";
}

/**
 * The value of a connect-src. It is made of parsed parts, since a host's name may hold `;` or `*`.
 * A policy cannot name such a host, nor an IPv6 address or a name with `_`, so there it narrows only the port.
 * @param {Source[]} sources
 */
export function connectSources(sources) {
  const each = sources.map(({ address, subdomains }) => {
    const { protocol, hostname, port } = new URL(address);
    const host = nameableHost.test(hostname) ? `${subdomains ? "*." : ""}${hostname}` : "*";
    return `${protocol}//${host}${port && `:${port}`}`;
  });
  return each.join(" ") || "'none'";
}
