import { Failure, Note } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

/**
 * Offers to reconnect when the browser has taken the open folder's grant back. No event tells of that,
 * so it looks whenever a turn starts or ends.
 * @param {{client: Client, state: State}} props
 */
export function LapsedFolder({ client, state }) {
  const { run, pending, error } = useAction();
  const { value: folders } = useLoaded(() => client.folders.recent(), [state.busy, pending]);
  const lapsed = folders?.find(({ id, access }) => id === state.project?.id && access === "lapsed");
  if (!lapsed) return null;
  return html`<${Note} tone="warning" role="alert">
      <div class="row wrap">
        <p class="grow">The browser no longer lets Alcove use ${lapsed.name}. Your files are as they were.</p>
        <button class="button primary small" disabled=${state.busy}
          onClick=${() => run(() => client.folders.reconnect(lapsed.id))}>Reconnect</button>
      </div>
    <//>
    <${Failure} error=${error} />`;
}
