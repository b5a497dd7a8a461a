import { Failure } from "./controls.js";
import { useAction, useLoaded } from "./hooks.js";
import { html } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { State } from "../protocol.js" */

/**
 * What is always allowed in the open project.
 * @param {{client: Client, state: State}} props
 */
export function Grants({ client, state }) {
  const { run, pending, error } = useAction();
  const load = () => client.call("permissions.list");
  const grants = useLoaded(load, [pending, state.approval?.id]);
  const rows = grants.value?.map(
    ({ scope, target, label }) => html`<li key=${label} class="option item">
      <span class="grow">${label[0].toUpperCase()}${label.slice(1)}</span>
      <button class="button small" aria-label="Revoke: ${label}"
        onClick=${() => run(() => client.call("permissions.revoke", { scope, target }))}>Revoke</button>
    </li>`,
  );
  return html`<div class="stack tight">
    <h3>Always allowed in ${state.project?.name}</h3>
    ${rows?.length ? html`<ul class="list options">${rows}</ul>` : html`<p class="hint">Nothing. Alcove asks when it needs something.</p>`}
    <${Failure} error=${error ?? grants.error} />
  </div>`;
}
