// Values in words, much as Node prints them, and the console.
import { print, ROOT, shortened } from "./host.js";

/** @import { Functions } from "./host.js" */

const LINE_WIDTH = 72;

/** @param {string} text */
const quoted = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** @type {(error: Error) => string} It leaves out the frames of this runtime. */
export function describeError(error) {
  const frames = String(error.stack ?? "")
    .split("\n")
    .filter((frame) => frame.includes(`${ROOT}/`) || frame.includes("/tmp/"));
  return [`${error.name}: ${error.message}`, ...frames.map(shortened)].join("\n");
}

/** @type {(value: any, depth: number, within: unknown[]) => string} */
function show(value, depth, within) {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (within.includes(value)) return "[Circular]";
  if (value instanceof Error) return describeError(value);
  if (value instanceof RegExp) return String(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  const kind = value.constructor?.name ?? "Object";
  if (kind === "Buffer")
    return `<Buffer ${value.toString("hex", 0, 50).replace(/..(?!$)/g, "$& ")}${value.length > 50 ? ` ... ${value.length - 50} more bytes` : ""}>`;
  if (depth < 0) return `[${kind}]`;
  /** @param {unknown} part */
  const inner = (part) => show(part, depth - 1, [...within, value]);
  if (value instanceof Map)
    return enclosed(
      `Map(${value.size}) {`,
      [...value].map((pair) => pair.map(inner).join(" => ")),
      "}",
    );
  if (value instanceof Set) return enclosed(`Set(${value.size}) {`, [...value].map(inner), "}");
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    return enclosed(
      kind === "Array" ? "[" : `${kind}(${value.length}) [`,
      Array.from(/** @type {any} */ (value), inner),
      "]",
    );
  }
  const fields = Object.keys(value).map(
    (key) => `${/^[a-z_$][\w$]*$/i.test(key) ? key : quoted(key)}: ${inner(value[key])}`,
  );
  return enclosed(kind === "Object" ? "{" : `${kind} {`, fields, "}");
}

/** @type {(open: string, parts: string[], close: string) => string} */
function enclosed(open, parts, close) {
  if (parts.length === 0) return open + close;
  const line = parts.join(", ");
  if (!line.includes("\n") && (line.length <= LINE_WIDTH || line.length < parts.length * 12))
    return `${open} ${line} ${close}`;
  return `${open}\n  ${parts.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
}

/** @type {(value: unknown, options?: {depth?: number | null}) => string} It goes deeper than Node, and cuts no list short. */
export const inspect = (value, options) =>
  show(value, options?.depth === undefined ? 6 : (options.depth ?? Number.POSITIVE_INFINITY), []);

/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value : inspect(value));

/** @type {Functions} */
const placeholders = {
  s: plain,
  d: Number,
  i: (value) => Number.parseInt(value, 10),
  f: Number.parseFloat,
  j: (value) => JSON.stringify(value),
  o: inspect,
  O: inspect,
  c: () => "",
};

/** @param {unknown[]} values */
export function format(...values) {
  if (typeof values[0] === "string" && values.length > 1) {
    values[0] = values[0].replace(/%([sdifjoOc%])/g, (all, letter) => {
      if (letter === "%") return letter;
      return values.length > 1 ? placeholders[letter](values.splice(1, 1)[0]) : all;
    });
  }
  return values.map(plain).join(" ");
}

let indent = "";
/** @type {Map<string, number>} */
const timers = new Map();

/** @param {unknown[]} values */
const log = (...values) => print(`${indent ? format(...values).replace(/^/gm, indent) : format(...values)}\n`);

/** @type {Functions} */
export const console = {
  log,
  info: log,
  warn: log,
  error: log,
  debug: log,
  trace: log,
  dir: (value, options) => log(inspect(value, options)),
  assert: (holds, ...values) => holds || log("Assertion failed", ...values),
  group(...values) {
    if (values.length > 0) log(...values);
    indent += "  ";
  },
  groupEnd() {
    indent = indent.slice(2);
  },
  time: (label = "default") => void timers.set(label, Date.now()),
  timeEnd: (label = "default") => log(`${label}: ${Date.now() - Number(timers.get(label))}ms`),
  table(data, columns) {
    if (!(data instanceof Object)) return log(data);
    const rows = (data instanceof Map ? [...data] : Object.entries(data)).map(([key, row]) => [
      key,
      row instanceof Object ? row : { Values: row },
    ]);
    /** @type {string[]} */
    const names = columns ?? [...new Set(rows.flatMap(([, row]) => Object.keys(row)))];
    const lines = rows.map(([key, row]) =>
      [key, ...names.map((name) => (name in row ? plain(row[name]) : ""))].join("\t"),
    );
    log([["(index)", ...names].join("\t"), ...lines].join("\n"));
  },
};
