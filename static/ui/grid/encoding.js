// The choice of an encoding for a text file that is not UTF-8.
import { Failure, Note } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { useAction } from "../hooks.js";
import { html } from "../preact.js";

/** @import { EventOn } from "../preact.js" */
/** @typedef {Partial<Pick<import("../../protocol.js").OpenedWorkbook, "encoding" | "unreadable">>} Reading */

/** @type {Record<string, string>} By WHATWG label. */
const ENCODINGS = {
  "utf-8": "Unicode",
  "windows-1252": "Western",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-874": "Thai",
  "windows-1258": "Vietnamese",
  shift_jis: "Japanese",
  "euc-jp": "Japanese",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
  macintosh: "Western",
  "utf-16le": "Unicode",
  "utf-16be": "Unicode",
};

/** @type {(label: string) => string} */
const nameOf = (label) => (ENCODINGS[label] ? `${ENCODINGS[label]} (${label})` : label);

/** @param {Reading & {path: string, onChosen: () => void}} props */
export function EncodingBar({ path, encoding, unreadable, onChosen }) {
  const { host } = useEditors();
  const { run, pending, error } = useAction();
  /** @param {string} label */
  const choose = (label) => run(() => host.call("sheet.open", { path, encoding: label }).then(onChosen));
  const current = encoding || "utf-8";
  const likely = unreadable?.likely !== current && unreadable?.likely;
  const labels = [...new Set([...Object.keys(ENCODINGS), current])];
  let text = "Choose the file's encoding.";
  if (unreadable) text = `Some letters cannot be read in this encoding, the first on line ${unreadable.line}.`;
  else if (encoding) text = "The model reads the file in this encoding too, until you reload.";
  return html`<div class="grid-encoding">
    <${Note} tone=${unreadable ? "warning" : "info"} role="status">
      <div class="row wrap spread">
        <p>${text}</p>
        <div class="row wrap">
          ${likely && html`<button class="button small" disabled=${pending} onClick=${() => choose(likely)}>Try ${nameOf(likely)}</button>`}
          <select class="input" aria-label="Encoding" value=${current}
            onChange=${(/** @type {EventOn<HTMLSelectElement>} */ event) => choose(event.currentTarget.value)}>
            ${labels.map((label) => html`<option value=${label}>${nameOf(label)}</option>`)}
          </select>
        </div>
      </div>
    <//>
    <${Failure} error=${error} />
  </div>`;
}
