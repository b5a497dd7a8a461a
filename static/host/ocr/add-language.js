// Takes a language for OCR from a file that the user picked, once an engine has worked with it.
import { decode, encode } from "../module-message.js";
import { Module } from "../modules.js";
import { keepLanguage, unpacked } from "./languages.js";

const mostBytes = 100 << 20;
/** A browser adds a number to the name of a second download. */
const fileName = /^([a-z]\w*?)(?: ?\(\d+\))?\.traineddata(?: ?\(\d+\))?(?:\.gz)?$/i;

/** @param {File} file */
export async function addLanguage(file) {
  /** @param {string} why */
  const refusal = (why) => new Error(`${file.name} was not added: ${why}.`);
  const code = fileName.exec(file.name)?.[1];
  if (!code) throw refusal("a language’s file has a name like deu.traineddata or deu.traineddata.gz");
  const bytes = await unpacked(file, mostBytes).catch((error) => {
    throw refusal(error instanceof RangeError ? error.message : "it is damaged. Download it again");
  });
  // A worker of its own, since a bad file can end the engine.
  const trial = new Module("ocr");
  try {
    const { error } = decode(await trial.call(trial.nextId(), "check", encode({ code, data: bytes })));
    if (error) throw refusal(error.message);
  } finally {
    trial.close();
  }
  await keepLanguage(code, bytes);
}
