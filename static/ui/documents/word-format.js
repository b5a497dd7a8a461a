// Turns a Word file into elements and styles, with docx-preview and within limits that it lacks.
// They are safe only inside the frame that word-view.js makes.
import { defaultOptions, parseAsync, renderDocument } from "../../vendor/docx/preview.js";
import JSZip from "../../vendor/docx/zip.js";

/** Formatting runs on the page's own thread, so these bound how long it can hold that. */
const MOST_MARKUP = 4 << 20;
const MOST_UNPACKED = 200 << 20;
const MOST_PARTS = 5000;
const MOST_NODES = 300_000;
const MOST_CHARACTERS = 20_000_000;
const DEEPEST = 80;
const LONGEST_MS = 4000;

const tooLarge = () => new RangeError("This document is too large to be shown with its formatting.");

/**
 * @param {Blob} file
 * @param {AbortSignal} signal frees the pictures
 * @returns {Promise<Node[]>}
 */
export async function format(file, signal) {
  try {
    const bytes = await file.arrayBuffer();
    await checkUnpackedSize(bytes);
    const options = {
      h: boundedBuilder(),
      // An embedded font could draw other letters than the model read, and an altChunk is a web page.
      ignoreFonts: true,
      renderAltChunks: false,
      renderChanges: true,
    };
    const parsed = await parseAsync(bytes, options);
    sharePictures(parsed, signal);
    return await renderDocument(parsed, options);
  } catch (cause) {
    if (cause instanceof RangeError) throw tooLarge();
    throw new Error("This document cannot be shown with its formatting. It may be damaged, or have a password.", {
      cause,
    });
  }
}

/**
 * Counts what really comes out, since a zip may state any size.
 * @param {ArrayBuffer} bytes
 */
async function checkUnpackedSize(bytes) {
  const parts = Object.values((await JSZip.loadAsync(bytes)).files).filter(({ dir }) => !dir);
  if (parts.length > MOST_PARTS) throw tooLarge();
  let [unpacked, markup] = [0, 0];
  for (const part of parts) {
    await new Promise((resolve, reject) => {
      const stream = /** @type {any} */ (part).internalStream("uint8array");
      /** @type {boolean | undefined} A part's name does not tell. */
      let isMarkup;
      stream.on("data", (/** @type {Uint8Array} */ chunk) => {
        if (chunk.length > 0) isMarkup ??= "<\xEF \t\r\n".includes(String.fromCharCode(chunk[0]));
        unpacked += chunk.length;
        if (isMarkup) markup += chunk.length;
        if (unpacked <= MOST_UNPACKED && markup <= MOST_MARKUP) return;
        stream.pause();
        reject(tooLarge());
      });
      stream.on("error", reject).on("end", resolve).resume();
    });
  }
}

/** A small file can still repeat a header or a note without end. Links lose their targets here too. */
function boundedBuilder() {
  let [nodes, characters, deadline] = [0, 0, 0];
  /** @type {WeakMap<object, number>} */
  const heights = new WeakMap();
  /** @type {typeof defaultOptions.h} */
  return (wanted) => {
    if (typeof wanted === "string") characters += wanted.length;
    deadline ||= performance.now() + LONGEST_MS;
    if (++nodes > MOST_NODES || performance.now() > deadline || characters > MOST_CHARACTERS) throw tooLarge();
    if (typeof wanted === "string" || wanted instanceof Node) return defaultOptions.h(wanted);
    const { href, ...rest } = wanted;
    const built = defaultOptions.h(rest);
    const height = [...built.childNodes].reduce((most, child) => Math.max(most, heights.get(child) ?? 0), 0) + 1;
    if (height > DEEPEST) throw tooLarge();
    heights.set(built, height);
    if (href && built instanceof HTMLElement) {
      if (href.startsWith("#")) built.dataset.bookmark = href.slice(1);
      else built.title = href;
    }
    return built;
  };
}

/**
 * Unpacks each picture once, however often it is used. Without a media type, none can be opened as a page.
 * @param {import("../../vendor/docx/preview.js").WordDocument} parsed
 * @param {AbortSignal} signal
 */
function sharePictures(parsed, signal) {
  /** @type {Map<string, Promise<string | null>>} */
  const byPath = new Map();
  const load = parsed.loadDocumentImage.bind(parsed);
  parsed.loadDocumentImage = async (/** @type {string} */ id, /** @type {object | null} */ part) => {
    const path = parsed.getPathById(part ?? parsed.documentPart, id);
    if (!byPath.has(path)) byPath.set(path, load(id, part));
    return (await byPath.get(path)) ?? NO_PICTURE;
  };
  parsed.loadNumberingImage = (/** @type {string} */ id) => parsed.loadDocumentImage(id, parsed.numberingPart);
  parsed.blobToURL = (/** @type {Blob | null} */ blob) => {
    if (!blob || signal.aborted) return null;
    const url = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    return url;
  };
}

/** Stands for a picture that is outside the file. */
const NO_PICTURE = "data:,";
