// A model server: test the connection, which lists its models, then choose one.
import { Advice, Failure, Field, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useId, useLayoutEffect, useState } from "../preact.js";
import { presetAt, presetOf, presets } from "./presets.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */
/** @import { Preset } from "./presets.js" */

/** @param {(value: string) => void} set */
const onValue = (set) => (/** @type {EventOn<HTMLInputElement>} */ event) => set(event.currentTarget.value);

/** @param {{client: Client, state: State}} props */
export function ServerForm({ client, state: { settings, hasKey } }) {
  const inUse = settings.provider !== "tab";
  const savedModel = (inUse && settings.model) || "";
  const savedPreset = presetOf(settings);
  const [preset, setPreset] = useState(savedPreset);
  const [address, setAddress] = useState(settings.baseUrl ?? "");
  const [key, setKey] = useState("");
  const [model, setModel] = useState(savedModel);
  const [listing, setListing] = useState(/** @type {{baseUrl: string, names: string[]} | null} */ (null));
  const { run, pending, error, dismiss } = useAction();
  useLayoutEffect(() => setPreset(savedPreset), [savedPreset]);
  useLayoutEffect(() => setModel(savedModel), [savedModel]);
  useLayoutEffect(() => setAddress(settings.baseUrl ?? ""), [settings.baseUrl]);

  const baseUrl = address.trim();
  const sameServer = baseUrl === settings.baseUrl;
  const keepsKey = hasKey && sameServer && !key;
  // A key belongs to one server: another address starts without it.
  const server = { provider: preset.provider, baseUrl, ...(keepsKey ? {} : { apiKey: key.trim() }) };
  const names = listing?.baseUrl === baseUrl ? listing.names : null;
  const saved = settings.provider === preset.provider && sameServer && model === savedModel && !key;
  const { recipient } = presetAt(baseUrl);

  /** @param {Preset} chosen */
  function choose(chosen) {
    const current = chosen === savedPreset;
    setPreset(chosen);
    setAddress((current && settings.baseUrl) || chosen.baseUrl);
    setModel(current ? savedModel : "");
    // A key typed for one company must not be sent to the next.
    setKey("");
    setListing(null);
    dismiss();
  }

  /** @param {Event} event */
  function test(event) {
    event.preventDefault();
    setListing(null);
    run(async () => {
      const found = (await client.call("models.list", server)).models ?? [];
      setListing({ baseUrl, names: found });
      if (found.length && !found.includes(model)) setModel(found[0]);
    });
  }

  async function save() {
    const state = await client.configure({ ...server, model: model.trim() });
    setAddress(state.settings.baseUrl);
    setKey("");
  }

  return html`<form class="stack" onSubmit=${test}>
    <${Presets} chosen=${preset} onChoose=${choose} />
    <${Field} label="Base URL" hint=${!recipient && "This server receives your messages and the files that the model reads."}>
      <input class="input" name="baseUrl" inputmode="url" required spellcheck=${false}
        placeholder=${presets[0].baseUrl} value=${address} onInput=${onValue(setAddress)} />
    <//>
    ${
      recipient &&
      html`<${Note} tone="warning" role="status">
        <p>Your messages and the content of the files that the model reads go to ${recipient}.</p>
      <//>`
    }
    <${Field} label="API key" hint="Kept in memory only, so enter it again after a reload.">
      <input class="input" name="apiKey" type="password" autocomplete="off"
        placeholder=${keepsKey ? "A key is set" : recipient ? "Required" : "Only if the server asks for one"} value=${key} onInput=${onValue(setKey)} />
    <//>
    <${ModelField} names=${names} value=${model} onInput=${onValue(setModel)} />
    <${Failure} error=${error} />
    ${
      !error &&
      (saved || names) &&
      html`<${Note} tone="success" role="status"><p>
        ${names && `Connected. The server lists ${formatCount(names.length, "model")}. `}
        ${saved && `Alcove is set to use ${savedModel || "this server"}.`}
      </p><//>`
    }
    <div class="row wrap">
      <button class="button ${model.trim() ? "" : "primary"}">
        ${pending && html`<${Icon} name="spinner" />`}Test connection
      </button>
      <button type="button" class="button ${model.trim() && !saved ? "primary" : ""}"
        disabled=${saved || !baseUrl || !model.trim()} onClick=${() => run(save)}>Use this model</button>
    </div>
  </form>`;
}

/** @param {{chosen: Preset, onChoose: (preset: Preset) => void}} props */
function Presets({ chosen, onChoose }) {
  const group = useId();
  const chips = presets.map(
    (preset) => html`<label class="button small">
      <input type="radio" class="visually-hidden" name=${group} checked=${preset === chosen}
        onChange=${() => onChoose(preset)} />${preset.name}
    </label>`,
  );
  return html`<div class="stack tight">
    <fieldset class="presets row wrap" aria-label="Kind of server">${chips}</fieldset>
    <p class="hint set-up"><${Advice} text=${chosen.setUp} /></p>
  </div>`;
}

/**
 * A list once the server has named its models. Not every server does, so until then a name can be typed.
 * @param {{names: string[] | null, value: string, onInput: unknown}} props
 */
function ModelField({ names, value, onInput }) {
  const shared = { class: "input", name: "model", value, onInput };
  return html`<${Field} label="Model">
    ${
      names?.length
        ? html`<select ...${shared}>${names.map((name) => html`<option value=${name}>${name}</option>`)}</select>`
        : html`<input ...${shared} spellcheck=${false} placeholder="Test the connection to list them" />`
    }
  <//>`;
}
