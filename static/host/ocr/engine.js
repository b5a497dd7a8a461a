// Tesseract, as a function from a picture to words.
import createTesseract from "../../vendor/ocr/tesseract.js";
import { compile } from "../go.js";
import { builtIn, unpacked } from "./languages.js";

/** @import { TessBaseAPI } from "../../vendor/ocr/tesseract.js" */
/** @import { Grey } from "./grey.js" */
/** @import { Language } from "./languages.js" */

/** @typedef {{x0: number, y0: number, x1: number, y1: number}} Box */
/** @typedef {{text: string, confidence: number, bbox: Box}} Word */
/** @typedef {{words: Word[], baseline: Box, rowAttributes: {rowHeight: number}}} Line */
/** @typedef {{read: (grey: Grey, as: keyof typeof modes, part?: Box) => Line[]}} Engine */

const neuralOnly = 1;

/** Tesseract's modes: columns and paragraphs, a single line, or words anywhere. */
const modes = { page: 3, line: 7, scattered: 11 };

/** The paper that is put around a part of a picture. */
const margin = 10;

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
    read(grey, as, part) {
      const { x0, y0, x1, y1 } = part ?? { x0: 0, y0: 0, x1: grey.width, y1: grey.height };
      const [width, height] = [x1 - x0 + 2 * margin, y1 - y0 + 2 * margin];
      const copy = tesseract._malloc(width * height);
      const pixels = new Uint8Array(memory.buffer, copy, width * height).fill(255);
      for (let y = y0; y < y1; y++) {
        pixels.set(grey.pixels.subarray(y * grey.width + x0, y * grey.width + x1), (y - y0 + margin) * width + margin);
      }
      api.SetPageSegMode(modes[as]);
      api.SetImage(copy, width, height, 1, width);
      tesseract._free(copy);
      if (api.Recognize(null) !== 0) throw new Error("OCR failed on this picture");
      /** @type {{blocks: {paragraphs: {lines: Line[]}[]}[]}} */
      const { blocks } = JSON.parse(api.GetJSONText());
      api.Clear();
      const lines = blocks.flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
      for (const box of lines.flatMap(({ baseline, words }) => [baseline, ...words.map((word) => word.bbox)])) {
        const [right, down] = [x0 - margin, y0 - margin];
        Object.assign(box, { x0: box.x0 + right, y0: box.y0 + down, x1: box.x1 + right, y1: box.y1 + down });
      }
      return lines;
    },
  };
}

/** @type {(api: TessBaseAPI, languages: string) => boolean} */
function loads(api, languages) {
  try {
    return api.Init(null, languages, neuralOnly) === 0;
  } catch {
    return false;
  }
}
