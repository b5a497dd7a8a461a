// Tesseract, as a function from a canvas to words.
import createTesseract from "../../vendor/ocr/tesseract.js";
import { compile } from "../go.js";
import { builtIn, unpacked } from "./languages.js";

/** @import { Language } from "./languages.js" */

/** @typedef {{x0: number, y0: number, x1: number, y1: number}} Box */
/** @typedef {{text: string, confidence: number, bbox: Box}} Word */
/** @typedef {{words: Word[], baseline: Box, rowAttributes: {rowHeight: number}}} Line */
/** @typedef {{read: (page: OffscreenCanvasRenderingContext2D, as: keyof typeof ways) => Line[]}} Engine */

const neuralOnly = 1;

const ways = {
  // Columns and paragraphs, at one threshold between ink and paper.
  page: { tessedit_pageseg_mode: "3", thresholding_method: "0" },
  // Words anywhere, at a threshold that follows the light.
  scattered: { tessedit_pageseg_mode: "11", thresholding_method: "2" },
  // Rows of words, which is the only way that takes a digit by itself for a word.
  rows: { tessedit_pageseg_mode: "6", thresholding_method: "2" },
};

/** @param {string} name */
const vendored = (name) => new URL(`../../vendor/ocr/${name}`, import.meta.url);

async function download() {
  const english = fetch(vendored(`${builtIn}.traineddata.gz`)).then((response) =>
    response.ok ? response.blob() : Promise.reject(),
  );
  return Promise.all([compile(vendored("tesseract.wasm.gz")), english]).catch(() => {
    throw new Error("OCR could not be loaded; check the connection");
  });
}

/**
 * @param {Pick<Language, "code" | "data">[]} added They are tried before English.
 * @returns {Promise<Engine>}
 */
export async function startEngine(added) {
  const [module, english] = await download();
  /** @type {WebAssembly.Memory} */
  let memory;
  const tesseract = await createTesseract({
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void} */
    instantiateWasm(imports, done) {
      const instance = new WebAssembly.Instance(module, imports);
      [memory] = Object.values(instance.exports).filter((value) => value instanceof WebAssembly.Memory);
      done(instance);
    },
    print() {},
    printErr() {},
  });
  const files = new Map(added.map(({ code, data }) => [code, data]));
  if (!files.has(builtIn)) files.set(builtIn, english);
  for (const [code, data] of files) tesseract.FS.writeFile(`${code}.traineddata`, await unpacked(data));

  const api = new tesseract.TessBaseAPI();
  // Tesseract goes on without a language that it cannot load, so each is tried alone.
  for (const languages of [...added.map(({ code }) => code), [...files.keys()].join("+")]) {
    if (!loads(api, languages)) throw new Error("it is no language of Tesseract 4 or 5, or it is damaged");
  }
  for (const code of files.keys()) tesseract.FS.unlink(`${code}.traineddata`);

  return {
    read(page, as) {
      const { width, height } = page.canvas;
      const { data } = page.getImageData(0, 0, width, height);
      const grey = tesseract._malloc(width * height);
      const heap = new Uint8Array(memory.buffer);
      for (let from = 0, to = grey; from < data.length; from += 4) {
        heap[to++] = (77 * data[from] + 150 * data[from + 1] + 29 * data[from + 2]) >> 8;
      }
      for (const [name, value] of Object.entries(ways[as])) api.SetVariable(name, value);
      api.SetImage(grey, width, height, 1, width);
      tesseract._free(grey);
      if (api.Recognize(null) !== 0) throw new Error("OCR failed on this picture");
      /** @type {{blocks: {paragraphs: {lines: Line[]}[]}[]}} */
      const { blocks } = JSON.parse(api.GetJSONText());
      api.Clear();
      return blocks.flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
    },
  };
}

/** @type {(api: any, languages: string) => boolean} */
function loads(api, languages) {
  try {
    return api.Init(null, languages, neuralOnly) === 0;
  } catch {
    return false;
  }
}
