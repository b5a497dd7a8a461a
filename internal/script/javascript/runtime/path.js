// node:path, for POSIX.
import { state } from "./host.js";

export const sep = "/";
export const delimiter = ":";

/** @param {unknown} name */
function checked(name) {
  if (typeof name !== "string") throw new TypeError(`The "path" argument must be of type string. Received ${name}`);
  return name;
}

/** @param {string} name */
export const isAbsolute = (name) => checked(name).startsWith("/");

/** @param {string} name */
const trimmed = (name) => checked(name).replace(/(?<=.)\/+$/, "");

/** @param {string} name */
export function normalize(name) {
  const root = isAbsolute(name) ? "/" : "";
  /** @type {string[]} */
  const parts = [];
  for (const part of name.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== "." && !(part === ".." && root)) parts.push(part);
  }
  const clean = root + parts.join("/") || ".";
  return name.endsWith("/") && clean !== "/" ? `${clean}/` : clean;
}

/** @param {string[]} names */
export const join = (...names) => normalize(names.filter(checked).join("/"));

/** @param {string[]} names */
export function resolve(...names) {
  const all = [state.cwd, ...names];
  return trimmed(join(...all.slice(all.findLastIndex(isAbsolute))));
}

/** @type {(from: string, to: string) => string} */
export function relative(from, to) {
  const [here, there] = [from, to].map((name) => resolve(name).split("/").filter(Boolean));
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return [...here.slice(shared).fill(".."), ...there.slice(shared)].join("/");
}

/** @param {string} name */
export function dirname(name) {
  const at = trimmed(name).lastIndexOf("/");
  return at < 0 ? "." : name.slice(0, at || 1);
}

/** @param {string} name */
export function basename(name, suffix = "") {
  const base = trimmed(name).split("/").at(-1) ?? "";
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

/** @param {string} name */
export function extname(name) {
  const base = basename(name);
  const at = base.lastIndexOf(".");
  return at > 0 && base !== ".." ? base.slice(at) : "";
}

/** @param {string} name */
export function parse(name) {
  const [base, ext] = [basename(name), extname(name)];
  const dir = trimmed(name).includes("/") ? dirname(name) : "";
  return { root: isAbsolute(name) ? "/" : "", dir, base, ext, name: basename(base, ext) };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
export function format({ root = "", dir, base, name = "", ext = "" }) {
  const file = base || name + (ext && !ext.startsWith(".") ? `.${ext}` : ext);
  return (dir && dir !== root ? `${dir}/` : root) + file;
}
