// The commands section of Settings.
import { Advice, Failure, Note } from "../controls.js";
import { useAction } from "../hooks.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { Pairing } from "./pairing.js";
import { statuses } from "./status.js";

/** @import { Client } from "../../alcove.js" */
/** @import { BridgeState, State } from "../../protocol.js" */

/** @param {{client: Client, state: State}} props */
export function CommandsSection({ client, state: { bridge, project, settings } }) {
  const usable = bridge?.status === "connected" || bridge?.status === "waiting";
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  // The control that had the focus goes when the state changes.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, [usable, !bridge]);
  return html`<div class="stack tight">
      <h3 ref=${heading} tabindex="-1">Run tests and other commands</h3>
      <p class="hint">
        A page cannot start programs. The bridge is a small program that does so for this tab, for as long as you keep it running. It listens on this machine only.
      </p>
    </div>
    ${bridge && html`<${Connection} client=${client} bridge=${bridge} localOnly=${settings.localOnly} />`}
    ${!usable && html`<${Pairing} client=${client} virtual=${project?.virtual} />`}
    <div class="stack tight">
      <h3>What a command can do</h3>
      <ul class="hint command-facts">
        <li>Alcove shows each command and asks, unless you have allowed that command always or chosen “Allow everything”.</li>
        <li><${Advice} text=${"Undo, and the guards on `.git` and secret files, do not cover what a command does."} /></li>
        <li><${Advice} text=${"An agent that can edit `package.json` decides what `npm test` does."} /></li>
        ${project?.virtual && html`<li>Commands run on a copy of the workspace. What they write stays there until you ask for it to be copied back.</li>`}
        <li><${Advice} text=${"To run one yourself, start a message with `!`."} /></li>
      </ul>
    </div>`;
}

/** @param {{client: Client, bridge: BridgeState, localOnly?: boolean}} props */
function Connection({ client, bridge: { status, address, why, directory, sandbox }, localOnly }) {
  const { run, error } = useAction();
  const { name, advice } = statuses[status];
  const connected = status === "connected";
  return html`<div class="stack tight">
    <${Note} tone=${connected ? "success" : status === "waiting" ? "info" : "warning"}><div class="row wrap">
      <div class="grow connection" role="status">
        <p><strong>${name}</strong> · ${address}</p>
        ${directory && html`<p>The bridge’s folder is <code>${directory}</code></p>`}
        ${advice && html`<p>${advice}</p>`}
        ${why && html`<p class="hint"><${Advice} text=${why} /></p>`}
      </div>
      <button class="button small" onClick=${() => run(client.bridge.unpair)}>Disconnect</button>
    </div><//>
    <${Failure} error=${error} />
    ${connected && html`<${Sandbox} ...${sandbox} localOnly=${localOnly} />`}
  </div>`;
}

/** @param {NonNullable<BridgeState["sandbox"]> & {localOnly?: boolean}} props */
function Sandbox({ on, kind, why, localOnly }) {
  if (on) {
    return html`<${Note} tone="info">
      <p><strong>The sandbox is on</strong>${kind && ` (${kind})`}</p>
      <p>Commands write only to the project and to temporary and cache folders. Your SSH keys and other well-known credentials are hidden, and the network needs your approval.</p>
    <//>`;
  }
  return html`<${Note} tone="warning">
    <p><strong>The sandbox is off</strong></p>
    <p>A command can read, change and send anything that you can, anywhere on this machine.</p>
    ${localOnly && html`<p><strong>“This machine only” cannot keep a command, a hook or an MCP server off the network.</strong></p>`}
    ${why && html`<p><${Advice} text=${why} /></p>`}
  <//>`;
}
