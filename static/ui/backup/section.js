// Settings: everything out to one file, and back.
import { stillAwaited } from "../../host/backup/awaited.js";
import {
  backupName,
  changedAnything,
  exportAll,
  exportTo,
  importAll,
  joinFolder,
  NoRoom,
} from "../../host/backup/index.js";
import { workspaceFiles } from "../../host/backup/storage.js";
import { Failure, FileChooser, Note } from "../controls.js";
import { download } from "../download.js";
import { formatBytes } from "../format.js";
import { useAction, useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useRef, useState } from "../preact.js";
import { Details, ImportReport } from "./report.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ExportOptions, Options, Progress, Report } from "../../host/backup/index.js" */
/** @import { State } from "../../protocol.js" */

const largeBytes = 200e6;
const verbs = { exporting: "Exporting", checking: "Checking the file", importing: "Importing" };

/** @param {{client: Client, state: State}} props */
export function BackupSection({ client, state }) {
  return html`<${Export} client=${client} /><${Import} client=${client} state=${state} />`;
}

/** Long work that shows its progress and can be stopped. */
function useJob() {
  const { run, pending, error } = useAction();
  const [progress, setProgress] = useState(/** @type {Progress | null} */ (null));
  const stopper = useRef(new AbortController());
  /** @param {(options: Options) => Promise<void>} work */
  function start(work) {
    if (pending) return;
    stopper.current = new AbortController();
    let shownAt = 0;
    /** @param {Progress} next There is one for each record, which is far more often than the screen is drawn. */
    function onProgress(next) {
      if (next.phase !== "importing" && performance.now() - shownAt < 100) return;
      shownAt = performance.now();
      setProgress(next);
    }
    run(() => work({ onProgress, signal: stopper.current.signal }).finally(() => setProgress(null)));
  }
  const view = html`${progress && html`<${Meter} progress=${progress} onStop=${() => stopper.current.abort()} />`}
    <${Failure} error=${error?.name === "AbortError" ? null : error} />`;
  return { start, pending, view };
}

/** @param {{progress: Progress, onStop: () => void}} props */
function Meter({ progress: { phase, done, total }, onStop }) {
  return html`<div class="stack tight">
    <div class="row">
      <${Icon} name="spinner" />
      <span class="grow" role="status">${verbs[phase]}</span>
      ${done > 0 && html`<span class="hint">${formatBytes(done)}${total ? ` of ${formatBytes(total)}` : ""}</span>`}
      ${phase !== "importing" && html`<button class="button small" onClick=${onStop}>Stop</button>`}
    </div>
    ${!!total && html`<progress value=${done} max=${total} aria-label=${verbs[phase]} />`}
  </div>`;
}

/** Whether a backup has proved too large for a download, whatever the workspace holds. */
let outgrown = false;

/**
 * A small backup is a download. A large one is written where the user chooses, if the browser can do that.
 * @param {Client} client
 * @param {ExportOptions} options
 */
async function deliver(client, options) {
  const canPick = "showSaveFilePicker" in window;
  if (canPick && (outgrown || (await workspaceFiles.usage()).bytes > largeBytes)) {
    const file = await exportTo(client, await showSaveFilePicker({ suggestedName: backupName() }), options);
    return `Saved ${file.name} (${formatBytes(file.size)}).`;
  }
  try {
    const file = await exportAll(client, options);
    download(file);
    return `${file.name} (${formatBytes(file.size)}) is going to your downloads.`;
  } catch (error) {
    if (!(error instanceof NoRoom)) throw error;
    outgrown = true;
    const advice = canPick
      ? "Export again, and choose where to save it."
      : "Move large files out of the workspace first.";
    throw new Error(`${error.message} ${advice}`);
  }
}

/** @param {{client: Client}} props */
function Export({ client }) {
  const job = useJob();
  const [made, setMade] = useState(/** @type {{text: string, leftOut: string[]} | null} */ (null));
  /** @param {Options} options */
  async function save(options) {
    setMade(null);
    /** @type {string[]} */
    const leftOut = [];
    setMade({ text: await deliver(client, { ...options, onLeftOut: (what) => leftOut.push(what) }), leftOut });
  }
  return html`<div class="backup stack tight">
    <h3>Export</h3>
    <p class="hint">
      A browser may erase what a site has stored. One file keeps your conversations, notes, automations, unsaved edits,
      settings, the workspace and the vault. <strong>Only the vault in it is encrypted.</strong>
    </p>
    <p class="hint">
      It leaves out your folders' own files, models, permissions, the ledger, and the undo history, which can hold
      copies of secret files.
    </p>
    <div class="row">
      <button class="button" aria-disabled=${job.pending} onClick=${() => job.start(save)}>
        <${Icon} name="download" />Export everything
      </button>
    </div>
    ${job.view}
    ${
      made &&
      html`<${Note} tone=${made.leftOut.length > 0 ? "warning" : "success"} role="status">
        <p>${made.text}</p>
        <${Details} label="Left out as damaged, too large or from a newer Alcove" lines=${made.leftOut} />
      <//>`
    }
  </div>`;
}

/** @param {{client: Client, state: State}} props */
function Import({ client, state }) {
  const job = useJob();
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [report, setReport] = useState(/** @type {Report | null} */ (null));
  const awaited = useLoaded(stillAwaited, [job.pending, state.project?.id]).value ?? [];

  /** @param {(options: Options) => Promise<Report>} merge */
  const bringIn = (merge) =>
    job.start(async (options) => {
      setReport(null);
      const outcome = await merge(options);
      if (changedAnything(outcome)) await client.restart();
      setReport(outcome);
    });
  const chosen = (/** @type {File[]} */ [file]) => bringIn((options) => importAll(client, file, options));

  const { project } = state;
  const rows = awaited.map(
    ({ id, name, names }) => html`<li key=${id} class="option">
      <div class="grow"><strong>${name || "A folder without a name"}</strong>
        <span class="hint truncate">${names.slice(0, 8).join(", ")}</span></div>
      ${
        project &&
        html`<button class="button small" onClick=${() => bringIn(() => joinFolder(client, id, project.id))}>
          <span class="truncate">Move into ${project.name}</span></button>`
      }
    </li>`,
  );
  return html`<div class="backup stack tight">
      <h3>Import</h3>
      <p class="hint">
        An import adds to what is here and replaces nothing. It allows nothing either: automations arrive paused, and
        you choose whether to use its server and its permission mode.
      </p>
      <div class="row">
        <button class="button" aria-disabled=${job.pending} onClick=${() => job.pending || picker.current?.click()}>
          <${Icon} name="upload" />Import a backup…
        </button>
        <${FileChooser} input=${picker} name="backup" onFiles=${chosen} />
      </div>
      ${job.view}
      ${report && html`<${ImportReport} client=${client} state=${state} report=${report} />`}
    </div>
    ${
      rows.length > 0 &&
      html`<div class="backup stack tight">
        <h3>Folders to open again</h3>
        <p class="hint">
          Open each of these, and its conversations, notes and automations are back. If one has been renamed or is not
          recognised, open it and move them here.
        </p>
        <ul class="list options">${rows}</ul>
      </div>`
    }`;
}
