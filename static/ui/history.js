// Every turn that the journal holds, so that its changes can be undone whatever has become of its conversation.
import { ChangesCard } from "./chat/changes.js";
import { showSpot } from "./chat/found.js";
import { Dialog, Failure, Note } from "./controls.js";
import { EditorsContext } from "./editor/editors.js";
import { useLatest } from "./files/follow.js";
import { formatCount } from "./format.js";
import { useAction, useCoreState, useCounter } from "./hooks.js";
import { html, useLayoutEffect, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { PastTurn } from "../protocol.js" */
/** @import { EventOn } from "./preact.js" */

const TURNS_AT_ONCE = 30;

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase();

/** @param {{client: Client, onChat: () => void, onClose: () => void}} props */
export function ChangeHistory({ client, onChat, onClose }) {
  const busy = useCoreState(client)?.busy;
  const [touched, touch] = useCounter();
  useLayoutEffect(() => client.on("files", touch), [client]);
  const { value, error } = useLatest(() => client.call("undo.history"), [touched, busy]);
  const [limit, setLimit] = useState(TURNS_AT_ONCE);
  const [query, setQuery] = useState("");
  const wanted = folded(query.trim());
  const all = value?.filter(({ changes }) => changes?.length);
  /** @param {PastTurn} past */
  const matches = ({ request = "", changes }) =>
    folded(request).includes(wanted) || changes?.some(({ path }) => folded(path).includes(wanted));
  const turns = all?.filter(matches) ?? [];

  const days = [...Map.groupBy(turns.slice(0, limit), dayOf)].map(
    ([day, ofDay]) => html`<section key=${day} class="stack tight">
      <h3>${day}</h3>
      ${ofDay.map(
        (past) => html`<${Turn} key=${past.turn} client=${client} past=${past} newest=${past === all?.[0]} busy=${busy}
          onReplayed=${touch} onChat=${onChat} />`,
      )}
    </section>`,
  );
  // Comparing in the editor is about the open conversation, and would happen behind the dialog.
  return html`<${Dialog} title="History of changes" className="history" onClose=${onClose}>
    <div class="row history-filter">
      <input class="input" type="search" aria-label="Filter by file or request" placeholder="Filter by file or request" autofocus
        value=${query} onInput=${(/** @type {EventOn<HTMLInputElement>} */ event) => setQuery(event.currentTarget.value)} />
      <span class="hint" role="status">${all ? formatCount(turns.length, "turn") : "Loading…"}</span>
    </div>
    <div class="dialog-body stack">
      <${Failure} error=${error} />
      ${all?.length === 0 && html`<p class="hint">Alcove has changed no file here yet. Each change will be listed with its Undo.</p>`}
      ${!!all?.length && turns.length === 0 && html`<p class="hint">No turn matches. Try a part of the file’s name.</p>`}
      <${EditorsContext.Provider} value=${null}>${days}<//>
      ${turns.length > limit && html`<button class="button small" onClick=${() => setLimit(limit * 4)}>Show more</button>`}
    </div>
  <//>`;
}

/** @param {PastTurn} past one without a request */
function authorOf({ unattended, byHand }) {
  if (unattended) return "By an automation";
  return byHand ? "By you" : "Outside a conversation, or in a deleted one";
}

/** @param {PastTurn} past */
function dayOf({ time }) {
  if (!time) return "Earlier";
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? "Today"
    : date.toLocaleDateString([], { dateStyle: "full" });
}

/** @param {{client: Client, past: PastTurn, newest: boolean, busy?: boolean, onReplayed: () => void, onChat: () => void}} props */
function Turn({ client, past, newest, busy, onReplayed, onChat }) {
  const { time, request, conversation, seq, undone, mixed, commands } = past;
  const [report, setReport] = useState("");
  const { run, error } = useAction();

  /** @param {EventOn<HTMLElement>} event */
  const visit = ({ currentTarget }) =>
    run(async () => {
      await showSpot(client, { conversation: conversation ?? "", seq, label: "The turn from the history" });
      currentTarget.closest("dialog")?.close();
      onChat();
    });
  /** @param {string} text */
  function replayed(text) {
    setReport(text);
    onReplayed();
  }
  const origin = conversation
    ? html`<button class="file-link truncate" title="Show it in its conversation" disabled=${busy} onClick=${visit}>${request}</button>`
    : html`<span class="hint truncate">${authorOf(past)}</span>`;
  return html`<div class="history-turn">
    <div class="row">
      ${!!time && html`<time class="hint">${new Date(time).toLocaleTimeString([], { timeStyle: "short" })}</time>`}
      ${origin}
      ${(undone || mixed) && html`<span class="badge">${undone ? "Undone" : "Partly undone"}</span>`}
    </div>
    <${ChangesCard} client=${client} end=${past} newest=${newest} onReplayed=${replayed} />
    ${commands && html`<p class="hint">It also ran a command or an MCP tool, which undo does not cover.</p>`}
    <${Failure} error=${error} />
    ${report && html`<${Note} tone="info" role="status">${report.split("\n").map((line) => html`<p>${line}</p>`)}<//>`}
  </div>`;
}
