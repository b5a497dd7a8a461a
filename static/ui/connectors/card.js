// One connector: what it needs, and its tools.
import { Failure, Note } from "../controls.js";
import { reveal } from "../diff.js";
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";
import { PrivateField, VaultForm } from "../privacy/form.js";
import { useChange } from "./list.js";
import { beginSignIn } from "./sign-in.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Connector, State } from "../../protocol.js" */
/** @import { Fields } from "../privacy/form.js" */
/** @import { Change } from "./list.js" */

/** @type {Record<string, string>} */
const wants = {
  "sign-in": "Not signed in",
  token: "Needs a token",
  secret: "Needs a token",
  unlock: "Waits for the vault",
};

/** @param {{client: Client, state: State, connector: Connector, change: Change}} props */
export function ConnectorCard({ client, state, connector, change }) {
  const { name, host, needs = "", unsaved, problems } = connector;
  const { run, pending, error } = useChange(change);
  /** @param {Fields} fields */
  const giveToken = ({ token }) => change(() => client.call("connectors.add", { name, token }));
  const keepIt = state.vault.status === "none" ? "Create a vault" : "Unlock the vault";
  return html`<li class="option stack tight">
    <div class="row">
      <p class="grow"><strong>${name}</strong> <code>${reveal(host)}</code></p>
      <span class="badge ${needs && "needs"}">${wants[needs] ?? "Ready"}</span>
    </div>
    ${needs === "unlock" && html`<p class="hint">Unlock it under Vault, which has this connector’s key.</p>`}
    ${unsaved && !needs && html`<p class="hint">Its key lasts until you reload. ${keepIt} to keep it.</p>`}
    ${needs === "sign-in" && html`<${SignIn} client=${client} name=${name} change=${change} />`}
    ${
      (needs === "token" || needs === "secret") &&
      html`<${VaultForm} action="Use this token" focused=${false} onSubmit=${giveToken}>
        <${PrivateField} label="Token for ${name}" name="token" type="password" />
      <//>`
    }
    <${Tools} connector=${connector}
      onChoose=${(/** @type {string[]} */ tools, /** @type {boolean} */ on) => run(() => client.call("connectors.choose", { name, tools, on }))} />
    ${problems?.map((problem) => html`<${Note} tone="warning"><p>${problem}</p><//>`)}
    <${Failure} error=${error} />
    <div class="row wrap">
      ${
        !needs &&
        html`<button class="button small" aria-label="Refresh the tools of ${name}" onClick=${() => run(() => client.call("connectors.refresh", { name }))}>
          ${pending && html`<${Icon} name="spinner" />`}Refresh the tools
        </button>`
      }
      <button class="button small" aria-label="Remove ${name}" onClick=${() => run(() => client.call("connectors.remove", { name }))}>Remove</button>
    </div>
  </li>`;
}

/**
 * The second step is a link, which names the host and which no blocker of pop-ups stops.
 * @param {{client: Client, name: string, change: Change}} props
 */
function SignIn({ client, name, change }) {
  const { run, pending, error } = useChange(change);
  const [address, setAddress] = useState("");
  async function signIn() {
    const begun = await beginSignIn(client, name);
    setAddress(begun.address);
    await begun.ended.finally(() => setAddress(""));
  }
  const control = address
    ? html`<a class="button primary" href=${address} target="_blank" rel="noreferrer">Continue at ${new URL(address).host}</a>
        <span class="hint">It opens in a new tab. Come back here afterwards.</span>`
    : html`<button class="button primary" aria-label="Sign in to ${name}" onClick=${() => pending || run(signIn)}>
        ${pending && html`<${Icon} name="spinner" />`}Sign in
      </button>`;
  return html`<div class="row wrap">${control}</div><${Failure} error=${error} />`;
}

/** @param {{connector: Connector, onChoose: (tools: string[], on: boolean) => void}} props */
function Tools({ connector: { tools, needs }, onChoose }) {
  if (!tools?.length) return !needs && html`<p class="hint">It has no tools.</p>`;
  const on = tools.filter((tool) => tool.on).length;
  const names = tools.map(({ name }) => name);
  const rows = tools.map(
    (tool) => html`<label class="option" key=${tool.name}>
      <input type="checkbox" checked=${tool.on} onChange=${() => onChoose([tool.name], !tool.on)} />
      <span><code>${tool.name}</code><span class="hint">${reveal(tool.description)}</span></span>
    </label>`,
  );
  return html`<details class="connector-fold">
    <summary>${on} of ${formatCount(tools.length, "tool")} on</summary>
    <div class="stack tight">
      <div class="row">
        <p class="hint grow">Each tool that is on lengthens the prompt.</p>
        <button class="button small" onClick=${() => onChoose(names, on === 0)}>${on === 0 ? "All on" : "All off"}</button>
      </div>
      <div class="options">${rows}</div>
    </div>
  </details>`;
}
