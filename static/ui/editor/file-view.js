// An open file: what needs attention, its viewer and a status line.
import { isDelimited } from "../files/paths.js";
import { formatBytes, formatWhen } from "../format.js";
import { useRepository } from "../git/repository.js";
import { useAction, useRedraw } from "../hooks.js";
import { html, useState } from "../preact.js";
import { useEditors } from "./editors.js";
import { Bar, Failed, Waiting } from "./notices.js";
import { isScript, RunButton } from "./run.js";
import { modeNames, viewerFor } from "./viewers.js";

/** @import { OpenFile } from "./file.js" */

/** @param {{file: OpenFile}} props */
export function FileView({ file }) {
  const editors = useEditors();
  const repository = useRepository();
  const [detail, setDetail] = useState("");
  const running = useAction();
  file.redraw = useRedraw();
  const { disk, readError } = file;
  if (!disk && !file.buffer && !file.gone) {
    return readError
      ? html`<${Failed} error=${readError} retry=${() => editors.open(file.path)} />`
      : html`<${Waiting} />`;
  }

  const previewing = file.mode === "preview";
  const [source, preview] = modeNames(file) ?? [];
  const facts =
    disk?.kind === "text"
      ? [disk.encoding, disk.endings]
      : [file.buffer && disk?.kind === "document" && "Extracted text, read-only", disk && formatBytes(disk.size ?? 0)];
  return html`<div class="editor-toolbar row">
      <span class="truncate keep-end grow hint" title=${file.path}><bdi dir="ltr">${file.path}</bdi></span>
      ${
        repository.marks.has(file.path) &&
        html`<button class="button quiet small" onClick=${() => repository.showChanges(file.path)}>Compare with HEAD</button>`
      }
      ${
        source &&
        html`<button class="button quiet small" onClick=${() => file.show(previewing ? "source" : "preview")}>
          ${previewing ? source : preview}
        </button>`
      }
      ${file.dirty && html`<button class="button quiet small" onClick=${() => editors.save(file)}>Save</button>`}
      ${isScript(file) && html`<${RunButton} file=${file} action=${running} />`}
    </div>
    ${running.error && html`<${Bar} tone="error" text=${running.error.message} />`}
    ${barsFor(editors, file).map((bar) => bar && html`<${Bar} ...${bar} />`)}
    <${viewerFor(file)} file=${file} onDetail=${setDetail} />
    <p class="editor-status row hint">
      <span class="truncate grow">${file.dirty && "Unsaved"}${file.draft?.stored && html`<span class="draft-kept">, draft kept</span>`}</span>
      ${[detail, ...facts].filter(Boolean).map((fact) => html`<span>${fact}</span>`)}
    </p>`;
}

/**
 * @param {import("./editors.js").Editors} editors
 * @param {OpenFile} file
 */
function barsFor(editors, file) {
  const { disk, buffer, readError, saveError, draft } = file;
  const save = () => editors.save(file);
  /** Does something that removes its own button, so the focus goes to the text. */
  const settle = (/** @type {() => void} */ act) => () => {
    act();
    editors.select(file, { focus: true });
  };
  const comparing = file.mode === "compare";
  const [rival] = buffer ? file.rivals : [];

  return [
    file.conflict && {
      tone: "warning",
      text: "This file changed on disk while you had unsaved changes.",
      actions: {
        [comparing ? "Back to editing" : "Compare"]: () => file.show(comparing ? "source" : "compare"),
        "Keep mine": settle(() => file.keepMine()),
        "Take the disk’s": settle(() => file.takeDisk()),
      },
    },
    file.gone &&
      buffer && {
        tone: "warning",
        text: "This file has been deleted or moved. Its text is still here.",
        actions: file.dirty || disk?.kind === "text" ? { "Save it again": save } : {},
      },
    rival?.record && {
      tone: "warning",
      text: `Another browser tab left different unsaved text for this file (${formatWhen(rival.record.time)}).`,
      actions: {
        "Switch to it": settle(() => file.switchTo(rival)),
        "Discard it": settle(() => file.discardRival(rival)),
      },
    },
    saveError && {
      tone: "error",
      text: `Not saved; your text is still here. ${saveError.message}`,
      actions: { "Try again": save },
    },
    readError && { tone: "error", text: readError.message, actions: { "Read it again": () => file.refresh() } },
    draft?.error && {
      tone: "error",
      text: `The browser could not store a draft, so save before you leave. ${draft.error.message}`,
    },
    // The grid has its own word on the encoding.
    buffer && disk?.note && !(file.mode === "preview" && isDelimited(file.path)) && { tone: "info", text: disk.note },
  ];
}
