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
 * @param {object} props
 * @param {Entry[]} props.entries
 * @param {{current: HTMLTextAreaElement | null}} props.input takes the focus from the button, which goes
 * @param {(text: string) => void} props.onSend
 * @param {() => void} props.onRetry
 * @param {(section: string) => void} props.onSettings
 */
export function NextSteps({ entries, input, onSend, onRetry, onSettings }) {
  const end = entries.at(-1);
  if (end?.kind !== "end" || end.reason === "done") return null;
  // The second half of a double click would find the turn running.
  const once = (/** @type {() => void} */ act) => (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    input.current?.focus();
    act();
  };
  const retry = once(onRetry);
  const asked = entries.some(({ kind }) => kind === "user");
  // A message that the model never answered is put to it again, with its attachments and its skill.
  const answered = entries.findLast(({ kind }) => kind === "user" || kind === "assistant")?.kind !== "user";
  const goOn = answered ? once(() => onSend("Continue.")) : retry;
  const unfinished = end.reason !== "error" && end.reason !== "loop";
  return html`<div class="row wrap">
    ${
      unfinished
        ? html`<button class="button" onClick=${goOn}>Continue</button>`
        : html`${asked && html`<button class="button" onClick=${retry}>Try again</button>`}
            <button class="button" onClick=${() => onSettings("model")}>Model settings</button>`
    }
  </div>`;
}
