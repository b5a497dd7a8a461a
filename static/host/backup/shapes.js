// What the records of a backup must look like. The core refuses a whole list for one record of the wrong type.
import { maxNames } from "./awaited.js";

/** @typedef {(value: any) => boolean} Shape */

/** @type {Shape} */
export const text = (value) => typeof value === "string";
/** @type {Shape} */
const flag = (value) => typeof value === "boolean";
/** @type {(most: number) => Shape} */
const upTo = (most) => (value) => Number.isInteger(value) && value >= 0 && value <= most;
const count = upTo(Number.MAX_SAFE_INTEGER);
const time = upTo(8.64e15);
/** @type {(choices: string[]) => Shape} */
const oneOf = (choices) => (value) => choices.includes(value);
/** @type {(shape: Shape, most?: number) => Shape} */
const listOf = (shape, most) => (value) =>
  Array.isArray(value) && value.length <= (most ?? Infinity) && value.every(shape);
/** @type {Shape} */
const id = (value) => text(value) && /^[a-z0-9_-]{1,100}$/.test(value);

/**
 * Other fields may be there, but no other spelling of these: Go reads "Paused" as "paused".
 * @param {Record<string, Shape>} fields
 * @param {string[]} [required]
 * @returns {Shape}
 */
function record(fields, required = []) {
  /** @param {string} name */
  const fold = (name) => name.toUpperCase().toLowerCase();
  const spellings = new Map(Object.keys(fields).map((name) => [fold(name), name]));
  /** @param {[string, unknown]} field */
  function fits([name, value]) {
    const known = spellings.get(fold(name));
    return !known || (name === known && (value === null || fields[known](value)));
  }
  return (value) =>
    value?.constructor === Object &&
    required.every((name) => (value[name] ?? null) !== null) &&
    Object.entries(value).every(fits);
}

/** @type {(names: string, shape: Shape) => Record<string, Shape>} */
const each = (names, shape) => Object.fromEntries(names.split(" ").map((name) => [name, shape]));

export const folder = record({ id, name: text, names: listOf(text, maxNames) }, ["id", "name", "names"]);

export const summary = record({ id, title: text, updatedAt: time }, ["id"]);

/** @type {Shape} */
const cell = (value) => value === null || typeof value !== "object";

export const entry = record(
  {
    ...each("conversation kind text context about attached thinking callId name reason cause", text),
    turn: (value) => value === "" || id(value),
    ...each("seq through", count),
    ...each("steering ok", flag),
    time,
    ...each("included sources", listOf(text)),
    seen: listOf(record({ ...each("path hash", text), ...each("first last", Number.isSafeInteger) })),
    attachments: listOf(record({ ...each("path sent note", text), image: record(each("id type", text)) })),
    calls: listOf(record(each("id name problem", text))),
    usage: record(each("prompt cached output", Number.isSafeInteger)),
    diffs: listOf(record({ ...each("path status unified note", text), ...each("added removed", count) })),
    figure: record({
      ...each("kind title note chart path sql html", text),
      columns: listOf(text),
      rows: listOf(listOf(cell)),
    }),
    changes: listOf(record(each("path status", text))),
    fill: record(each("used window", Number.isSafeInteger)),
  },
  ["conversation", "seq", "kind"],
);

const jsonToken = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{[\]}]|-?\d[\d.eE+-]*/g;
/** The core keeps these fields as they are written. */
const verbatim = ["args", "opaque", "rows"];
const maxDepth = 1000;

/**
 * An entry is stored as it is written, and the core refuses what JSON.parse hides: 1.0 for a whole number, the first
 * of two fields of one name, and great depth.
 * @type {Shape}
 */
export function entryText(json) {
  /** @type {{names: Set<string>, last: string, free: boolean}[]} */
  const open = [{ names: new Set(), last: "", free: false }];
  for (const [token, string, colon] of json.matchAll(jsonToken)) {
    const within = open[open.length - 1];
    const free = within.free || verbatim.includes(within.last);
    if (colon) {
      within.last = JSON.parse(string);
      if (within.names.has(within.last) && !within.free) return false;
      within.names.add(within.last);
    } else if (token === "{" || token === "[") {
      if (open.push({ names: new Set(), last: "", free }) > maxDepth) return false;
    } else if (token === "}" || token === "]") open.pop();
    else if (!string && !free && !/^-?\d+$/.test(token)) return false;
  }
  return true;
}

export const note = record({ id: text, text: (value) => text(value) && value.length <= 2000 }, ["text"]);

export const orderFields = each("kind source destination pattern when reminder prompt", text);

export const automation = record(
  {
    ...orderFields,
    kind: oneOf(["watch", "schedule"]),
    id,
    project: id,
    paused: flag,
    why: text,
    next: time,
    rule: record({
      ...each("first every everyDays", time),
      weekdays: upTo(127),
      monthDay: upTo(31),
      time: upTo(86_400_000),
    }),
    history: listOf(record({ time, ...each("ok late", flag), ...each("text conversation", text) })),
  },
  ["id", "kind", "rule"],
);

export const seenPage = listOf(
  record({
    ...each("path turn", text),
    done: record(each("size time", Number.isSafeInteger)),
    outputs: listOf(record({ ...each("path hash former", text), via: listOf(text) })),
  }),
);

export const settings = record({
  provider: oneOf(["tab", "openai", "ollama", "anthropic"]),
  ...each("baseUrl model", text),
  context: (value) => value === 0 || (upTo(16 << 20)(value) && value >= 1024),
  permissionMode: oneOf(["read-only", "ask", "edits", "all"]),
  guidance: oneOf(["auto", "on", "off"]),
  localOnly: flag,
});

export const draft = record({ ...each("path text version", text), time }, ["path", "text", "version"]);

/** @type {Shape} A top-level name that ends in a colon would read as a mount. */
const path = (value) =>
  text(value) &&
  !/[\p{Cc}\\]|^(workspace:|[^/]*:(\/|$))/iu.test(value) &&
  value.split("/").every((/** @type {string} */ part) => !["", ".", ".."].includes(part));

export const workspaceEntry = record({ path, modified: time }, ["path"]);
