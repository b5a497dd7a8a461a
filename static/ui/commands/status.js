// The bridge's state in words, in the status line and under a command that is being typed.
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import "./style.js";

/** @import { BridgeState } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

/** @type {Record<string, {name: string, advice: string}>} */
export const statuses = {
  connected: { name: "Connected", advice: "" },
  waiting: { name: "Paired", advice: "Open the bridge’s folder, or the workspace, and commands can run there." },
  mismatch: {
    name: "Another folder",
    advice: "The bridge runs in another folder than this one. Open that folder, or start the bridge in this one.",
  },
  reconnecting: {
    name: "Reconnecting",
    advice: "The bridge does not answer, and Alcove keeps trying. If you start it again, paste its new code.",
  },
  refused: { name: "Disconnected", advice: "Paste the code that the bridge printed last to use it here again." },
};

/** @param {{bridge: BridgeState, onOpen: () => void}} props */
export function BridgeStatus({ bridge: { status, sandbox }, onOpen }) {
  const connected = status === "connected";
  const well = connected && sandbox?.on;
  const label = `Commands: ${connected ? (well ? "sandboxed" : "no sandbox") : statuses[status].name.toLowerCase()}`;
  return html`<button class="status-item bridge-status ${well ? "" : "status-operation"}" aria-label=${label} title=${label}
    aria-haspopup="dialog" onClick=${onOpen}>
    <${Icon} name="tool" /><span class="when-wide">${label}</span>
    ${!well && html`<span class="when-narrow"><${Icon} name="alert" /></span>`}
  </button>`;
}

/** @param {{bridge?: BridgeState, network: boolean, onNetwork: (allowed: boolean) => void, onSetUp: () => void}} props */
export function CommandHint({ bridge, network, onNetwork, onSetUp }) {
  /** @param {EventOn<HTMLInputElement>} event */
  const toggled = (event) => onNetwork(event.currentTarget.checked);
  const connected = bridge?.status === "connected";
  const confined = connected && bridge.sandbox?.on;
  const effect = connected
    ? `Enter runs this command${confined ? "" : " with no sandbox"}. Undo does not cover it.`
    : "Commands need a connected bridge.";
  return html`<div class="command-hint row wrap hint">
    <p class="grow" role="status">${effect} To send it as a message, start with a space.</p>
    ${confined && html`<label class="row"><input type="checkbox" checked=${network} onChange=${toggled} />Allow network</label>`}
    ${!connected && html`<button type="button" class="button small" onClick=${onSetUp}>Set up commands</button>`}
  </div>`;
}
