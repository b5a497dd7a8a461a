// The server form's way into the vault, which leaves what was typed there in place.
import { Dialog } from "../controls.js";
import { hostOf } from "../model/presets.js";
import { html, useLayoutEffect } from "../preact.js";
import { VaultEntrance } from "./entrance.js";
import { PrivateField, VaultForm } from "./form.js";
import { addSecret } from "./secrets.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Secret, State } from "../../protocol.js" */
/** @import { Fields } from "./form.js" */

/**
 * Opens the vault, and then saves `value`, if there is one, as the key for `address`.
 * @param {{client: Client, state: State, address: string, value: string, onSaved: (secret: Secret) => void, onClose: () => void}} props
 */
export function KeyDialog({ client, state, address, value, onSaved, onClose }) {
  const open = state.vault.status === "open";
  useLayoutEffect(() => void (open && !value && onClose()), [open, value]);
  /** @param {Fields} fields */
  async function save({ name }) {
    const added = await addSecret(client, { name, value, host: address });
    if (added) onSaved(added);
    return Boolean(added);
  }
  return html`<${Dialog} title=${value ? "Save the key in the vault" : "Unlock the vault"} onClose=${onClose}>
    <div class="dialog-body stack">
      ${state.vault.status === "none" && html`<p>First choose a password for the vault, which keeps keys encrypted in this browser.</p>`}
      ${!open && html`<${VaultEntrance} client=${client} state=${state} />`}
      ${
        open &&
        value &&
        html`<${VaultForm} action="Save the key" onSubmit=${save}>
          <${PrivateField} label="Name" name="name" defaultValue="${hostOf(address)} key"
            hint="The model can learn this name. The key is sent only to ${hostOf(address)}." />
        <//>`
      }
    </div>
  <//>`;
}
