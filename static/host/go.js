// Loads and runs a Go module in a worker.
import "../vendor/wasm_exec.js";

const gzipFirstByte = 0x1f;
const pageBytes = 2 ** 16;

/**
 * Compiles a module as it downloads. The file is gzipped because many hosts do not compress wasm;
 * others declare that as its encoding, and then the browser has inflated it already.
 * @param {URL | string} url
 */
export async function compile(url) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered with status ${response.status}`);
  const [sample, body] = response.body.tee();
  const reader = sample.getReader();
  const gzipped = (await reader.read()).value?.[0] === gzipFirstByte;
  reader.cancel().catch(() => {});
  const bytes = gzipped ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}

/**
 * Runs a module to its end, and resolves to its exit status.
 * @param {WebAssembly.Module} module
 * @param {object} host the shims, which internal/platform/browser finds under the global `alcoveHost`
 * @param {(text: string) => void} print receives standard output and standard error
 * @param {string[]} args
 * @param {number} reserve bytes of memory to start with. It costs nothing until used, while each growth has the
 * browser collect its garbage.
 */
export async function run(module, host, print, args = [], reserve = 0) {
  const go = new Go();
  const decoder = new TextDecoder();
  let status = 0;
  go.argv.push(...args);
  go.exit = (code) => {
    status = code;
  };
  fs.writeSync = (_, bytes) => {
    print(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  };
  Object.assign(globalThis, { alcoveHost: host });
  const instance = await WebAssembly.instantiate(module, go.importObject);
  /** @type {WebAssembly.Memory} */ (instance.exports.mem).grow(reserve / pageBytes);
  await go.run(instance);
  return status;
}
