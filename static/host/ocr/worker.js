// The worker of the ocr module. Its calls are in internal/document/documentapi/ocr.go, but for check, which is the page's.
import { serveJavaScript } from "../module-server.js";
import { greyOf } from "./grey.js";
import { addedLanguages, stampOf } from "./languages.js";
import { paint } from "./paint.js";
import { BadPicture, blank, shrink } from "./picture.js";
import { recognise } from "./recognise.js";

/** @import { Engine } from "./engine.js" */
/** @import { Language } from "./languages.js" */

/** An engine's memory never shrinks, so one that is left alone is let go. */
const idleMs = 60_000;

/** @type {{stamp: string, engine: Engine} | null} */
let running = null;
let idle = 0;

/** @param {Pick<Language, "code" | "data">[]} languages */
async function start(languages) {
  const { startEngine } = await import("./engine.js").catch(() => {
    throw new Error("OCR could not be loaded; check the connection, then reload the page");
  });
  return startEngine(languages);
}

serveJavaScript({
  async words(file) {
    clearTimeout(idle);
    const languages = await addedLanguages();
    const stamp = stampOf(languages);
    // An engine that has failed cannot be trusted again, so it is put back only after a success.
    let engine = running?.stamp === stamp ? running.engine : null;
    running = null;
    const recognition = await recognise(file, async () => (engine ??= await start(languages))).catch((error) =>
      error instanceof BadPicture ? { Problem: error.message } : Promise.reject(error),
    );
    running = engine && { stamp, engine };
    idle = setTimeout(() => (running = null), idleMs);
    return recognition;
  },

  languages: async () => stampOf(await addedLanguages()),

  shrink: ({ File, Side }) => shrink(File, Side),

  paint,

  // Some files load, and fail only on their first word.
  async check({ code, data }) {
    const sample = blank(400, 100);
    sample.font = "48px sans-serif";
    sample.fillStyle = "black";
    sample.fillText("1234 abc", 20, 70);
    (await start([{ code, data: new Blob([data]) }])).read(greyOf(sample), "line");
  },
});
