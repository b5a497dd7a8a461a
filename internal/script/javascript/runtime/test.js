// node:test. Tests run one after another, once the script has declared them.
import { print } from "./host.js";
import { inspect } from "./inspect.js";
import { setTimeout } from "./timers.js";

/** @typedef {{name: string, body?: Function, skipped?: boolean, parent?: Group, group?: Group}} Test */
/** @typedef {{tests: Test[], hooks: Record<string, Function[]>, parent?: Group}} Group */

/** @type {(parent?: Group) => Group} */
const newGroup = (parent) => ({ tests: [], hooks: { before: [], after: [], beforeEach: [], afterEach: [] }, parent });

const root = newGroup();
let current = root;
let running = false;
const counts = { pass: 0, fail: 0, skipped: 0 };

/** @type {(args: any[]) => Test} */
function declared(args) {
  const body = args.find((arg) => typeof arg === "function");
  const options = args.find((arg) => typeof arg === "object");
  return { name: typeof args[0] === "string" ? args[0] : body?.name, body, skipped: options?.skip || options?.todo };
}

/** @param {Test} one */
function add(one) {
  current.tests.push(one);
  if (running) return;
  running = true;
  setTimeout(async () => {
    await attempt("the tests' hooks", "", () => runGroup(root, ""), false);
    running = false;
  });
}

/** @type {(name: string, indent: string, act: () => Promise<unknown>, counted?: boolean) => Promise<void>} */
async function attempt(name, indent, act, counted = true) {
  const failedBefore = counts.fail;
  try {
    const outcome = (await act()) === "skipped" ? "skipped" : "pass";
    if (counts.fail > failedBefore || !counted) return;
    counts[outcome]++;
    print(`${indent}${outcome === "pass" ? "✔" : "-"} ${name}\n`);
  } catch (error) {
    counts.fail++;
    print(`${indent}✖ ${name}\n${inspect(error).replace(/^/gm, `${indent}  `)}\n`);
  }
}

/** @type {(group: Group | undefined, kind: string) => Function[]} From the outermost group inwards. */
const inherited = (group, kind) => (group ? [...inherited(group.parent, kind), ...group.hooks[kind]] : []);

/** @type {(body: Function, context: object) => Promise<unknown>} */
const finish = (body, context) =>
  body.length > 1
    ? new Promise((done, fail) => body(context, (/** @type {unknown} */ error) => (error ? fail(error) : done(null))))
    : body(context);

/** @type {(group: Group, indent: string) => Promise<void>} */
async function runGroup(group, indent) {
  for (const hook of group.hooks.before.splice(0)) await finish(hook, {});
  for (let one = group.tests.shift(); one; one = group.tests.shift()) {
    const inner = one.group;
    if (inner) print(`${indent}▶ ${one.name}\n`);
    if (inner) await attempt(one.name, indent, () => runGroup(inner, `${indent}  `), false);
    else await runTest(one, group, indent);
  }
  for (const hook of group.hooks.after.splice(0)) await finish(hook, {});
}

/** @type {(one: Test, group: Group, indent: string) => Promise<void>} */
function runTest({ name, body, skipped }, group, indent) {
  return attempt(name, indent, async () => {
    if (skipped || !body) return "skipped";
    const own = newGroup();
    let subtests = Promise.resolve();
    /** @type {Record<string, any>} */
    const context = {
      name,
      mock,
      ...hooksOf(() => own),
      diagnostic: (/** @type {string} */ text) => print(`${indent}${text}\n`),
    };
    context.skip = context.todo = () => {
      skipped = true;
    };
    context.test = (/** @type {any[]} */ ...args) => {
      subtests = subtests.then(() => runTest(declared(args), own, `${indent}  `));
      return subtests;
    };
    try {
      for (const step of [...inherited(group, "beforeEach"), body]) await finish(step, context);
      await subtests;
    } finally {
      for (const hook of [...own.hooks.after, ...inherited(group, "afterEach").reverse()]) await finish(hook, context);
    }
    return skipped && "skipped";
  });
}

/** @param {() => Group} group */
function hooksOf(group) {
  return Object.fromEntries(
    Object.keys(root.hooks).map((kind) => [kind, (/** @type {Function} */ hook) => group().hooks[kind].push(hook)]),
  );
}

const mock = {
  /** @param {Function} real */
  fn(real = () => {}) {
    /** @type {{arguments: unknown[], result?: unknown}[]} */
    const calls = [];
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function spy(...args) {
      const call = calls[calls.push({ arguments: args }) - 1];
      call.result = real.apply(this, args);
      return call.result;
    }
    return Object.assign(spy, { mock: { calls, callCount: () => calls.length } });
  },
};

/** @param {any[]} args */
const skip = (...args) => add({ ...declared(args), skipped: true });

/** @param {any[]} args */
function describe(...args) {
  const one = declared(args);
  if (one.skipped) return add(one);
  const [outer, group] = [current, newGroup(current)];
  add({ ...one, group });
  current = group;
  try {
    one.body?.();
  } finally {
    current = outer;
  }
}

/** @param {any[]} args */
export const test = (...args) => add(declared(args));
Object.assign(describe, { skip, todo: skip, only: describe });
Object.assign(
  test,
  { test, it: test, only: test, describe, suite: describe, skip, todo: skip, mock },
  hooksOf(() => current),
);

/** Prints the counts, if there were tests, and says whether all is well. */
export function testsPassed() {
  const { pass, fail, skipped } = counts;
  if (running) print("✖ A test waits for something that never happens.\n");
  if (pass + fail + skipped > 0)
    print(`tests ${pass + fail + skipped}, pass ${pass}, fail ${fail}, skipped ${skipped}\n`);
  return fail === 0 && !running;
}
