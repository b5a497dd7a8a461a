// The connectors section of Settings: remote MCP servers, for every project.
import { Failure, Field } from "../controls.js";
import { useLoaded } from "../hooks.js";
import { html, useState } from "../preact.js";
import { PrivateField, VaultForm } from "../privacy/form.js";
import { ConnectorCard } from "./card.js";
import { useConnectors } from "./list.js";
import { redirect } from "./sign-in.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Fields } from "../privacy/form.js" */
/** @import { Change } from "./list.js" */

/** @param {{client: Client, state: State}} props */
export function ConnectorsSection({ client, state }) {
  const { value, error, change } = useConnectors(client, state);
  const [adding, setAdding] = useState(false);
  const cards = (value?.servers ?? []).map(
    (one) =>
      html`<${ConnectorCard} key=${one.name} client=${client} state=${state} connector=${one} change=${change} />`,
  );
  const close = () => setAdding(false);
  return html`<div class="stack tight">
      <h3>Connectors</h3>
      <p class="hint">A connector gives the model the tools of a remote MCP server, in every project. You see each call before it is sent, unless you have allowed that tool.</p>
    </div>
    <${Failure} error=${error} />
    ${cards.length > 0 && html`<ul class="list options connectors">${cards}</ul>`}
    ${
      value &&
      (adding || cards.length === 0
        ? html`<${AddForm} client=${client} state=${state} change=${change} onAdded=${close} onCancel=${cards.length > 0 && close} />`
        : html`<div><button class="button" onClick=${() => setAdding(true)}>Add a connector</button></div>`)
    }`;
}

/** @param {{client: Client, state: State, change: Change, onAdded: () => void, onCancel?: () => void}} props */
function AddForm({ client, state, change, onAdded, onCancel }) {
  const { status } = state.vault;
  const { value: secrets } = useLoaded(async () => (status === "open" ? client.call("vault.list") : null), [status]);
  /** @param {Fields} fields */
  const add = ({ url, name, token, secret, header, clientId }) =>
    change(() => client.call("connectors.add", { url, name, token, secret, header, clientId })).then(onAdded);
  const kept = status === "open" ? "It is kept in the vault." : "Open the vault to keep a token past a reload.";
  return html`<${VaultForm} action="Connect" focused=${Boolean(onCancel)} onSubmit=${add} onCancel=${onCancel}>
    <${PrivateField} label="Server address" name="url" inputmode="url" placeholder="https://example.org/mcp" />
    <${PrivateField} label="Token (optional)" name="token" type="password" required=${false}
      hint="Leave it empty if the server is open or has you sign in. ${kept}" />
    ${
      !!secrets?.length &&
      html`<${Field} label="Or a secret of the vault">
        <select class="input" name="secret">
          <option value="">None</option>
          ${secrets.map(({ name }) => html`<option value=${name}>${name}</option>`)}
        </select>
      <//>`
    }
    <details class="connector-fold">
      <summary>More options</summary>
      <div class="stack">
        <${PrivateField} label="Name" name="name" required=${false} placeholder="From the address" hint="The names of its tools start with it." />
        <${PrivateField} label="Header of the token" name="header" required=${false} placeholder="Authorization: Bearer" hint="Some servers want another, such as X-API-Key." />
        <${PrivateField} label="OAuth client ID" name="clientId" required=${false}
          hint="Only if the server has you register an app yourself. Its redirect address is ${redirect}" />
      </div>
    </details>
  <//>`;
}
