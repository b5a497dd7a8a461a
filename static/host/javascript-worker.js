// The worker of the javascript module. A script runs inside QuickJS, whose only ways out are the functions here.
// internal/script/javascript is the same for the command, and has the runtime.
import { EvalFlags, QuickJS } from "../vendor/quickjs/index.js";
import { compile } from "./go.js";
import { serveJavaScript } from "./module-server.js";

/** @import { JSValueHandle } from "../vendor/quickjs/index.js" */

/** Output is gathered for this long, since each request waits for the core. */
const PRINT_INTERVAL_MS = 30;
const PRINT_ROOM = 2 ** 16;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {[WebAssembly.Module, Record<string, string>] | undefined} */
let loaded;

async function load() {
  if (!crossOriginIsolated) {
    throw new Error(
      "scripts need a page that is cross-origin isolated. Open Alcove in a tab of its own, and reload it",
    );
  }
  const home = new URL("../vendor/quickjs/", import.meta.url);
  const runtime = fetch(new URL("runtime.json", home)).then((response) => response.json());
  return Promise.all([compile(new URL("quickjs.wasm.gz", home)), runtime]).catch((error) => {
    throw new Error(`QuickJS could not be loaded; check the connection (${error.message})`);
  });
}

/** @param {(question: unknown) => any} ask */
function printer(ask) {
  let unsent = "";
  let sentAt = Number.NEGATIVE_INFINITY;
  function flush() {
    if (!unsent) return;
    ask({ op: "print", data: encoder.encode(unsent) });
    [unsent, sentAt] = ["", performance.now()];
  }
  function print(text = "") {
    unsent += text;
    if (unsent && (unsent.length > PRINT_ROOM || performance.now() - sentAt > PRINT_INTERVAL_MS)) flush();
  }
  return { print, flush };
}

/**
 * The Host of runtime/host.js, which says what each function does. Each gives a new handle, or none.
 * @param {QuickJS} vm
 * @param {(question: unknown) => any} ask
 * @param {ReturnType<typeof printer>} output
 * @param {JSValueHandle[]} hooks
 * @returns {Record<string, (...args: JSValueHandle[]) => any>}
 */
function hostFunctions(vm, ask, output, hooks) {
  let body = new Uint8Array();
  return {
    ask(json, data) {
      output.flush();
      const reply = ask({ ...JSON.parse(json.toString()), data: data?.toUint8Array() });
      body = reply.data;
      return vm.newString(JSON.stringify({ ...reply, data: Boolean(body) }));
    },
    body: () => vm.newUint8Array(body),
    print: (text) => output.print(text.toString()),
    encode: (text) => vm.newUint8Array(encoder.encode(text.toString())),
    decode: (bytes) => vm.newString(decoder.decode(bytes.toUint8Array())),
    evaluate: (source, name, flags) => vm.evalCode(source.toString(), name.toString(), flags.toNumber()),
    runJobs: () => void vm.executePendingJobs(),
    sleep(milliseconds) {
      output.flush();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds.toNumber());
    },
    hook: (...functions) => void hooks.push(...functions.map((one) => one.dup())),
  };
}

serveJavaScript({
  async run(program, _, ask) {
    loaded ??= await load();
    const [wasm, runtime] = loaded;
    const output = printer(ask);
    /** @type {JSValueHandle[]} Those that resolve a module, load one, and hear of a rejection. */
    const hooks = [];
    /** @type {(hook: JSValueHandle, ...texts: string[]) => string} */
    function textOf(hook, ...texts) {
      const args = texts.map((text) => vm.newString(text));
      try {
        return vm.callFunction(hook, vm.undefined, ...args).consume((value) => value.toString());
      } finally {
        for (const arg of args) arg.dispose();
      }
    }
    const vm = await QuickJS.create({
      wasm,
      memoryLimit: program.memoryMB << 20,
      interruptHandler() {
        output.print();
        return false; // a stop ends the worker
      },
      moduleLoader: {
        normalize: (importer, specifier) => (hooks[0] ? textOf(hooks[0], importer, specifier) : specifier),
        load: (name) => (hooks[1] ? textOf(hooks[1], name) : runtime[name]),
      },
      onUnhandledRejection(promise, reason, handled) {
        vm.callFunction(hooks[2], vm.undefined, promise, reason, handled ? vm.true : vm.false).dispose();
      },
    });
    /** @type {JSValueHandle | undefined} QuickJS has taken its own reference to it by the next call. */
    let lastResult;
    for (const [name, call] of Object.entries(hostFunctions(vm, ask, output, hooks))) {
      const wrapped = vm.newFunction(name, (...args) => {
        lastResult?.dispose();
        const result = call(...args);
        lastResult?.dispose();
        lastResult = result;
        return result ?? vm.undefined;
      });
      vm.setProp(vm.global, `host_${name}`, wrapped);
    }
    try {
      vm.evalCode(runtime["./main.js"], "./main.js", EvalFlags.TYPE_MODULE);
      const request = vm.newString(JSON.stringify(program));
      return { status: vm.callFunction(vm.global.getProp("main"), vm.undefined, request).toNumber() };
    } finally {
      output.flush();
      vm.dispose();
    }
  },
});
