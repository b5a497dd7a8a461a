// require and import, of the project's own files and of the packages in its node_modules.
import { builtins } from "./builtins.js";
import { fs } from "./fs.js";
import { globals, host, shortened } from "./host.js";
import { dirname, extname, join, resolve } from "./path.js";
import { fileURLToPath, pathToFileURL } from "./url.js";

// The flags of JS_Eval.
const AS_SCRIPT = 0;
const AS_MODULE = 1;

/** @typedef {{exports: any, filename: string, id: string}} Module */

/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** @type {Module | undefined} */
let main;
let mainPath = "";

/** @param {string} name */
const isFile = (name) => fs.statSync(name, { throwIfNoEntry: false })?.isFile();

/** @param {string} name */
const sourceOf = (name) =>
  fs
    .readFileSync(name, "utf8")
    .replace(/^\uFEFF/, "")
    .replace(/^#!/, "//");

/** @type {(dir: string) => Record<string, any>} */
const manifestOf = (dir) => (isFile(`${dir}/package.json`) ? load(`${dir}/package.json`) : {});

/** @type {(name: string) => string | undefined} */
function findFile(name) {
  /** @param {string} stem */
  const withEnding = (stem) =>
    ["", ".js", ".json", ".cjs", ".mjs", "/index.js"].map((ending) => stem + ending).find(isFile);
  const { main } = isFile(name) ? {} : manifestOf(name);
  return (main && withEnding(resolve(name, main))) || withEnding(name);
}

/** @type {(target: any, how: string) => string | undefined} Follows the conditions of a package's exports. */
function exported(target, how) {
  if (typeof target === "string" || !target) return target;
  const fitting = Object.keys(target).filter((key) => Array.isArray(target) || [how, "node", "default"].includes(key));
  return fitting.map((key) => exported(target[key], how)).find(Boolean);
}

/** @type {(specifier: string, from: string, how: string) => string | undefined} */
function findPackage(specifier, from, how) {
  const [, name, rest] = /^((?:@[^/]+\/)?[^/]*)(.*)/.exec(specifier) ?? [];
  for (let dir = from; dir !== "/"; dir = dirname(dir)) {
    const home = join(dir, "node_modules", name);
    const { exports } = manifestOf(home);
    const target = exported(exports?.[`.${rest}`] ?? (rest ? undefined : exports), how);
    const found = findFile(target ? join(home, target) : home + rest);
    if (found) return found;
  }
}

/** @type {(specifier: string, importer: string, how: string) => string} A built-in's name starts with "node:". */
function find(specifier, importer, how) {
  const bare = specifier.replace(/^node:/, "");
  if (bare in builtins && specifier !== "test") return `node:${bare}`;
  const name = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
  const isPath = /^(\/|\.\.?(\/|$))/.test(name);
  const found = isPath ? findFile(resolve(dirname(importer), name)) : findPackage(name, dirname(importer), how);
  if (found) return found;
  const advice = isPath
    ? ` from ${shortened(importer)}`
    : `. Scripts have the project's files and its node_modules, and ${Object.keys(builtins).join(", ")}. They cannot install packages, start programs or reach the network`;
  throw Object.assign(new Error(`Cannot find module '${specifier}'${advice}.`), { code: "MODULE_NOT_FOUND" });
}

/** @param {string} importer a path, or its URL */
export function createRequire(importer) {
  const from = String(importer).startsWith("file:") ? fileURLToPath(importer) : importer;
  /** @param {string} specifier */
  const locate = (specifier) => find(specifier, from, "require");
  return Object.assign((/** @type {string} */ specifier) => load(locate(specifier)), { resolve: locate, cache, main });
}
builtins.module = { createRequire };

/** @type {(name: string, source: string) => Function | undefined} Nothing for an ES module, which is told by its syntax. */
function asCommonJS(name, source) {
  if (/\.m?ts$|\.[jt]sx$/.test(name))
    throw new SyntaxError(`${shortened(name)} is TypeScript or JSX, and scripts run only JavaScript.`);
  if (extname(name) === ".mjs") return;
  try {
    return host.evaluate(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, name, AS_SCRIPT);
  } catch (error) {
    if (extname(name) === ".cjs" || !/\b(import|export|await)\b/.test(source)) throw error;
  }
}

/** @type {(name: string, body: Function) => any} */
function runCommonJS(name, body) {
  const module = { exports: {}, filename: name, id: name };
  if (name === mainPath) main = module;
  cache[name] = module;
  try {
    body.call(module.exports, module.exports, createRequire(name), module, name, dirname(name));
  } catch (error) {
    delete cache[name];
    throw error;
  }
  return module.exports;
}

/** @type {(name: string) => any} */
function load(name) {
  if (name.startsWith("node:")) return builtins[name.slice("node:".length)];
  if (extname(name) === ".json") cache[name] ??= { exports: JSON.parse(sourceOf(name)), filename: name, id: name };
  if (cache[name]) return cache[name].exports;
  const body = asCommonJS(name, sourceOf(name));
  if (body) return runCommonJS(name, body);
  /** @type {PromiseSettledResult<unknown> | undefined} */
  let outcome;
  Promise.allSettled([import(name)]).then((all) => {
    [outcome] = all;
  });
  host.runJobs();
  if (!outcome) throw new Error(`${shortened(name)} has not finished loading, so use import and not require.`);
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** @type {(name: string, source: string) => string} It stays on the first line, so that the lines keep their numbers. */
function withMeta(name, source) {
  const meta = { url: pathToFileURL(name).href, filename: name, dirname: dirname(name), main: name === mainPath };
  return source.includes("import.meta") ? `Object.assign(import.meta, ${JSON.stringify(meta)}); ${source}` : source;
}

/** @type {(importer: string, specifier: string) => string} */
export const resolveImport = (importer, specifier) =>
  find(specifier, importer.startsWith("/") ? importer : mainPath, "import");

/** @type {(name: string) => string} What is no ES module is loaded now, and its exports are named in a made-up one. */
export function loadImport(name) {
  if (name.startsWith("/") && extname(name) !== ".json" && !cache[name]) {
    const source = sourceOf(name);
    const body = asCommonJS(name, source);
    if (!body) return withMeta(name, source);
    runCommonJS(name, body);
  }
  const exports = load(name);
  const keys = exports instanceof Object ? Object.keys(exports).filter((key) => key !== "default") : [];
  const named = keys.map(
    (key, at) => `const _${at} = all[${JSON.stringify(key)}]; export { _${at} as ${JSON.stringify(key)} };`,
  );
  return `const all = globalThis[Symbol.for("load")](${JSON.stringify(name)}); export default all; ${named.join(" ")}`;
}
Object.defineProperty(globals, Symbol.for("load"), { value: load });

/** @type {(name: string, code?: string) => Promise<void>} */
export async function runMain(name, code) {
  mainPath = name;
  const source = code?.replace(/^#!/, "//") ?? sourceOf(name);
  // A model's own code may mix both kinds of module.
  Object.assign(globals, { require: createRequire(name), __filename: name, __dirname: dirname(name) });
  const body = asCommonJS(name, source);
  if (body) runCommonJS(name, body);
  else await (code === undefined ? import(name) : host.evaluate(withMeta(name, source), name, AS_MODULE));
}
