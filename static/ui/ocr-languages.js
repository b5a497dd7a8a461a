// Settings: the languages in which scans and photos are read.
import { addLanguage } from "../host/ocr/add-language.js";
import { addedLanguages, builtIn, removeLanguage } from "../host/ocr/languages.js";
import { Failure, FileChooser, IconButton } from "./controls.js";
import { formatBytes } from "./format.js";
import { useAction, useCounter, useLoaded } from "./hooks.js";
import { Icon } from "./icons.js";
import { html, useRef } from "./preact.js";

/** @param {string} code Tesseract's, such as "deu", "chi_sim" or "Latin" */
function nameOf(code) {
  const language = /^[a-z]{3}(?=_|$)/.exec(code)?.[0];
  return (language && new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(language)) || code;
}

export function OCRLanguages() {
  const [version, reload] = useCounter();
  const added = useLoaded(addedLanguages, [version]);
  const { run, pending, error } = useAction();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const heading = useRef(/** @type {HTMLElement | null} */ (null));

  /** @param {File[]} files */
  async function add(files) {
    for (const file of files) await addLanguage(file).then(reload);
  }
  /** @param {string} code */
  async function remove(code) {
    await removeLanguage(code);
    heading.current?.focus();
    reload();
  }

  const rows = added.value?.map(
    ({ code, data }) => html`<li key=${code} class="option item">
      <span class="grow">${nameOf(code)}</span>
      <span class="hint">${code}.traineddata, ${formatBytes(data.size)}</span>
      <${IconButton} icon="trash" label="Remove ${nameOf(code)}" onClick=${() => run(() => remove(code))} />
    </li>`,
  );
  return html`<div class="stack tight">
      <h3 ref=${heading} tabindex="-1">Languages of scans and photos</h3>
      <p class="hint">
        Alcove recognises the words in scans and photos on this machine. Each language makes that slower, and after a
        change they are read again.
      </p>
      <ul class="list options">
        <li class="option item"><span class="grow">${nameOf(builtIn)}</span><span class="hint">Built in</span></li>
        ${rows}
      </ul>
    </div>
    <div class="stack tight">
      <div class="row">
        <button class="button" aria-disabled=${pending} onClick=${() => pending || input.current?.click()}>
          <${Icon} name=${pending ? "spinner" : "plus"} />${pending ? "Checking the file" : "Add a language"}
        </button>
        <${FileChooser} input=${input} accept=".traineddata,.gz" multiple
          onFiles=${(/** @type {File[]} */ files) => run(() => add(files))} />
      </div>
      <${Failure} error=${error ?? added.error} />
      <p class="hint">
        Download its file, such as deu.traineddata for German, from${" "}
        <a href="https://github.com/tesseract-ocr/tessdata_fast" target="_blank" rel="noreferrer">Tesseract’s languages</a>.
        It is kept in this browser.
      </p>
    </div>`;
}
