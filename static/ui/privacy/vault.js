// The vault's section of Settings.
import { Failure } from "../controls.js";
import { useAction, useCounter } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { VaultEntrance } from "./entrance.js";
import { Secrets } from "./secrets.js";
import { Upkeep } from "./upkeep.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

/** @type {Record<string, {icon: string, title: string, about: string}>} */
const standings = {
  none: {
    icon: "key",
    title: "Keep keys and passwords in a vault",
    about:
      "It is stored in this browser, encrypted. The model can learn the secrets’ names, and their values are masked in what it is sent.",
  },
  locked: {
    icon: "lock",
    title: "The vault is locked",
    about: "After a reload, unlock it once. Until then its values cannot be masked, so nothing is sent to a model.",
  },
  open: {
    icon: "unlock",
    title: "The vault is open",
    about:
      "It locks after five idle minutes. A server’s key keeps working in this tab until you lock it by hand or reload.",
  },
};

/** @param {{client: Client, state: State}} props */
export function VaultSection({ client, state }) {
  const { status } = state.vault;
  const { icon, title, about } = standings[status];
  const { run, error } = useAction();
  const [imports, imported] = useCounter();
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  const keepFocus = () => heading.current?.focus();
  // The form that had the focus is gone.
  useLayoutEffect(() => void (document.activeElement === document.body && keepFocus()), [status]);

  return html`<div class="stack tight">
      <div class="row">
        <${Icon} name=${icon} /><h3 ref=${heading} class="grow" tabindex="-1">${title}</h3>
        ${
          (status === "open" || state.keyName) &&
          html`<button class="button small" onClick=${() => run(() => client.call("vault.lock"))}>
            <${Icon} name="lock" />${status === "open" ? "Lock now" : "Take the key back"}
          </button>`
        }
      </div>
      <p class="hint">${about}</p>
      ${status === "locked" && state.keyName && html`<p class="hint">The server’s key is still in use in this tab.</p>`}
      <${Failure} error=${error} />
    </div>
    ${
      status === "open"
        ? html`<${Secrets} client=${client} state=${state} version=${imports} onDeleted=${keepFocus} />`
        : html`<${VaultEntrance} client=${client} state=${state} />`
    }
    <${Upkeep} client=${client} status=${status} onImported=${imported} />`;
}
