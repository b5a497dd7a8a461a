// The way out of QuickJS. The files of this directory run inside it, and give scripts the part of Node that they expect.
// Nothing here guards anything: the core checks each request.

/**
 * @typedef {object} Host imports.go and static/host/javascript-worker.js each provide these, as globals.
 * @property {(json: string, body?: Uint8Array) => string} ask puts a scriptapi.Request to the core, and gives its Reply
 * @property {() => Uint8Array<ArrayBuffer>} body is the data of the last reply
 * @property {(text: string) => void} print
 * @property {(text: string) => Uint8Array<ArrayBuffer>} encode
 * @property {(bytes: Uint8Array) => string} decode
 * @property {(source: string, name: string, flags: number) => any} evaluate takes the flags of JS_Eval
 * @property {() => void} runJobs settles all promises that can be
 * @property {(milliseconds: number) => void} sleep
 * @property {(resolve: Function, load: Function, onRejection: Function) => void} hook takes over the loading of modules
 */

/** @typedef {Record<string, (...args: any[]) => any>} Functions */

/** @type {Record<string, any>} */
export const globals = globalThis;

/** @type {Host} */
export const host = /** @type {any} */ ({});
for (const name of Object.keys(globals).filter((key) => key.startsWith("host_"))) {
  Object.assign(host, { [name.slice("host_".length)]: globals[name] });
  delete globals[name];
}

export const ROOT = "/project";

/** @type {{cwd: string, status?: number}} Once there is a status, a script that catches its own exit can do no more. */
export const state = { cwd: ROOT };

/** Stands in a request's JSON for its body. */
const marker = "AA==";

/**
 * @param {number} status
 * @returns {never}
 */
export function exit(status) {
  state.status ??= status;
  throw new Error("the script has ended");
}

/** @param {string} text */
export function print(text) {
  if (state.status !== undefined) exit(0);
  if (text) host.print(text.toWellFormed());
}

/**
 * @param {{op: string, path?: string} & Record<string, unknown>} request
 * @param {Uint8Array} [body]
 * @returns {{dir?: boolean, size: number, modified: number, names?: string[], data: Uint8Array<ArrayBuffer>}}
 */
export function ask(request, body) {
  if (state.status !== undefined) exit(0);
  const reply = JSON.parse(
    body?.length ? host.ask(JSON.stringify({ ...request, data: marker }), body) : host.ask(JSON.stringify(request)),
  );
  if (reply.code) throw failure(reply.code, reply.error, request);
  return { ...reply, data: reply.data ? host.body() : new Uint8Array() };
}

/**
 * @param {string} code
 * @param {string} reason
 * @param {{op: string, path?: string, to?: unknown}} request
 */
export function failure(code, reason, { op, path, to }) {
  const subject = [path, to].filter(Boolean).map((name) => ` '${shortened(String(name))}'`);
  return Object.assign(new Error(`${code}: ${reason}, ${op}${subject.join(" ->")}`), { code, syscall: op, path });
}

/** @param {string} text */
export const shortened = (text) => text.replaceAll(`${ROOT}/`, "");
