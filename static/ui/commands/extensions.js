// The extensions section of Settings: what a project brings along, to be read before it is trusted.
import { Advice, Failure, Note } from "../controls.js";
import { reveal } from "../diff.js";
import { useAction } from "../hooks.js";
import { html, useState } from "../preact.js";
import { ExactText } from "./exact.js";
import { useExtensions } from "./offer.js";

/** @import { Client } from "../../alcove.js" */
/** @import { File as Extension, State } from "../../protocol.js" */

/** @type {Record<string, {name: string, meaning: string, bridged: boolean}>} */
const kinds = {
  hooks: { name: "Hooks", meaning: "They run as the agent works.", bridged: true },
  mcp: { name: "MCP servers", meaning: "These programs are started on your machine.", bridged: true },
  wasi: { name: "WASI tool", meaning: "It runs in this tab, and sees only the files it is given.", bridged: false },
};

const WHERE =
  "This project has none. Alcove looks for hooks in `.alcove/hooks.json`, MCP servers in `.mcp.json` and WASI tools in `.alcove/tools`.";

/** @param {{client: Client, state: State}} props */
export function ExtensionsSection({ client, state }) {
  const { run, pending, error } = useAction();
  const { value: extensions, error: unlisted } = useExtensions(client, pending);
  /** @param {Extension} extension */
  const toggle = ({ path, hash, trusted }) =>
    run(() =>
      trusted
        ? client.call("permissions.revoke", { scope: "trust", target: `${path} ${hash}` })
        : client.call("extensions.trust", { path, hash }),
    );
  const connected = state.bridge?.status === "connected";
  const cards = (extensions ?? []).map(
    (one) => html`<${Card} key=${one.path} extension=${one} connected=${connected} onToggle=${() => toggle(one)} />`,
  );
  return html`<div class="stack tight">
      <h3>Extensions in ${state.project?.name}</h3>
      <p class="hint">A project’s hooks and tools do nothing until you trust their exact content. Any change to it ends the trust.</p>
    </div>
    <${Failure} error=${error ?? unlisted} />
    ${cards.length > 0 && html`<ul class="list options extensions">${cards}</ul>`}
    ${extensions !== undefined && cards.length === 0 && html`<${Note} tone="info"><p><${Advice} text=${WHERE} /></p><//>`}`;
}

/** @param {{extension: Extension, connected: boolean, onToggle: () => void}} props */
function Card({ extension: { kind, path, hash, trusted, summary, text, problem }, connected, onToggle }) {
  const [firstHash] = useState(hash);
  const { name, meaning, bridged } = kinds[kind];
  const verb = trusted ? "Revoke" : "Trust";
  return html`<li class="option stack tight">
    <div class="row">
      <p class="grow"><strong>${name}</strong> <code>${reveal(path)}</code></p>
      <span class="badge ${trusted ? "" : "untrusted"}">${trusted ? "Trusted" : "Not trusted"}</span>
    </div>
    ${summary && html`<p class="note-text">${summary.split("\n").map(reveal).join("\n")}</p>`}
    ${text && html`<${ExactText} label="Content of ${path}" text=${text} />`}
    ${hash && html`<p class="hint">SHA-256 <code>${hash}</code></p>`}
    ${problem && html`<${Note} tone="error"><p><${Advice} text=${problem} /></p><//>`}
    ${hash !== firstHash && !trusted && html`<${Note} tone="warning" role="alert"><p>It has just changed. Read it again.</p><//>`}
    ${
      (trusted || (hash && !problem)) &&
      html`<div class="row">
        <p class="hint grow">${meaning}${bridged && !connected && " That takes the bridge: see Commands."}</p>
        <button class="button small" aria-label="${verb} ${path}"
          onClick=${(/** @type {MouseEvent} */ event) => event.detail < 2 && onToggle()}>${verb}</button>
      </div>`
    }
  </li>`;
}
