import { addressOf } from "./address.js";
import { showSpot } from "./chat/found.js";
import { Failure, IconButton } from "./controls.js";
import { ConversationOptions } from "./conversation-options.js";
import { useLatest } from "./files/follow.js";
import { formatCount, formatWhen } from "./format.js";
import { useAction, useCounter, useListener } from "./hooks.js";
import { Icon } from "./icons.js";
import { html, useLayoutEffect, useRef, useState } from "./preact.js";
import { originOf } from "./versions.js";

/** @import { Client } from "../alcove.js" */
/** @import { Match, State } from "../protocol.js" */
/** @import { EventOn } from "./preact.js" */
/** @typedef {Match & {versions: string[]}} Listed */

/**
 * The project's conversations, each once, however many versions it has. They cannot be switched while a turn runs.
 * @param {{client: Client, state: State, onChat: () => void}} props
 */
export function Conversations({ client, state, onChat }) {
  const { run, error } = useAction();
  const [changes, changed] = useCounter();
  const [query, setQuery] = useState("");
  const [managed, setManaged] = useState(/** @type {Listed | null} */ (null));
  const newButton = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => client.on("entry", ({ kind }) => kind === "user" && changed()), [client]);
  // Another tab may have added one.
  useListener(window, "focus", changed);
  const words = query.trim();
  const load = async () => ({ words, listed: await list(client, words) });
  const { value, error: loadError } = useLatest(load, [state.conversation, state.busy, changes, managed, words]);

  /** @param {Promise<unknown>} opening */
  const show = (opening) => run(() => opening.then(onChat));
  const rows = value?.listed.map((conversation) => {
    const { id, title, updatedAt, versions, seq, before, found, after } = conversation;
    /** @param {MouseEvent} event */
    function open(event) {
      // The browser opens it in another tab or window.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      show(showSpot(client, { conversation: id, seq, label: "Found by your search" }));
    }
    return html`<li key=${originOf(conversation)}>
      <a class="conversation" href=${addressOf(state.project?.id ?? "", id)} title=${title}
        aria-current=${versions.includes(state.conversation)} onClick=${open}>
        <span class="row">
          <span class="grow truncate">${title || "Untitled"}</span><span class="hint when">${formatWhen(updatedAt)}</span>
        </span>
        ${found && html`<span class="hint excerpt">${before}<mark>${found}</mark>${after}</span>`}
      </a>
      <${IconButton} icon="more" label="Rename, export or delete ${title || "Untitled"}" aria-haspopup="dialog"
        onClick=${() => setManaged(conversation)} />
    </li>`;
  });
  /** @param {KeyboardEvent} event */
  function clearOnEscape(event) {
    if (event.key === "Escape") setQuery("");
  }
  return html`<nav class="conversations stack tight" aria-label="Conversations" onKeyDown=${moveByArrows}>
    <button ref=${newButton} class="button" disabled=${state.busy} onClick=${() => show(client.call("conversation.new"))}>
      <${Icon} name="plus" />New conversation
    </button>
    <div>
      <input class="input" type="search" aria-label="Search conversations" placeholder="Search conversations" value=${query}
        onInput=${(/** @type {EventOn<HTMLInputElement>} */ event) => setQuery(event.currentTarget.value)} onKeyDown=${clearOnEscape} />
    </div>
    <${Failure} error=${error ?? loadError} />
    <h2 class="hint" aria-live="polite">${heading(words, value?.words === words ? value.listed.length : undefined)}</h2>
    <ul class="list">${rows}</ul>
  </nav>
  ${
    managed &&
    html`<${ConversationOptions} client=${client} conversation=${managed} versions=${managed.versions.length} busy=${state.busy}
      onClose=${() => setManaged(null)} onDeleted=${() => newButton.current?.focus()} />`
  }`;
}

/**
 * A conversation's line leads to the version that holds the words, or else to the open one, or else to the newest.
 * @param {Client} client
 * @param {string} query
 * @returns {Promise<Listed[]>}
 */
async function list(client, query) {
  const families = Map.groupBy((await client.call("conversation.list")) ?? [], originOf);
  const shown = query
    ? ((await client.call("conversation.search", { query })) ?? [])
    : [...families.values()].map((family) => family.find(({ id }) => id === client.state.conversation) ?? family[0]);
  return shown.map((one) => ({ ...one, versions: (families.get(originOf(one)) ?? [one]).map(({ id }) => id) }));
}

/**
 * @param {string} words
 * @param {number | undefined} count none while the list is not yet that of these words
 */
function heading(words, count) {
  if (!words) return count === 0 ? "This project’s conversations are kept here." : "Newest first";
  if (count === undefined) return "Searching…";
  return count ? `Found in ${formatCount(count, "conversation")}` : "Nothing found. Try fewer words.";
}

/** @param {KeyboardEvent & EventOn<HTMLElement>} event */
function moveByArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll("input, a")]);
  const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || at < 0 || event.isComposing) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
