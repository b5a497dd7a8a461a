// Every turn that the journal holds, so that its changes can be undone whatever has become of its conversation.
import { ChangesCard } from "../chat/changes.js";
import { Dialog, Failure, Note } from "../controls.js";
import { useLoaded } from "../hooks.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { PastTurn } from "../../protocol.js" */

const TURNS_AT_ONCE = 30;

/** @param {{client: Client, onClose: () => void}} props */
export function UndoHistory({ client, onClose }) {
  const load = () => client.call("undo.history");
  const { value, error } = useLoaded(load, []);
  const [limit, setLimit] = useState(TURNS_AT_ONCE);
  const turns = value?.filter(({ changes }) => changes?.length);
  return html`<${Dialog} title="Undo history" onClose=${onClose}>
    <div class="dialog-body stack">
      <${Failure} error=${error} />
      ${turns?.length === 0 && html`<p class="hint">Alcove has changed no file here yet. Each change will be listed with its Undo.</p>`}
      ${turns?.slice(0, limit).map((past, index) => html`<${Turn} key=${past.turn} client=${client} past=${past} newest=${index === 0} />`)}
      ${turns && turns.length > limit && html`<button class="button small" onClick=${() => setLimit(limit * 4)}>Show more</button>`}
    </div>
  <//>`;
}

/** @param {{client: Client, past: PastTurn, newest: boolean}} props */
function Turn({ client, past, newest }) {
  const [report, setReport] = useState("");
  const when = past.time && new Date(past.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`<div class="stack tight">
    <p class="hint truncate">${[when, past.request].filter(Boolean).join(" · ")}</p>
    <${ChangesCard} client=${client} end=${past} newest=${newest} onReplayed=${setReport} />
    ${report && html`<${Note} tone="info" role="status">${report.split("\n").map((line) => html`<p>${line}</p>`)}<//>`}
  </div>`;
}
