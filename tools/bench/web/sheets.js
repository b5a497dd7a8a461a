// Converts orders.xlsx in a worker, with Alcove's sheet module or with SheetJS, and times it from the page.

/** @typedef {(bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>} Converter */

/** @type {Record<string, () => Promise<Converter>>} Each resolves once its worker has loaded its code. */
const sides = {
  async alcove() {
    const [{ sharedModule }, { decode, encode }] = await Promise.all(
      ["/host/modules.js", "/host/module-message.js"].map((address) => import(address)),
    );
    const sheet = sharedModule("sheet");
    /** @type {(name: string, Hash: string, Args?: Uint8Array) => Promise<any>} */
    const ask = async (name, Hash, Args) =>
      decode(await sheet.call(sheet.nextId(), name, encode({ File: { Hash, Name: "orders.xlsx" }, Args }))).value;
    await ask("convert", "none");
    return async (bytes) => {
      // A new hash each time keeps the module from reusing anything.
      const hash = crypto.randomUUID();
      await ask("load", hash, bytes);
      return (await ask("convert", hash)).Value[0].Data;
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
