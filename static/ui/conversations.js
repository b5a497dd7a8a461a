import { Failure, IconButton } from "./controls.js";
import { ConversationOptions } from "./conversation-options.js";
import { formatWhen } from "./format.js";
import { useAction, useLoaded } from "./hooks.js";
import { Icon } from "./icons.js";
import { html, useLayoutEffect, useRef, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { State, TranscriptSummary } from "../protocol.js" */

/**
 * The project's conversations. They cannot be switched while a turn runs.
 * @param {{client: Client, state: State, onChat: () => void}} props
 */
export function Conversations({ client, state, onChat }) {
  const { run, error } = useAction();
  const [asked, setAsked] = useState(0);
  const [managed, setManaged] = useState(/** @type {TranscriptSummary | null} */ (null));
  const newButton = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => client.on("entry", (entry) => entry.kind === "user" && setAsked(entry.time)), [client]);
  const load = () => client.call("conversation.list");
  const list = useLoaded(load, [state.conversation, state.busy, asked, managed]);

  /** @param {Promise<unknown>} opening */
  const show = (opening) => run(() => opening.then(onChat));
  const rows = list.value?.map((conversation) => {
    const { id, title, updatedAt } = conversation;
    const current = id === state.conversation;
    return html`<li key=${id}>
      <button class="conversation row" title=${title} aria-current=${current} disabled=${state.busy && !current}
        onClick=${() => (current ? onChat() : show(client.call("conversation.open", { id })))}>
        <span class="grow truncate">${title || "Untitled"}</span><span class="hint">${formatWhen(updatedAt)}</span>
      </button>
      <${IconButton} icon="more" label="Rename, export or delete ${title || "Untitled"}" aria-haspopup="dialog"
        onClick=${() => setManaged(conversation)} />
    </li>`;
  });
  return html`<nav class="conversations stack tight" aria-label="Conversations">
    <button ref=${newButton} class="button" disabled=${state.busy} onClick=${() => show(client.call("conversation.new"))}>
      <${Icon} name="plus" />New conversation
    </button>
    <${Failure} error=${error ?? list.error} />
    <h2 class="hint">${rows?.length ? "Newest first" : "This project’s conversations are kept here."}</h2>
    <ul class="list">${rows}</ul>
  </nav>
  ${
    managed &&
    html`<${ConversationOptions} client=${client} conversation=${managed} busy=${state.busy}
      onClose=${() => setManaged(null)} onDeleted=${() => newButton.current?.focus()} />`
  }`;
}
