// The privacy section of Settings: where prompts go, the switch, and the ledger.
import { Failure } from "../controls.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { describeDestination } from "./badge.js";
import { Ledger } from "./ledger.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

/** @param {{client: Client, state: State}} props */
export function PrivacySection({ client, state }) {
  const { run, error } = useAction();
  const { icon, meaning } = describeDestination(state.destination);
  const localOnly = Boolean(state.settings.localOnly);
  return html`<div class="stack tight">
      <h3>Where prompts go</h3>
      <p class="row destination-line"><${Icon} name=${icon} /><span>${meaning}</span></p>
      <div class="options"><label class="option">
        <input type="checkbox" role="switch" name="localOnly" checked=${localOnly}
          onChange=${() => run(() => client.configure({ localOnly: !localOnly }))} />
        <span>
          <strong>This machine only</strong>
          <span class="hint">Refuse every other host, for prompts, connectors, the web and model downloads alike. It cannot hold back a command that runs outside the sandbox.</span>
        </span>
      </label></div>
      <${Failure} error=${error} />
    </div>
    <${Ledger} client=${client} />`;
}
