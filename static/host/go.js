// Loads and runs a Go module in a worker.
import "../vendor/wasm_exec.js";

const gzipFirstByte = 0x1f;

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
 * @param {object} host the shims, which internal/browser finds under the global `alcoveHost`
 * @param {(text: string) => void} print receives standard output and standard error
 * @param {string[]} args
 */
export async function run(module, host, print, args = []) {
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
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  return status;
}
