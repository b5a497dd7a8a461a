// Runs PDFium for the pdf module. See internal/document/pdf/pdfium.

/** WASI's answer for a file that is not open. PDFium is given no files, and its callbacks are never set. */
const badFile = 8;
const trayBytes = 1 << 18;
/** Every function is given this many arguments, since wasm ignores those that it does not take. */
const maxArgs = 9;

/** @typedef {Record<string, (...args: number[]) => number | undefined>} Functions */

/**
 * A call that fails gives a string, which says why.
 * @param {WebAssembly.Module} module
 */
export async function startPdfium(module) {
  let maxMemory = Number.POSITIVE_INFINITY;
  /** @type {Record<string, Functions>} */
  const imports = { env: {}, wasi_snapshot_preview1: {} };
  for (const { module: from, name } of WebAssembly.Module.imports(module)) imports[from][name] = () => badFile;
  // These succeed without writing, which leaves the environment empty and the clock standing.
  for (const name of ["environ_sizes_get", "environ_get", "clock_time_get"])
    imports.wasi_snapshot_preview1[name] = () => 0;
  // What has been added is still untouched, so it has cost nothing.
  imports.env.emscripten_notify_memory_growth = () => {
    if (memory.buffer.byteLength > maxMemory) throw new Error("out of memory");
    return 0;
  };

  let functions = /** @type {Functions} */ ((await WebAssembly.instantiate(module, imports)).exports);
  let memory = /** @type {WebAssembly.Memory} */ (/** @type {unknown} */ (functions.memory));
  const tray = new Uint8Array(trayBytes);
  const numbers = new Int32Array(tray.buffer);
  functions._initialize();
  functions.FPDF_InitLibrary();

  return {
    tray,
    call: (/** @type {string} */ name) => attempt(() => functions[name](...numbers.subarray(0, maxArgs)) ?? 0),
    /** @type {(name: string, width: number, count: number) => number | string} */
    callEach: (name, width, count) => attempt(() => repeat(functions[name], numbers, width, count)),
    /** @type {(address: number, length: number) => void} */
    read: (address, length) => tray.set(new Uint8Array(memory.buffer, address, length)),
    /** @type {(address: number, length: number) => void} */
    write: (address, length) => new Uint8Array(memory.buffer).set(tray.subarray(0, length), address),
    limit(/** @type {number} */ bytes) {
      maxMemory = bytes;
    },
    size: () => memory.buffer.byteLength,
    // Go lets go of this object only when it next collects its garbage.
    close() {
      memory = new WebAssembly.Memory({ initial: 0 });
      functions = {};
      // Only a collection gives the old memory back. Asking for more, which stays untouched, brings one about.
      for (let i = 0; i < 2; i++) attempt(() => new ArrayBuffer(maxMemory));
    },
  };
}

/** The arguments of repeat's calls, a list for each place. */
const columns = Array.from({ length: 5 }, () => new Int32Array(trayBytes / 8));

/**
 * Makes the calls that the tray describes, and leaves their results on it.
 * @param {Functions[string]} call
 * @param {Int32Array} tray
 * @param {number} width the number of arguments
 * @param {number} count
 */
function repeat(call, tray, width, count) {
  for (let place = 0; place < width; place++) {
    const [first, step, list] = tray.subarray(3 * place);
    const column = columns[place];
    if (list) column.set(tray.subarray(list, list + count));
    else for (let i = 0; i < count; i++) column[i] = first + i * step;
  }
  const [a, b, c, d, e] = columns;
  for (let i = 0; i < count; i++) tray[i] = call(a[i], b[i], c[i], d[i], e[i]) ?? 0;
  return 0;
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
