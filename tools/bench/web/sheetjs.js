// A worker that does with SheetJS, in its fast dense mode, what the benchmark asks of Alcove's tools.
const address = "/packages/xlsx/xlsx.mjs";
const { read, write, utils } = await import(address);

/** @type {Record<string, (bytes: Uint8Array, args: any) => string | (() => string)>} A function is a check, which is not timed. */
const jobs = {
  read(bytes, { start }) {
    const options = { type: "array", dense: true, cellHTML: false, cellFormula: false, dateNF: "yyyy-mm-dd" };
    const { Sheets, SheetNames } = read(bytes, options);
    const sheet = Sheets[SheetNames[0]];
    const range = utils.decode_range(sheet["!ref"]);
    range.s.r = start - 1;
    return utils.sheet_to_csv(Object.assign(sheet, { "!ref": utils.encode_range(range) }));
  },
  cells(bytes, { at, values }) {
    const options = { type: "array", dense: true, cellHTML: false, cellText: false, cellNF: true };
    const book = read(bytes, options);
    utils.sheet_add_aoa(book.Sheets[book.SheetNames[0]], [[Number(values)]], { origin: at });
    const written = write(book, { type: "array", bookType: "xlsx", compression: true });
    const { r, c } = utils.decode_cell(at);
    return () => {
      const sheet = read(written, options).Sheets[book.SheetNames[0]];
      return String((sheet["!data"] ?? sheet)[r][c].v);
    };
  },
};

/** @type {ReturnType<(typeof jobs)[string]>} */
let answer = "";
addEventListener("message", async ({ data: { name, args, folder } }) => {
  if (!name) return postMessage(typeof answer === "string" ? answer : answer());
  const file = await (await folder.getFileHandle(args.path)).getFile();
  answer = jobs[name](new Uint8Array(await file.arrayBuffer()), args);
  postMessage("done");
});
postMessage("ready");
