// The two ways to an open vault.
import { Note } from "../controls.js";
import { html } from "../preact.js";
import { NewPassword, newPassword, Password, VaultForm } from "./form.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Fields } from "./form.js" */

/** @param {{client: Client, state: State}} props */
export function VaultEntrance({ client, state }) {
  if (state.vault.status === "locked") {
    return html`<${VaultForm} key="unlock" action="Unlock"
      onSubmit=${(/** @type {Fields} */ { password }) => client.call("vault.unlock", { password })}>
      <${Password} label="Vault password" />
    <//>`;
  }
  return html`<${VaultForm} key="create" action="Create the vault"
    onSubmit=${(/** @type {Fields} */ fields) => client.call("vault.create", { password: newPassword(fields) })}>
    <${Note} tone="warning">
      <p><strong>There is no recovery.</strong> If you forget the password, nobody can open the vault and its secrets are lost.</p>
    <//>
    <${NewPassword} />
  <//>`;
}
