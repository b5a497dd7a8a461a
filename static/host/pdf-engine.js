// Runs PDFium for the pdf module. See internal/document/pdf/pdfium.

/** WASI's answer for a file that is not open. PDFium is given no files, and its callbacks are never set. */
const badFile = 8;

/** @typedef {Record<string, (...args: number[]) => number | undefined>} Functions */

/**
 * A call that fails gives a string, which says why.
 * @param {WebAssembly.Module} module
 * @param {number} maxMemory in bytes
 */
export async function startPdfium(module, maxMemory) {
  /** @type {Record<string, Functions>} */
  const imports = { env: {}, wasi_snapshot_preview1: {} };
  for (const { module: from, name } of WebAssembly.Module.imports(module)) imports[from][name] = () => badFile;
  // These succeed without writing, which leaves the environment empty and the clock standing.
  for (const name of ["environ_sizes_get", "environ_get", "clock_time_get"]) imports.wasi_snapshot_preview1[name] = () => 0;
  // What has been added is still untouched, so it has cost nothing.
  imports.env.emscripten_notify_memory_growth = () => {
    if (memory.buffer.byteLength > maxMemory) throw new Error("out of memory");
    return 0;
  };

  let functions = /** @type {Functions} */ ((await WebAssembly.instantiate(module, imports)).exports);
  let memory = /** @type {WebAssembly.Memory} */ (/** @type {unknown} */ (functions.memory));
  let args = new Int32Array(0);
  let results = new Float64Array(0);
  functions._initialize();
  functions.FPDF_InitLibrary();

  return {
    /** @type {(name: string, ...args: number[]) => number | string} */
    call: (name, ...args) => attempt(() => functions[name](...args) ?? 0),
    /** @type {(argCount: number, count: number) => Uint8Array} Gives the room for the arguments of callEach. */
    lend(argCount, count) {
      if (args.length < argCount) args = new Int32Array(2 * argCount + 5);
      if (results.length < count) results = new Float64Array(2 * count);
      return new Uint8Array(args.buffer);
    },
    /** @type {(name: string, argCount: number, count: number) => Uint8Array | string} */
    callEach: (name, argCount, count) =>
      attempt(() => {
        repeat(functions[name], args, argCount / count, results, count);
        return new Uint8Array(results.buffer);
      }),
    /** @type {(address: number, length: number) => Uint8Array} */
    view: (address, length) => new Uint8Array(memory.buffer, address, length),
    size: () => memory.buffer.byteLength,
    // Go lets go of this object only when it next collects its garbage.
    close() {
      memory = new WebAssembly.Memory({ initial: 0 });
      functions = {};
    },
  };
}

/**
 * @param {Functions[string]} call
 * @param {Int32Array} args
 * @param {number} each the number of arguments of one call, up to five
 * @param {Float64Array} results
 * @param {number} count
 */
function repeat(call, args, each, results, count) {
  // Wasm ignores spare arguments, and spreading the right number would cost more than the calls.
  for (let i = 0, at = 0; i < count; i++, at += each) {
    results[i] = call(args[at], args[at + 1], args[at + 2], args[at + 3], args[at + 4]) ?? 0;
  }
}

/**
 * @template T
 * @param {() => T} work
 */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}
