// The modules that need no file: Node's, and Alcove's readers.
import { assert, deeplyEqual, strict } from "./assert.js";
import { Buffer, TextDecoder, TextEncoder } from "./buffer.js";
import { fs, locate, promises } from "./fs.js";
import { ask, exit, failure, host, print, state } from "./host.js";
import { console, format, inspect } from "./inspect.js";
import * as path from "./path.js";
import { test } from "./test.js";
import { setTimeout, timers } from "./timers.js";
import * as url from "./url.js";

/** @import { Functions } from "./host.js" */

const output = {
  /** @param {string | Uint8Array} data */
  write(data) {
    print(typeof data === "string" ? data : host.decode(data));
    return true;
  },
};

/** @type {Record<string, any>} */
export const process = {
  argv: ["node"],
  env: {},
  platform: "linux",
  version: "quickjs",
  versions: {},
  stdout: output,
  stderr: output,
  cwd: () => state.cwd,
  exit: (status = process.exitCode ?? 0) => exit(Number(status)),
  /** @type {(act: Function, ...args: unknown[]) => void} */
  nextTick: (act, ...args) => queueMicrotask(() => act(...args)),
  hrtime: { bigint: () => BigInt(Math.round(performance.now() * 1e6)) },
  /** @param {string} dir */
  chdir(dir) {
    if (fs.statSync(dir).isFile()) throw failure("ENOTDIR", "not a directory", { op: "chdir", path: dir });
    state.cwd = locate(dir);
  },
};

/** @type {Functions} */
const alcove = {
  text: (name) => host.decode(ask({ op: "text", path: locate(name) }).data),
  query(sql, name, settings) {
    const [file, given] = name instanceof Object && !(name instanceof url.URL) ? [undefined, name] : [name, settings];
    const { path: table = file, ...rest } = given ?? {};
    const options = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, String(value ?? "")]));
    const { data } = ask({ op: "query", sql, path: table && locate(table), options });
    /** @type {{columns: string[], rows: unknown[][]}} */
    const { columns, rows } = JSON.parse(host.decode(data));
    return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
  },
};

/** @type {Functions} */
const crypto = {
  createHash(algorithm) {
    /** @type {Uint8Array[]} */
    const parts = [];
    /** @type {Functions} */
    const hash = {
      update: (data, encoding) => parts.push(Buffer.from(data, encoding)) && hash,
      digest(encoding) {
        const sum = Buffer.over(
          ask({ op: "hash", to: algorithm.toLowerCase().replace("-", "") }, Buffer.concat(parts)).data,
        );
        return encoding ? sum.toString(encoding) : sum;
      },
    };
    return hash;
  },
  randomBytes: (length) => Buffer.over(ask({ op: "random", length }).data),
  randomUUID() {
    const bytes = crypto.randomBytes(16);
    [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },
};

/** @type {Functions} */
const util = {
  inspect,
  format,
  isDeepStrictEqual: (a, b) => deeplyEqual(a, b, true),
  promisify:
    (call) =>
    (/** @type {unknown[]} */ ...args) =>
      new Promise((done, fail) =>
        call(...args, (/** @type {unknown[]} */ ...[error, value]) => (error ? fail(error) : done(value))),
      ),
};

/** @type {(value: any, copies?: Map<unknown, unknown>) => any} */
function clone(value, copies = new Map()) {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof Date || value instanceof RegExp || ArrayBuffer.isView(value))
    return Reflect.construct(value.constructor, [value]);
  /** @type {any} */
  const copy = Reflect.construct([Array, Map, Set].find((kind) => value instanceof kind) ?? Object, []);
  copies.set(value, copy);
  if (value instanceof Map) for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  if (value instanceof Set) for (const item of value) copy.add(clone(item, copies));
  for (const [key, item] of Object.entries(value)) copy[key] = clone(item, copies);
  return copy;
}

/** @type {Record<string, any>} */
export const builtins = Object.assign(Object.create(null), {
  alcove,
  assert,
  "assert/strict": strict,
  buffer: { Buffer },
  console,
  crypto,
  fs,
  "fs/promises": promises,
  os: { EOL: "\n", tmpdir: () => "/tmp", platform: () => process.platform },
  path: { ...path, posix: path },
  perf_hooks: { performance },
  process,
  test,
  timers,
  /** @type {Functions} */
  "timers/promises": { setTimeout: (delay, value) => new Promise((done) => setTimeout(done, delay, value)) },
  url: { ...url },
  util: { ...util, TextDecoder, TextEncoder },
});

/** As with `node -e`, the commonest modules need no import. */
export const builtinGlobals = {
  ...{ alcove, assert, console, crypto, fs, path: builtins.path, process },
  ...{ Buffer, TextDecoder, TextEncoder, URL: url.URL, ...timers },
  global: globalThis,
  structuredClone: (/** @type {unknown} */ value) => clone(value),
  fetch() {
    throw new Error("A script has no network.");
  },
};
