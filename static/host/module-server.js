// A worker's side of modules.js: it serves a Go module, or functions in JavaScript.
import { compile, run } from "./go.js";
import { inflater } from "./inflate.js";
import { awaitDelivery, newMailbox } from "./mailbox.js";
import { decode, encode } from "./module-message.js";

/** @type {(id: number, frame: Uint8Array<ArrayBuffer>) => void} */
const reply = (id, frame) => self.postMessage({ id, frame }, { transfer: [frame.buffer] });

/** @type {(id: number, done: number, total: number) => void} */
const progress = (id, done, total) => self.postMessage({ id, done, total });

/**
 * Runs the Go module that this worker is named after. Orders reach browser.ServeModule as they were sent.
 * @param {object} options
 * @param {object} [options.shims] further parts of the host
 * @param {(location: string, handle: FileSystemDirectoryHandle) => void} [options.onFolder] is lent each folder
 * @param {() => Promise<unknown>} [options.onEnd]
 * @param {number} [options.reserve] as for run
 * @param {string} [options.ifOutOfMemory] what the user can do then
 */
export function serveGo({ shims, onFolder, onEnd, reserve, ifOutOfMemory = "split the file, or ask for less of it" }) {
  const inbox = new ReadableStream({
    start(queue) {
      self.onmessage = ({ data }) => (data.handle ? onFolder?.(data.location, data.handle) : queue.enqueue(data));
    },
  }).getReader();
  const host = { ...shims, inflater, reply, progress, receive: async () => (await inbox.read()).value };

  let outOfMemory = false;
  /** @param {string} text Go cannot recover from a lack of memory, and says so only on its way out. */
  function print(text) {
    outOfMemory ||= text.includes("out of memory");
    console.warn(text);
  }
  /** @param {string} how */
  async function end(how, unavailable = false) {
    // Work that Go had stopped waiting for, such as a read, throws when it calls back into a program that has ended.
    self.onunhandledrejection = (event) => event.preventDefault();
    self.onerror = () => true;
    await onEnd?.();
    self.postMessage({ ended: outOfMemory ? `ran out of memory; ${ifOutOfMemory}` : how, unavailable });
  }

  self.onunhandledrejection = (event) => end(`failed: ${event.reason}`);
  compile(new URL(`../${self.name}.wasm.gz`, import.meta.url)).then(
    async (module) => end(`stopped with status ${await run(module, host, print, [], reserve)}`),
    () => end("could not be loaded; check the connection", true),
  );
}

/**
 * @param {number} id the call's
 * @returns {(question: unknown) => any} It puts a question to the caller, and blocks until the answer has come.
 */
function asker(id) {
  /** @type {SharedArrayBuffer | undefined} */
  let mailbox;
  return (value) => {
    mailbox ??= newMailbox();
    const question = encode(value);
    self.postMessage({ id, question, mailbox }, { transfer: [question.buffer] });
    return decode(awaitDelivery(mailbox));
  };
}

/**
 * Answers calls one at a time, each with the function of its name.
 * @param {Record<string, (request: any, progress: (done: number, total: number) => void, ask: ReturnType<typeof asker>) => Promise<unknown>>} functions
 */
export function serveJavaScript(functions) {
  let previous = Promise.resolve();
  self.onmessage = ({ data: { id, name, frame } }) => {
    previous = previous
      .then(() => functions[name](decode(frame), (done, total) => progress(id, done, total), asker(id)))
      .then((value) => reply(id, encode({ value })))
      .catch(({ message }) => reply(id, encode({ error: { message } })));
  };
}
