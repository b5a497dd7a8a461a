// What the pane has to say: failures, the last command's report, and imports.
import { Advice, IconButton, Note } from "../controls.js";
import { LapsedFolder } from "../folder/lapsed.js";
import { formatCount } from "../format.js";
import { shortcutName } from "../frame/shortcuts.js";
import { useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { imports } from "./import.js";
import { describePaths } from "./moves.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */
/** @import { Commands, Report } from "./commands.js" */
/** @import { Job, Outcome } from "./import.js" */

/** @param {{client: Client, state: State, commands: Commands, onRetry: () => void}} props */
export function Unreadable({ client, state, commands, onRetry }) {
  const { root, shown } = commands.outline;
  // The outermost failure is the likely cause of any others.
  const failed = shown.find(({ error }) => error);
  const why = failed?.error?.message.replace(`${failed.path || "."}: `, "");
  const lapsed = (state.mounts ?? []).filter((mount) => mount.lapsed);
  return html`${root.error && html`<${LapsedFolder} client=${client} state=${state} />`}
    ${
      failed &&
      html`<${Note} tone="error" role="status">
        <p>Could not list ${failed.path || state.project?.name}: <${Advice} text=${why} /></p>
        <p><button class="button small" onClick=${onRetry}>List again</button></p>
      <//>`
    }
    ${lapsed.map(
      ({ path, label }) => html`<${Note} key=${path} tone="warning">
        <p>Alcove cannot reach ${label}. The browser may need your permission again.</p>
        <p class="row">
          <button class="button small" aria-label="Reconnect ${label}" onClick=${() => commands.reconnect(path)}>Reconnect</button>
          <button class="button small quiet" aria-label="Detach ${label}" onClick=${() => commands.detach(path)}>Detach</button>
        </p>
      <//>`,
    )}`;
}

/** @param {{tone?: string, role?: string, onDismiss: () => void, children: Children}} props */
export function Dismissible({ tone = "", role, onDismiss, children }) {
  return html`<div class="note files-notice ${tone}" role=${role}>
    <div class="grow">${children}</div>
    <${IconButton} icon="close" label="Dismiss" onClick=${onDismiss} />
  </div>`;
}

/** @param {{report: Report, onDismiss: () => void}} props */
export function CommandReport({ report: { text, working, undo }, onDismiss }) {
  if (working) return html`<div class="note files-notice"><${Icon} name="spinner" /><p>${text}</p></div>`;
  return html`<${Dismissible} onDismiss=${onDismiss}>
    <p class="row"><span class="grow">${text}</span>${undo && html`<button class="button small" onClick=${undo}>Undo</button>`}</p>
  <//>`;
}

/** @param {{commands: Commands}} props */
export function CutNotice({ commands: { outline } }) {
  if (outline.cut.size === 0) return null;
  return html`<${Dismissible} onDismiss=${() => outline.setCut([])}>
    <p>To move ${describePaths([...outline.cut])}, select a folder and press ${shortcutName("V")}, or choose Paste in its menu.</p>
  <//>`;
}

/** @param {{state: State}} props */
export function Imports({ state }) {
  return [...useObservable(imports).jobs]
    .filter(({ project }) => !project || project === state.project?.id)
    .map((job) => html`<${job.outcome ? Summary : Running} job=${job} outcome=${job.outcome} />`);
}

/** @param {{job: Job}} props */
function Running({ job: { progress, arrivals, stop, stopping } }) {
  const text = progress
    ? `${progress.done.toLocaleString()} of ${formatCount(progress.total, "file")}`
    : "Looking for files…";
  // Not read out: it changes many times a second.
  return html`<div class="note files-notice" aria-live="off"><div class="stack tight grow">
    <p class="row"><span class="grow">${stopping ? "Stopping…" : text}</span>
      <button class="button small" aria-label="Stop the import" disabled=${stopping} onClick=${stop}>Stop</button></p>
    <progress aria-label="Import" max=${progress?.total || 1} ...${progress && { value: progress.done }} />
    <${Refused} refused=${arrivals?.refused ?? []} />
  </div></div>`;
}

/** @param {{job: Job, outcome: Outcome}} props */
function Summary({ job, outcome: { stored, refused, skipped, left } }) {
  const renamed = stored.filter(({ path, as }) => path !== as);
  return html`<${Dismissible} tone=${refused.length > 0 ? "warning" : ""} onDismiss=${() => imports.dismiss(job)}>
    <p>Imported ${formatCount(stored.length, "file")}${job.directory && ` into ${job.directory}`}.
      ${left > 0 && ` Stopped with ${left.toLocaleString()} to go.`}</p>
    <${Refused} refused=${refused} />
    <${Listed} title="Renamed, because the name was taken" lines=${renamed.map(({ path, as }) => `${path} → ${as}`)} />
    <${Listed} title="Skipped" lines=${skipped} />
  <//>`;
}

/** @param {{refused: Outcome["refused"]}} props */
function Refused({ refused }) {
  return html`<${Listed} title="Refused" lines=${refused.map(({ path, why }) => `${path}: ${why}`)} />`;
}

const SHOWN_AT_ONCE = 5;

/** @param {{title: string, lines: string[]}} props */
function Listed({ title, lines }) {
  if (lines.length === 0) return null;
  return html`<details open=${lines.length <= SHOWN_AT_ONCE}>
    <summary>${title} (${lines.length.toLocaleString()})</summary>
    <p class="files-listed">${lines.join("\n")}</p>
  </details>`;
}
