// Runs one program to its end, and gives its exit status.
import "./locale.js";
import { builtinGlobals, process } from "./builtins.js";
import { ask, globals, host, print, ROOT, state } from "./host.js";
import { inspect } from "./inspect.js";
import { loadImport, resolveImport, runMain } from "./modules.js";
import { testsPassed } from "./test.js";
import { runNextTimer } from "./timers.js";

/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map();

/** @type {(promise: Promise<unknown>, reason: unknown, handled: boolean) => void} */
const onRejection = (promise, reason, handled) =>
  void (handled ? unhandled.delete(promise) : unhandled.set(promise, reason));

/** @param {{code: string, path: string, args?: string[]}} program */
function run({ code, path, args = [] }) {
  const name = `${ROOT}/${path || "[script]"}`;
  process.argv.push(name, ...args);
  let finished = false;
  runMain(name, path ? undefined : code).then(() => {
    finished = true;
  });
  do {
    host.runJobs();
    if (unhandled.size > 0) throw unhandled.values().next().value;
  } while (state.status === undefined && runNextTimer());
  if (!finished) throw new Error("The script awaits something that never happens, or ran out of memory.");
  return testsPassed() ? Number(process.exitCode ?? 0) : 1;
}

/** @param {string} json a scriptapi.Program */
globals.main = (json) => {
  const program = JSON.parse(json);
  delete globals.main;
  Object.assign(globals, builtinGlobals);
  Object.assign(Error, { stackTraceLimit: 16 });
  host.hook(resolveImport, loadImport, onRejection);
  ask({ op: "start" });
  const outOfMemory = new Error("out of memory");
  try {
    const status = run(program);
    return state.status ?? status;
  } catch (/** @type {any} */ error) {
    if (state.status !== undefined) return state.status;
    // The core words this, since nothing more can be done here. Without the memory for an error, QuickJS throws null.
    if (error === null || error?.message === outOfMemory.message) throw outOfMemory;
    print(`Uncaught ${inspect(error)}\n`);
    return 1;
  }
};
