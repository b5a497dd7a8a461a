// The server form's key: one that is typed, or one from the vault.
import { Field } from "../controls.js";
import { useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { unassisted } from "../privacy/inputs.js";
import { hostOf, withSchemeOf } from "./presets.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Secret, State } from "../../protocol.js" */

/** @type {(one: string, other: string) => boolean} */
const sameOrigin = (one, other) => URL.parse(one)?.origin === new URL(other).origin;

/**
 * @param {object} props
 * @param {Client} props.client
 * @param {State} props.state
 * @param {string} props.address The server's.
 * @param {string} props.typed
 * @param {string} [props.secret] The name of the vault's secret that stands in for a typed key.
 * @param {boolean} props.kept Whether the key that is already set applies.
 * @param {boolean} props.required
 * @param {unknown} props.onInput
 * @param {(secret: Secret) => void} props.onPick
 * @param {() => void} props.onVault
 */
export function KeyField({ client, state, address, typed, secret, kept, required, onInput, onPick, onVault }) {
  const { status } = state.vault;
  const load = async () => (status === "open" ? client.call("vault.list") : null);
  const held = useLoaded(load, [status, secret]).value ?? [];
  const offered = held.filter(
    ({ name, host }) => host && name !== secret && sameOrigin(withSchemeOf(address, host), host),
  );

  const absent = required ? "Required" : "Only if the server asks for one";
  const placeholder = secret ? "A key from the vault is set" : kept ? "A key is set" : absent;
  const hint = secret
    ? "After a reload, unlock the vault to use it again."
    : "Kept in memory only, unless you save it in the vault.";
  /** @type {(icon: string, label: string, onClick: () => void) => unknown} */
  const button = (icon, label, onClick) => html`<button type="button" class="button small" onClick=${onClick}>
    <${Icon} name=${icon} /><span class="truncate">${label}</span>
  </button>`;
  const locked = status === "locked" && !typed && !kept;
  return html`<div class="stack tight">
    <${Field} label="API key" hint=${locked ? "No key is set. A saved one is used once you unlock the vault." : hint}>
      <input class="input" name="apiKey" type="password" ...${unassisted} placeholder=${placeholder} value=${typed}
        onInput=${onInput} />
    <//>
    <div class="row wrap key-offers">
      ${Boolean(typed.trim() && hostOf(address)) && button("lock", "Save in the vault…", onVault)}
      ${locked && button("unlock", "Unlock the vault…", onVault)}
      ${offered.map((offer) => button("key", `Use “${offer.name}”`, () => onPick(offer)))}
    </div>
  </div>`;
}
