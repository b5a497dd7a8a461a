// The pictures of a PDF's pages. The core draws them one at a time, and only those in view are kept.
import { Observable } from "../../observable.js";

/** @import { DrawnPage } from "../../protocol.js" */
/** @typedef {{width: number, height: number}} Size in inches */
/** @typedef {{dpi: number, url?: string, error?: Error}} Picture */

/** Enough to learn a page's size, and to stand in for it for a moment. */
const ROUGH_DPI = 36;
/** The core draws no more, so a picture near this may be coarser than was asked. */
const MOST_PIXELS = 24_000_000;

export class Pages extends Observable {
  count = 0;
  /** @type {Size} What a page is taken to measure until it has been drawn. */
  usual = { width: 8.5, height: 11 };
  /** @type {Map<number, Size>} */
  sizes = new Map();
  /** @type {Map<number, Picture>} */
  pictures = new Map();

  /** @type {number[]} */
  #wanted = [];
  #dpi = ROUGH_DPI;
  #working = false;
  #ask;

  /** @param {(page: number, dpi: number) => Promise<DrawnPage>} ask */
  constructor(ask) {
    super();
    this.#ask = ask;
  }

  /** @param {number} page where the reader will start, which the file may not have */
  async open(page) {
    const drawn = await this.#ask(page, ROUGH_DPI).catch((error) => {
      if (page === 1) throw error;
      page = 1;
      return this.#ask(page, ROUGH_DPI);
    });
    this.count = drawn.pages;
    this.usual = { width: drawn.width / ROUGH_DPI, height: drawn.height / ROUGH_DPI };
    this.#keep(page, ROUGH_DPI, drawn);
    return this;
  }

  /**
   * Replaces what was asked for before, so that dragging the scroll bar piles up no requests.
   * @param {number[]} pages the most urgent first
   * @param {number} dpi
   */
  want(pages, dpi) {
    this.#wanted = pages;
    this.#dpi = dpi;
    for (const page of this.pictures.keys()) if (!pages.includes(page)) this.#drop(page);
    if (!this.#working) this.#work();
  }

  /** @param {number} page */
  retry(page) {
    this.#drop(page);
    this.want(this.#wanted, this.#dpi);
    this.notify();
  }

  async #work() {
    this.#working = true;
    for (;;) {
      const dpi = this.#dpi;
      const page = this.#wanted.find((one) => this.pictures.get(one)?.dpi !== dpi);
      if (!page) break;
      try {
        const drawn = await this.#ask(page, dpi);
        if (this.#wanted.includes(page)) this.#keep(page, dpi, drawn);
      } catch (error) {
        this.#drop(page);
        this.pictures.set(page, { dpi, error: /** @type {Error} */ (error) });
      }
      this.notify();
    }
    this.#working = false;
  }

  /** @type {(page: number, dpi: number, drawn: DrawnPage) => void} */
  #keep(page, dpi, { data, width, height }) {
    this.#drop(page);
    this.pictures.set(page, { dpi, url: URL.createObjectURL(new Blob([data], { type: "image/png" })) });
    const inches = width * height < MOST_PIXELS ? width / dpi : this.sizeOf(page).width;
    this.sizes.set(page, { width: inches, height: (inches * height) / width });
  }

  /** @param {number} page */
  #drop(page) {
    URL.revokeObjectURL(this.pictures.get(page)?.url ?? "");
    this.pictures.delete(page);
  }

  /** @param {number} page */
  sizeOf(page) {
    return this.sizes.get(page) ?? this.usual;
  }
}
