// Turns a PDF file into text. Importing the parser's script makes pdf.js run it in this thread.
import "../vendor/pdf/pdf.worker.js";
import { getDocument } from "../vendor/pdf/pdf.js";
import { layOut } from "./pdf-layout.js";

/** @typedef {import("../vendor/pdf/pdf.js").PDFDocumentProxy} Pdf */
/** @typedef {import("./modules.js").OnProgress} OnProgress */

const maxText = 63 << 20;
const maxRuns = 20;

/**
 * @param {Uint8Array} data is taken over
 * @param {boolean} stopAtErrors
 */
const load = (data, stopAtErrors) =>
  getDocument({
    data,
    stopAtErrors,
    cMapUrl: new URL("../vendor/pdf/cmaps/", import.meta.url).href,
    useWorkerFetch: true,
    disableFontFace: true,
    verbosity: 0,
  });

/**
 * What was typed into a form is not a part of the page's text.
 * @param {{fieldName?: string, fieldValue?: string | string[]}[]} annotations
 */
function formLines(annotations) {
  const filled = annotations.filter(({ fieldValue }) => fieldValue?.length && fieldValue !== "Off");
  return [...new Set(filled.map(({ fieldName, fieldValue }) => `[Field ${fieldName}] ${fieldValue}`))];
}

/**
 * @param {Pdf} pdf
 * @param {number} number
 */
async function pageText(pdf, number) {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const lines = [layOut(items.filter((item) => "str" in item)), ...formLines(await page.getAnnotations())];
  page.cleanup();
  // A glyph that stands for no character comes out as NUL, which would make the text binary.
  return lines.join("\n").replaceAll("\0", "\uFFFD").trim();
}

/**
 * pdf.js passes over damage in silence unless it is told to stop. So a page that stops it is read again
 * leniently, and marked.
 * @param {Uint8Array} data
 * @param {OnProgress} onPage
 */
async function readPages(data, onPage) {
  const strict = load(data.slice(), true);
  let lenient;
  try {
    const pdf = await strict.promise;
    const pages = [];
    for (let number = 1, size = 0; number <= pdf.numPages; number++) {
      const page = { number, text: "", damaged: false };
      try {
        page.text = await pageText(pdf, number);
      } catch {
        lenient ??= load(data, false);
        page.text = await pageText(await lenient.promise, number).catch(() => "");
        page.damaged = true;
      }
      pages.push(page);
      onPage(number, pdf.numPages);
      size += page.text.length;
      if (size > maxText) throw new DOMException("", "QuotaExceededError");
    }
    return pages;
  } finally {
    await Promise.all([strict.destroy(), lenient?.destroy()]);
  }
}

/** @param {Error} error */
function explain({ name, message }) {
  if (name === "PasswordException") return "this PDF is encrypted with a password. Save a copy without one";
  if (name === "QuotaExceededError") return "this PDF holds more than 63 MB of text. Split it";
  return `this file is damaged or is not a PDF (${message.replace(/\.$/, "")}). Download or export it again`;
}

/**
 * Names pages as in "pages 2-4, 7".
 * @param {{number: number}[]} pages
 */
function named(pages) {
  /** @type {number[][]} */
  const runs = [];
  for (const { number } of pages) {
    const run = runs.at(-1);
    if (run?.at(-1) === number - 1) run[1] = number;
    else runs.push([number]);
  }
  const list = runs.slice(0, maxRuns).map((run) => run.join("-"));
  return `${pages.length > 1 ? "pages" : "page"} ${list.join(", ")}${runs.length > maxRuns ? " and more" : ""}`;
}

/**
 * Gives the text of all pages, after a note on any that have none. It throws when there is no text at all.
 * @param {Uint8Array} data
 * @param {OnProgress} onPage
 */
export async function pdfText(data, onPage) {
  const pages = await readPages(data, onPage).catch((error) => {
    throw new Error(explain(error));
  });
  const damaged = pages.filter((page) => page.damaged);
  const empty = pages.filter((page) => !page.text && !page.damaged);
  if (!pages.some((page) => page.text)) {
    if (damaged.length || !pages.length) throw new Error(explain(new Error("no page has readable text")));
    throw new Error("this PDF has no text: its pages are scanned pictures, or blank. Run it through OCR first");
  }
  const lines = [];
  if (empty.length) lines.push(`[No text on ${named(empty)}: scanned or blank. Pictures are not read.]`);
  if (damaged.length) lines.push(`[Text may be missing from ${named(damaged)}: the file is damaged there.]`);
  for (const { number, text } of pages) lines.push(`[Page ${number} of ${pages.length}]`, text || "[no text]");
  return `${lines.join("\n")}\n`;
}
