// What the open vault holds. Locking removes this view, and every name and value with it.
import { Failure, Field, IconButton } from "../controls.js";
import { useAction, useCounter, useListener, useLoaded } from "../hooks.js";
import { html, useLayoutEffect, useState } from "../preact.js";
import { PrivateField, VaultForm } from "./form.js";
import { unassisted } from "./inputs.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Secret, State } from "../../protocol.js" */
/** @import { Fields } from "./form.js" */

const REVEAL_MS = 15_000;
const COPIED_MS = 2000;

/**
 * Adds a secret, asking first if that would replace one. Resolves to it as listed, or to nothing if the user declined.
 * @param {Client} client
 * @param {{name: string, value: string, host?: string}} secret
 */
export async function addSecret(client, secret) {
  /** @param {Secret[] | null} list */
  const among = (list) => list?.find(({ name }) => name.toLowerCase() === secret.name.trim().toLowerCase());
  const namesake = among(await client.call("vault.list"));
  if (namesake && !confirm(`Replace “${namesake.name}”? Its present value will be lost.`)) return undefined;
  return among(await client.call("vault.add", { ...secret, replace: Boolean(namesake) }));
}

/** @param {{client: Client, state: State, version: number, onDeleted: () => void}} props */
export function Secrets({ client, state, version, onDeleted }) {
  const [changes, reload] = useCounter();
  const load = async () => (await client.call("vault.list")) ?? [];
  const secrets = useLoaded(load, [version, changes]);

  /** @param {Fields} fields */
  async function add({ name, value, address }) {
    // A pasted value often ends in a line break that is no part of it.
    const added = await addSecret(client, { name, value: value.replace(/\n+$/, ""), host: address });
    reload();
    return Boolean(added);
  }
  /** @param {string} name */
  async function remove(name) {
    if (!confirm(`Delete “${name}”? This cannot be undone.`)) return;
    await client.call("vault.delete", { name });
    onDeleted();
    reload();
  }

  const rows = secrets.value?.map(
    (secret) => html`<${SecretRow} key="${secret.name} ${secret.updatedAt}" client=${client} secret=${secret}
      inUse=${secret.name === state.keyName} onDelete=${() => remove(secret.name)} />`,
  );
  return html`${!!rows?.length && html`<ul class="list options secrets" aria-label="Secrets">${rows}</ul>`}
    ${rows?.length === 0 && html`<p class="hint">It holds nothing yet.</p>`}
    <${Failure} error=${secrets.error} />
    <${VaultForm} action="Add secret" tone="" focused=${false} onSubmit=${add}>
      <h3>Add a secret</h3>
      <div class="field-pair">
        <${PrivateField} label="Name" name="name" />
        <${PrivateField} label="Server, if this is its key" name="address" inputmode="url" required=${false}
          placeholder="api.openai.com" />
      </div>
      <${Field} label="Value"><textarea class="input concealed" name="value" required ...${unassisted} /><//>
    <//>`;
}

/**
 * A text that empties itself after a while, and when the tab goes out of sight.
 * @param {number} milliseconds
 */
function useFleeting(milliseconds) {
  const [text, setText] = useState("");
  const clear = () => setText("");
  useListener(document, "visibilitychange", clear);
  useLayoutEffect(() => {
    if (!text) return;
    const timer = setTimeout(clear, milliseconds);
    return () => clearTimeout(timer);
  }, [text]);
  return /** @type {const} */ ([text, setText]);
}

/** @param {{client: Client, secret: Secret, inUse: boolean, onDelete: () => Promise<void>}} props */
function SecretRow({ client, secret: { name, host }, inUse, onDelete }) {
  const { run, error } = useAction();
  const [shown, setShown] = useFleeting(REVEAL_MS);
  const [report, setReport] = useFleeting(COPIED_MS);
  const reveal = async () => (await client.call("vault.reveal", { name })).value;
  async function copy() {
    await navigator.clipboard.writeText(await reveal());
    setReport("Copied");
  }
  return html`<li class="option item stack tight">
    <div class="row">
      <div class="grow">
        <div class="row wrap"><strong translate=${false}>${name}</strong>${inUse && html`<span class="badge">In use</span>`}</div>
        ${host && html`<span class="hint">Key for ${host}</span>`}
      </div>
      <span class="hint" role="status">${report}</span>
      <${IconButton} icon="eye" label="${shown ? "Hide" : "Reveal"} ${name}"
        onClick=${() => run(async () => setShown(shown ? "" : await reveal()))} />
      <${IconButton} icon="copy" label="Copy ${name}" onClick=${() => run(copy)} />
      <${IconButton} icon="trash" label="Delete ${name}" onClick=${() => run(onDelete)} />
    </div>
    ${shown && html`<pre class="output" translate=${false} tabindex="0">${shown}</pre>`}
    <${Failure} error=${error} />
  </li>`;
}
