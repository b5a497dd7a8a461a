import { Failure } from "./controls.js";
import { formatWhen } from "./format.js";
import { useAction, useLoaded } from "./hooks.js";
import { Icon } from "./icons.js";
import { html, useLayoutEffect, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { ConversationSummary, State } from "../protocol.js" */

/**
 * The project's conversations. They cannot be switched while a turn runs.
 * @param {{client: Client, state: State, onOpen: () => void}} props
 */
export function Conversations({ client, state, onOpen }) {
  const { run, error } = useAction();
  const [asked, setAsked] = useState(0);
  useLayoutEffect(() => client.on("entry", (entry) => entry.kind === "user" && setAsked(entry.time)), [client]);
  /** @type {() => Promise<ConversationSummary[]>} */
  const load = () => client.call("conversation.list");
  const list = useLoaded(load, [state.conversation, state.busy, asked]);

  /** @param {Promise<unknown>} opening */
  const show = (opening) => run(() => opening.then(onOpen));
  const rows = list.value?.map(({ id, title, updatedAt }) => {
    const current = id === state.conversation;
    return html`<li key=${id}>
      <button class="conversation row" title=${title} aria-current=${current} disabled=${state.busy && !current}
        onClick=${() => (current ? onOpen() : show(client.call("conversation.open", { id })))}>
        <span class="grow truncate">${title || "Untitled"}</span><span class="hint">${formatWhen(updatedAt)}</span>
      </button>
    </li>`;
  });
  return html`<nav class="conversations stack tight" aria-label="Conversations">
    <button class="button" disabled=${state.busy} onClick=${() => show(client.call("conversation.new"))}>
      <${Icon} name="plus" />New conversation
    </button>
    <${Failure} error=${error ?? list.error} />
    <h2 class="hint">${rows?.length ? "Conversations" : "Conversations in this folder are kept here."}</h2>
    <ul class="list">${rows}</ul>
  </nav>`;
}
