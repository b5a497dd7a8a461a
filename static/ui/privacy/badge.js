// What is always in sight: where prompts go, and whether the vault is open.
import { IconButton } from "../controls.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";

/** @import { Destination, State } from "../../protocol.js" */

/** @param {Destination} destination */
export function describeDestination({ kind, host = "", refused }) {
  if (kind === "tab") return { icon: "tab", name: "This tab", meaning: "Prompts stay in this tab." };
  if (kind === "machine") {
    return { icon: "machine", name: "This machine", meaning: `Prompts go to ${host}, on this machine.` };
  }
  if (kind === "none") return { icon: "plug", name: "No server", meaning: "No server is chosen, so nothing is sent." };
  if (refused) return { icon: "shield", name: host, meaning: `${host} is refused, so nothing is sent.` };
  return { icon: "globe", name: host, meaning: `Prompts, and the files that the model reads, go to ${host}.` };
}

/** @param {{state: State, onSettings: (section: "privacy" | "vault") => void}} props */
export function PrivacyMarks({ state: { destination, vault }, onSettings }) {
  const { icon, name, meaning } = describeDestination(destination);
  return html`<button class="button small destination to-${destination.refused ? "refused" : destination.kind}"
      aria-haspopup="dialog" title="${meaning} See what was sent." onClick=${() => onSettings("privacy")}>
      <${Icon} name=${icon} />
      <span class="visually-hidden">${destination.refused ? "Refused: " : "Prompts go to: "}</span>
      <span class="truncate"><bdi>${name}</bdi></span>
    </button>
    ${
      vault.status === "open" &&
      html`<${IconButton} class="button quiet square vault-mark" icon="unlock" label="The vault is open"
        aria-haspopup="dialog" onClick=${() => onSettings("vault")} />`
    }`;
}
