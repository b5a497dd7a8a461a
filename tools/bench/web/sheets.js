// Converts orders.xlsx in a worker, with Alcove's sheet module or with SheetJS, and times it from the page.

/** @typedef {(bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>} Converter */

const NEWLINE = 10;

/** @type {Record<string, () => Promise<Converter>>} Each resolves once its worker has loaded its code. */
const sides = {
  async alcove() {
    const address = "/host/modules.js";
    const { callModule } = await import(address);
    /** @type {(Op: string, Hash: string, body?: Uint8Array) => Promise<Uint8Array<ArrayBuffer>>} */
    async function ask(Op, Hash, body = new Uint8Array()) {
      const head = new TextEncoder().encode(`${JSON.stringify({ Op, Hash, Name: "orders.xlsx" })}\n`);
      const message = new Uint8Array(head.length + body.length);
      message.set(head);
      message.set(body, head.length);
      const reply = await callModule("sheet", message);
      return reply.subarray(reply.indexOf(NEWLINE) + 1);
    }
    await ask("convert", "none");
    return async (bytes) => {
      // A new hash each time keeps the module from reusing anything.
      const hash = crypto.randomUUID();
      await ask("load", hash, bytes);
      return ask("convert", hash);
    };
  },
  async sheetJS() {
    const worker = new Worker("/web/sheetjs.js", { type: "module" });
    const answer = () =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      });
    await answer();
    return (bytes) => {
      worker.postMessage(bytes, [bytes.buffer]);
      return answer();
    };
  },
};

/** @type {Converter | undefined} */
let converter;

/** @type {(side: string) => Promise<{ms: number, text: string}>} The text is the CSV's SHA-256. */
export async function convert(side) {
  converter ??= await sides[side]();
  const file = await (await folder.getFileHandle("orders.xlsx")).getFile();
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = performance.now();
  const csv = await converter(bytes);
  const ms = performance.now() - start;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", csv));
  return { ms, text: Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") };
}
