// Runs in the box: it starts Pyodide, waits for one script, and runs it.
import { loadPyodide } from "../../vendor/python/pyodide.js";
import createRuntime from "../../vendor/python/runtime.js";
import { ProjectFiles } from "./file-system.js";
import { MemoryLimit } from "./memory.js";
import { Project } from "./project.js";

const LIBRARY = "/lib/alcove";
const gzipFirstByte = 0x1f;

/**
 * @param {import("./box.js").Line} line
 * @param {Record<string, Blob>} given
 */
export async function main(line, given) {
  const project = new Project(line);
  const limit = new MemoryLimit();
  const pyodide = await start(given, limit);
  const files = new ProjectFiles(pyodide, project);
  const run = await prepare(pyodide, given, project, files);
  limit.holdFiles(pyodide);

  const { code, path, args, memoryMB } = project.request();
  limit.bytes = memoryMB * 2 ** 20;
  project.ask("start");
  let failure;
  try {
    const status = run(JSON.stringify({ code, path, args, memoryMB }));
    // This is how Python itself ends: it runs what atexit holds, and closes the files that were left open.
    pyodide._module._Py_FinalizeEx();
    failure = status === 0 && files.flush();
    if (!failure) return project.end(status);
  } catch (error) {
    const { name, message, status } = /** @type {Error & {status?: number}} */ (error);
    // os._exit closes no files, so what they lack must not be saved.
    failure =
      status === undefined ? `Python crashed: ${name}: ${message}` : "The script left by os._exit; use sys.exit.";
  }
  project.print(new TextEncoder().encode(`${failure}\n`));
  project.end(1);
}

/**
 * @param {Record<string, Blob>} given
 * @param {MemoryLimit} limit
 * @returns {Promise<any>}
 */
async function start(given, limit) {
  const { fetch } = self;
  self.fetch = (address) => respond(given, String(address).split("/").pop() ?? "");
  const pyodide = await loadPyodide({
    indexURL: "https://pyodide.invalid/",
    env: { NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1", PYTHONINSPECT: "" },
    createPyodideModule: (/** @type {any} */ settings) =>
      createRuntime({
        ...settings,
        /** @type {(imports: object, done: unknown) => unknown} */
        instantiateWasm(imports, done) {
          limit.holdHeap(imports);
          return settings.instantiateWasm(imports, done);
        },
      }),
  });
  self.fetch = fetch;
  return pyodide;
}

/**
 * Answers Pyodide's requests for its own files. The wasm is gzipped, unless the host declared that as its encoding.
 * @param {Record<string, Blob>} given
 * @param {string} name
 */
async function respond(given, name) {
  if (!name.endsWith(".wasm")) return new Response(given[name]);
  const file = given[`${name}.gz`];
  const [first] = new Uint8Array(await file.slice(0, 1).arrayBuffer());
  const bytes = first === gzipFirstByte ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file;
  return new Response(bytes, { headers: { "content-type": "application/wasm" } });
}

/**
 * @param {any} pyodide
 * @param {Record<string, Blob>} given
 * @param {Project} project
 * @param {ProjectFiles} files
 * @returns {Promise<(request: string) => number>} runs a script, and gives its exit status
 */
async function prepare(pyodide, given, project, files) {
  const { FS } = pyodide;
  FS.mkdir(LIBRARY);
  for (const [name, file] of Object.entries(given)) {
    if (name.endsWith(".py")) FS.writeFile(`${LIBRARY}/${name}`, await file.text());
  }
  // A file that was written here by mistake would vanish without a word.
  for (const directory of ["/", "/home", "/home/pyodide", "/home/web_user"]) FS.chmod(directory, 0o555);

  /** @param {Uint8Array} data */
  function write(data) {
    project.print(data);
    return data.length;
  }
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.setStdin({ read: () => 0 });
  pyodide.registerJsModule("_alcove", {
    /** @type {(op: string, details: string) => string} */
    read(op, details) {
      const unwritten = files.flush();
      const { code, error, data } = unwritten
        ? { code: "EIO", error: unwritten }
        : project.ask(op, JSON.parse(details));
      return JSON.stringify({ code, error, text: data ? new TextDecoder().decode(data) : "" });
    },
    copy: files.copy.bind(files),
    refusal: (/** @type {number} */ errno) => (files.refusal.errno === errno ? files.refusal.message : ""),
  });
  return pyodide.runPython(`import sys; sys.path[0] = "${LIBRARY}"; from alcove_runner import run; run`);
}
