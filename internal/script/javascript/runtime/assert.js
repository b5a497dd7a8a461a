// node:assert.
import { inspect } from "./inspect.js";

/** @import { Functions } from "./host.js" */

class AssertionError extends Error {
  name = "AssertionError";
  code = "ERR_ASSERTION";
}

/** @type {(holds: unknown, message: unknown, explain: () => string) => void} */
function check(holds, message, explain) {
  if (holds) return;
  throw message instanceof Error ? message : new AssertionError(String(message ?? explain()));
}

/** @type {(a: unknown, b: unknown) => boolean} */
// biome-ignore lint/suspicious/noDoubleEquals: that is what assert.equal means
const looselyEqual = (a, b) => a == b || Object.is(a, b);

/** @type {(a: any, b: any, strict: boolean, within?: unknown[][]) => boolean} */
export function deeplyEqual(a, b, strict, within = []) {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) {
    return strict || a instanceof Object || b instanceof Object ? Object.is(a, b) : looselyEqual(a, b);
  }
  if (a === b || within.some(([x, y]) => x === a && y === b)) return true;
  /** @type {(x: unknown, y: unknown) => boolean} */
  const alike = (x, y) => deeplyEqual(x, y, strict, [...within, [a, b]]);
  const tag = Object.prototype.toString;
  if (tag.call(a) !== tag.call(b) || (strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))) return false;
  if (Array.isArray(a) && a.length !== b.length) return false;
  if ((a instanceof RegExp || a instanceof Error) && String(a) !== String(b)) return false;
  if ([Date, Number, String, Boolean].some((kind) => a instanceof kind) && !Object.is(a.valueOf(), b.valueOf()))
    return false;
  if (a instanceof ArrayBuffer) return alike(new Uint8Array(a), new Uint8Array(b));
  if (a instanceof Map || a instanceof Set) {
    const left = [...b];
    for (const one of a) {
      const at = left.findIndex((other) => alike(one, other));
      if (at < 0) return false;
      left.splice(at, 1);
    }
    return left.length === 0;
  }
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && alike(a[key], b[key]));
}

/** @type {(error: any, expected: any) => boolean} */
function fits(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    if (expected.prototype && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  return keys.every((key) =>
    expected[key] instanceof RegExp ? expected[key].test(error?.[key]) : deeplyEqual(error?.[key], expected[key], true),
  );
}

/** @type {(thrown: unknown[], expected: any, message: unknown) => void} */
function checkThrown(thrown, expected, message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  check(thrown.length > 0, message, () => "Missing expected exception.");
  check(
    !expected || fits(thrown[0], expected),
    message,
    () => `Expected ${inspect(expected)}, but got ${inspect(thrown[0])}`,
  );
}

/** @type {Functions} */
const common = {
  ok: (value, message) => check(value, message, () => `Expected a true value, but got ${inspect(value)}`),
  fail: (message) => check(false, message, () => "Failed"),
  ifError: (value) => check(value === undefined || value === null, value, () => ""),
  match: (text, pattern, message) =>
    check(typeof text === "string" && pattern.test(text), message, () => `${inspect(text)} does not match ${pattern}`),
  doesNotMatch: (text, pattern, message) =>
    check(typeof text === "string" && !pattern.test(text), message, () => `${inspect(text)} matches ${pattern}`),
  throws(act, expected, message) {
    if (typeof act !== "function") throw new TypeError("assert.throws takes a function");
    const thrown = [];
    try {
      act();
    } catch (error) {
      thrown.push(error);
    }
    checkThrown(thrown, expected, message);
  },
  async rejects(act, expected, message) {
    const [outcome] = await Promise.allSettled([typeof act === "function" ? act() : act]);
    checkThrown(outcome.status === "rejected" ? [outcome.reason] : [], expected, message);
  },
  doesNotThrow: (act) => void act(),
  doesNotReject: async (act) => void (await (typeof act === "function" ? act() : act)),
};

/** @type {Functions} */
const comparisons = {
  equal: looselyEqual,
  strictEqual: Object.is,
  deepEqual: (a, b) => deeplyEqual(a, b, false),
  deepStrictEqual: (a, b) => deeplyEqual(a, b, true),
};
for (const [name, same] of Object.entries(comparisons)) {
  /** @param {unknown} value */
  const whole = (value) => inspect(value, { depth: null });
  common[name] = (actual, expected, message) =>
    check(same(actual, expected), message, () => `Expected ${whole(expected)}, but got ${whole(actual)}`);
  common[`not${name[0].toUpperCase()}${name.slice(1)}`] = (actual, other, message) =>
    check(!same(actual, other), message, () => `Expected anything but ${whole(other)}`);
}

export const strict = Object.assign(common.ok.bind(null), common, {
  AssertionError,
  equal: common.strictEqual,
  notEqual: common.notStrictEqual,
  deepEqual: common.deepStrictEqual,
  notDeepEqual: common.notDeepStrictEqual,
});
Object.assign(strict, { strict });

export const assert = Object.assign(common.ok.bind(null), common, { AssertionError, strict });
