// The line at the foot of the workbench: git on the left, work in the background on the right.
import { Advice } from "../controls.js";
import { formatCount, formatIndexing, formatReading, formatWhen } from "../format.js";
import { Icon } from "../icons.js";
import { html, useId } from "../preact.js";
import { useRepository } from "./repository.js";

/** @import { GitSummary, State } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */

const SHORT_ID = 7;

/** @param {{state: State, children: Children}} props */
export function StatusLine({ state: { indexing, reading }, children }) {
  const progress = indexing ?? reading;
  const [brief, format] = indexing ? ["Indexing", formatIndexing] : ["Reading", formatReading];
  return html`<footer class="status-line row" aria-label="Status">
    <${Git} />
    <span class="grow" />
    ${
      progress &&
      html`<span class="status-item" title=${format(progress)}>
        <span class="when-wide">${format(progress)}</span><span class="when-narrow">${brief}</span>
        <progress aria-label=${brief} max=${progress.total || 1} value=${progress.done ?? 0} />
      </span>`
    }
    ${children}
  </footer>`;
}

function Git() {
  const repository = useRepository();
  const { status, problem } = repository;
  if (problem) return html`<${Remark} icon="alert" label="Git status unavailable" text=${problem} />`;
  if (!status) return html`<span class="status-item">Checking git…</span>`;
  if (!status.repository) return html`<span class="status-item">No git repository</span>`;

  const { operation, commit, total = 0, changes, note } = status;
  const listed = changes?.length ?? 0;
  const unlisted = listed < total && `Only the first ${formatCount(listed, "change")} are marked and listed.`;
  const remarks = [note, unlisted].filter(Boolean).join("\n");
  return html`<span class="status-item status-branch">
      <${Icon} name="branch" /><span class="truncate" title=${headOf(status)}>${headOf(status)}</span>
    </span>
    ${operation && html`<strong class="status-item status-operation">${operation}</strong>`}
    <button class="status-item" title="Compare with the last commit" onClick=${() => repository.showChanges()}>
      ${total ? formatCount(total, "change") : "No changes"}
    </button>
    ${remarks && html`<${Remark} icon="info" label="Not all checked" text=${remarks} />`}
    ${commit && html`<${Commit} ...${commit} />`}`;
}

/** @param {GitSummary} status */
function headOf({ branch, detached, unborn, commit }) {
  if (detached) return `Detached at ${commit?.id.slice(0, SHORT_ID) ?? "HEAD"}`;
  return unborn ? `${branch}, no commits yet` : branch;
}

/** @param {NonNullable<GitSummary["commit"]>} commit */
function Commit({ id, subject = "", author = "", time }) {
  const signature = [author, time && formatWhen(time)].filter(Boolean).join(", ");
  return html`<span class="status-item status-commit when-wide" title=${`Last commit: ${subject}\n${signature}`}>
    <code>${id.slice(0, SHORT_ID)}</code><span class="truncate">${subject} · ${signature}</span>
  </span>`;
}

/** @param {{icon: "alert" | "info", label: string, text: string}} props */
function Remark({ icon, label, text }) {
  const id = useId();
  return html`<button class="status-item status-more" popovertarget=${id}>
      <${Icon} name=${icon} /><span class="truncate">${label}</span>
    </button>
    <p id=${id} class="status-remark" popover="auto" tabindex="0"><${Advice} text=${text} /></p>`;
}
