// A worker that turns a workbook's bytes into CSV with SheetJS, in its fast dense mode.
const address = "/packages/xlsx/xlsx.mjs";
const { read, utils } = await import(address);

addEventListener("message", ({ data }) => {
  const book = read(data, { type: "array", dense: true, cellHTML: false, cellFormula: false, dateNF: "yyyy-mm-dd" });
  const csv = new TextEncoder().encode(`${utils.sheet_to_csv(book.Sheets[book.SheetNames[0]])}\n`);
  postMessage(csv, { transfer: [csv.buffer] });
});
postMessage("ready");
