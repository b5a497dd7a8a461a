// The foot of the log: the turn in progress, or what can be done next.
import { formatTimeLeft } from "../format.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { AnswerTable, Reply } from "./lazy-views.js";
import { useArrivingRows, useDraft } from "./transcript.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Activity, Entry, State } from "../../protocol.js" */

/**
 * Only this component is drawn again as a reply streams in. Screen readers get the reply once, when it is whole.
 * @param {{client: Client, state: State}} props
 */
export function LiveTurn({ client, state }) {
  const { text, thinking } = useDraft(client);
  const table = useArrivingRows(client);
  if (!state.busy || (state.approval && !table)) return null;
  return html`<div class="stack tight" aria-live="off">
    ${(text || thinking) && html`<${Reply} text=${text} thinking=${thinking} />`}
    ${table && html`<${AnswerTable} table=${table} live=${!state.approval} />`}
    ${!state.approval && html`<${ActivityLine} activity=${state.activity ?? { label: "Working" }} />`}
  </div>`;
}

/** @param {{activity: Activity}} props */
function ActivityLine({ activity: { label, done = 0, total = 0, secondsLeft = 0, retrying } }) {
  const when = retrying ? `in ${secondsLeft} s` : formatTimeLeft(secondsLeft);
  return html`<p class="line activity">
    <${Icon} name="spinner" /><span role="status">${label}</span>
    ${total > 0 && html`<progress value=${done} max=${total} aria-label=${label} />`}
    ${secondsLeft > 0 && html`<span class="time-left">${when}</span>`}
  </p>`;
}

/**
 * A message that the model has not been given yet.
 * @param {{text: string}} props
 */
export function Waiting({ text }) {
  return html`<div class="waiting">
    <div class="message-user">${text}</div>
    <p class="line"><${Icon} name="clock" />Waiting for the next step</p>
  </div>`;
}

/**
 * Offers a way on after a turn that ended early.
 * @param {{entries: Entry[], onSend: (text: string) => void, onRetry: () => void, onSettings: (section: string) => void}} props
 */
export function NextSteps({ entries, onSend, onRetry, onSettings }) {
  const end = entries.at(-1);
  const table = entries.at(-2)?.table;
  const rowsLeft = table && (table.rows?.length ?? 0) < table.files;
  if (end?.kind !== "end" || end.reason === "done" || (end.reason === "cancelled" && !rowsLeft)) return null;
  // The second half of a double click would find the turn running.
  const retry = (/** @type {MouseEvent} */ event) => event.detail < 2 && onRetry();
  const asked = entries.some(({ kind }) => kind === "user");
  const unfinished = end.reason !== "error" && end.reason !== "loop";
  return html`<div class="row wrap">
    ${
      unfinished
        ? html`<button class="button" onClick=${() => onSend("Continue.")}>Continue</button>`
        : html`${asked && html`<button class="button" onClick=${retry}>Try again</button>`}
            <button class="button" onClick=${() => onSettings("model")}>Model settings</button>`
    }
  </div>`;
}
