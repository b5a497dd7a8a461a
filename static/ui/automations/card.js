// One automation: what it does, how it stands, and the ways to edit, pause or delete it.
import { Advice, Failure, IconButton, Note } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { History } from "./history.js";
import { formatMoment } from "./moment.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ListedAutomation, State } from "../../protocol.js" */
/** @typedef {{client: Client, state: State, automation: ListedAutomation, onEdit: () => void}} Props */

/** @param {Props & {onChat: () => void, onDeleted: () => void}} props */
export function AutomationCard({ client, state, automation, onChat, onEdit, onDeleted }) {
  const { id, kind, label, history } = automation;
  const { run, error } = useAction();
  const paused = automation.state === "paused";

  async function remove() {
    if (!confirm(`Delete “${label}” and its history? Your files stay as they are.`)) return;
    await client.call("automations.delete", { id });
    onDeleted();
  }
  /** @param {string} conversation */
  async function show(conversation) {
    if (conversation !== state.conversation) await client.call("conversation.open", { id: conversation });
    onChat();
  }
  const toggle = paused ? "Resume" : "Pause";
  return html`<li class="automation ${automation.state}">
    <p class="automation-label" title=${label}>
      <${Icon} name=${kind === "watch" ? "eye" : "clock"} /><span class="grow">${label}</span>
    </p>
    <div class="row">
      <span class="automation-state grow hint">${standingOf(automation)}</span>
      ${
        automation.state !== "done" &&
        html`<${IconButton} icon="pencil" label="Edit: ${label}" title="Edit…" aria-haspopup="dialog" onClick=${onEdit} />
        <${IconButton} icon=${paused ? "play" : "pause"} label="${toggle}: ${label}" title=${toggle}
          onClick=${() => run(() => client.call("automations.pause", { id, paused: !paused }))} />`
      }
      <${IconButton} icon="trash" label="Delete: ${label}" title="Delete…" onClick=${() => run(remove)} />
    </div>
    ${automation.state === "blocked" && html`<${Blocked} client=${client} state=${state} automation=${automation} onEdit=${onEdit} />`}
    <${Failure} error=${error} />
    ${!!history?.length && html`<${History} client=${client} runs=${history} onConversation=${(/** @type {string} */ id) => run(() => show(id))} />`}
  </li>`;
}

/** @param {ListedAutomation} automation */
function standingOf({ kind, state, next }) {
  if (state !== "active") return { paused: "Paused", blocked: "Blocked", done: "Done" }[state];
  if (kind === "watch") return "Watching";
  return next ? `Next: ${formatMoment(next)}` : "Running";
}

/** @param {Props} props */
function Blocked({ client, state, automation: { why, kind }, onEdit }) {
  const { run, pending, error } = useAction();
  const { value: reconnect } = useLoaded(() => reconnection(client, state), [why, state.mounts, pending]);
  async function retry() {
    await reconnect?.();
    await client.call("automations.check");
  }
  return html`<${Note} tone="warning" role="status">
      <p><${Advice} text=${why} /></p>
      <p class="row wrap">
        <button class="button small" onClick=${() => run(retry)}>${reconnect ? "Reconnect" : "Try again"}</button>
        ${kind === "watch" && !reconnect && html`<button class="button small" aria-haspopup="dialog" onClick=${onEdit}>Edit the watch</button>`}
      </p>
    <//>
    <${Failure} error=${error} />`;
}

/**
 * The call that asks the browser again for a folder whose grant has lapsed, if there is such a folder.
 * @param {Client} client
 * @param {State} state
 */
async function reconnection({ folders }, { project, mounts }) {
  const root = (await folders.recent()).find(({ id, access }) => id === project?.id && access === "lapsed");
  if (root) return () => folders.reconnect(root.id);
  const mount = mounts?.find(({ lapsed }) => lapsed);
  return mount && (() => folders.reconnectMount(mount.path));
}
