import { Failure, IconButton } from "../controls.js";
import { formatWhen } from "../format.js";
import { useAction, useLoaded } from "../hooks.js";
import { html } from "../preact.js";

/** @import { Client } from "../../alcove.js" */

/** @param {{folders: Client["folders"]}} props */
export function RecentFolders({ folders }) {
  const { run, pending, error } = useAction();
  const recent = useLoaded(() => folders.recent(), [pending]);
  const rows = recent.value?.map(({ id, name, openedAt, access }) => {
    const lapsed = access === "lapsed";
    const verb = lapsed ? "Reconnect" : "Open";
    return html`<li key=${id} class="option item">
      <div class="grow">
        <strong class="truncate" title=${name}>${name}</strong>
        <span class="hint">${lapsed ? "Needs your permission again" : `Opened ${formatWhen(openedAt)}`}</span>
      </div>
      <button class="button small" aria-label="${verb} ${name}" onClick=${() => run(() => folders.reconnect(id))}>
        ${verb}
      </button>
      <${IconButton} icon="close" label="Forget ${name}" onClick=${() => run(() => folders.forget(id))} />
    </li>`;
  });
  return html`${
    !!rows?.length && html`<div class="stack tight"><h3>Recent folders</h3><ul class="list options">${rows}</ul></div>`
  }
    <${Failure} error=${error ?? recent.error} />`;
}
