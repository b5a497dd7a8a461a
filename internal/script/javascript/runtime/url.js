// node:url, as far as the addresses of files go.
import { dirname, join, resolve } from "./path.js";

export class URL {
  protocol = "file:";

  /** @type {string} */
  pathname;

  /**
   * @param {string | URL} address
   * @param {string | URL} [base]
   */
  constructor(address, base) {
    const text = String(address);
    if (!text.startsWith("file://") && (!base || /^\w+:/.test(text)))
      throw new TypeError(`A script's URL takes only file: addresses, and not ${text}`);
    const name = text.replace(/^file:\/\//, "");
    const beside = base ? dirname(`${new URL(base).pathname}x`) : "/";
    this.pathname = name.startsWith("/") ? name : join(beside, /(^|\/)\.\.?$/.test(name) ? `${name}/` : name);
  }

  get href() {
    return `file://${this.pathname}`;
  }

  toString() {
    return this.href;
  }
}

/** @param {string | URL} address */
export const fileURLToPath = (address) => decodeURIComponent(new URL(address).pathname);

/** @param {string} name */
export const pathToFileURL = (name) => new URL(`file://${encodeURI(resolve(name))}`);
