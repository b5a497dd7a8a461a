// The pictures of a Markdown file. Only the project's own are shown, since fetching any other would tell its host.
import { nameOf } from "../files/paths.js";
import { formatBytes } from "../format.js";
import { isOutside } from "./address.js";

/** @import { Client } from "../../alcove.js" */
/** @import { FileStat } from "../../protocol.js" */
/** @import { MarkedExtension } from "../../vendor/marked.js" */

const LARGEST = 32e6;
const PICTURE = /\.(a?png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i;
const EMBEDDED = /^data:image\/(png|jpeg|gif|webp);base64,/i;
const TAG = /^<img\s[^<>]*>/i;
const ATTRIBUTE = /\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;

/** @type {(address: string, text: string, width?: string) => string | false} */
function standIn(address, text, width = "") {
  if (!address || (isOutside(address) && !EMBEDDED.test(address))) return false;
  const element = Object.assign(document.createElement("span"), { textContent: `Image: ${text || "untitled"}` });
  Object.assign(element.dataset, { picture: address, text, width });
  return element.outerHTML;
}

/** @type {MarkedExtension} Leaves a span where a picture is to go, also for the img tags that READMEs use for a size. */
export const pictureSyntax = {
  renderer: { image: ({ href, text }) => standIn(href, text) },
  extensions: [
    {
      name: "img",
      level: "inline",
      tokenizer(source) {
        const [raw] = TAG.exec(source) ?? [];
        if (!raw) return undefined;
        const given = new Map(
          [...raw.matchAll(ATTRIBUTE)].map(([, name, ...forms]) => [name.toLowerCase(), forms.join("")]),
        );
        const [address, text, width] = ["src", "alt", "width"].map(
          (name) => given.get(name)?.replaceAll("&amp;", "&") ?? "",
        );
        const markup = standIn(address, text, width);
        return markup ? { type: "img", raw, markup } : undefined;
      },
      renderer: ({ markup }) => markup,
    },
  ],
};

export class Picture {
  /** @type {FileStat | undefined} */
  #file;
  #shown = "";
  #near = false;
  #client;
  #element;
  #words;

  /**
   * @param {Client} client
   * @param {HTMLElement} element a stand-in
   */
  constructor(client, element) {
    this.#client = client;
    this.#element = element;
    this.#words = element.textContent;
    this.address = element.dataset.picture ?? "";
  }

  /** @param {FileStat} [file] what is now at its address */
  follow(file) {
    this.#file = file ?? { path: "", kind: "missing", size: 0 };
    this.#show();
  }

  /** A picture is read only once the reader has come near it. */
  approach() {
    this.#near = true;
    this.#show();
  }

  async #show() {
    const version = JSON.stringify(this.#file);
    if (!this.#near || !this.#file || version === this.#shown) return;
    this.#shown = version;
    const drawn = await this.#draw(this.#file).catch((error) => {
      const why = ` (${EMBEDDED.test(this.address) ? "its data" : this.address} ${error.message})`;
      return Object.assign(document.createElement("span"), { className: "hint", textContent: this.#words + why });
    });
    if (version === this.#shown) this.#element.replaceChildren(drawn);
  }

  /** @param {FileStat} file */
  async #draw(file) {
    const { text, width = "" } = this.#element.dataset;
    const image = Object.assign(new Image(), { alt: text || nameOf(file.path) });
    if (/^\d+(px|%)?$/.test(width)) image.setAttribute("width", width);
    image.src = EMBEDDED.test(this.address) ? this.address : URL.createObjectURL(await this.#read(file));
    // An SVG opened by its address, outside an img, would run its scripts in this origin. So the address ends here.
    return new Promise((resolve, reject) => {
      image.onload = () => resolve(image);
      image.onerror = () => reject(new Error("is damaged, or of a kind that this browser cannot draw"));
    }).finally(() => URL.revokeObjectURL(image.src));
  }

  /** @param {FileStat} file */
  async #read({ path, kind, size = 0 }) {
    if (kind !== "file") throw new Error("is not in this project");
    if (!PICTURE.test(path)) throw new Error("is not a picture that a browser can draw");
    if (size > LARGEST) throw new Error(`is larger than ${formatBytes(LARGEST)}`);
    const { data } = await this.#client.call("files.read", { path }).catch((cause) => {
      throw new Error(`could not be read: ${cause.message}`);
    });
    // The browser knows the other kinds by their bytes.
    return new Blob([data], { type: /\.svg$/i.test(path) ? "image/svg+xml" : "image/png" });
  }
}
