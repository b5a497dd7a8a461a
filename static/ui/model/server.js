// A model server. Testing the connection lists its models, and puts it to use unless that would replace another.
import { Advice, Failure, Field, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { lazy } from "../lazy.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../preact.js";
import { KeyField } from "./key.js";
import { alternativeTo, hostOf, presetAt, presetOf, presets, withSchemeOf } from "./presets.js";
import { lacksKey, useModelSummary } from "./summary.js";

/** @import { Client } from "../../alcove.js" */
/** @import { CallError } from "../../host/core.js" */
/** @import { Secret, State } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */
/** @import { Preset } from "./presets.js" */

const KeyDialog = lazy(() => import("../privacy/key-dialog.js").then((module) => module.KeyDialog));

/** @param {(value: string) => void} set */
const onValue = (set) => (/** @type {EventOn<HTMLInputElement>} */ event) => set(event.currentTarget.value);

/** @param {{client: Client, state: State}} props */
export function ServerForm({ client, state }) {
  const { settings, hasKey, keyName } = state;
  const inUse = settings.provider !== "tab";
  const savedModel = (inUse && settings.model) || "";
  const savedPreset = presetOf(settings);
  const [preset, setPreset] = useState(savedPreset);
  const [address, setAddress] = useState(settings.baseUrl ?? "");
  const [key, setKey] = useState("");
  const [picked, setPicked] = useState(/** @type {{name: string, baseUrl: string} | null} */ (null));
  const [atVault, setAtVault] = useState(false);
  const [model, setModel] = useState(savedModel);
  const [listing, setListing] = useState(
    /** @type {{baseUrl: string, names: string[], suggested?: string} | null} */ (null),
  );
  const { run, pending, error, dismiss } = useAction();
  const { chosen: hasModel } = useModelSummary(client, state);
  const latest = useRef({ baseUrl: "", hasModel });
  useLayoutEffect(() => setPreset(savedPreset), [savedPreset]);
  useLayoutEffect(() => setModel(savedModel), [savedModel]);
  useLayoutEffect(() => setAddress(settings.baseUrl ?? ""), [settings.baseUrl]);

  const baseUrl = address.trim();
  const sameServer = baseUrl === settings.baseUrl;
  // A key belongs to one server: another address starts without it.
  const secret = !key && picked?.baseUrl === baseUrl && state.vault.status === "open" ? picked.name : undefined;
  const keepsKey = hasKey && sameServer && !key && !secret;
  const server = { provider: preset.provider, baseUrl, ...(keepsKey ? {} : { apiKey: key.trim() }) };
  const names = listing?.baseUrl === baseUrl ? listing.names : null;
  const current = settings.provider === preset.provider && sameServer;
  const keyless = current && lacksKey(state) && !key.trim() && !secret;
  const saved = current && model === savedModel && !key && !secret && !keyless;
  latest.current = { baseUrl, hasModel };
  const { recipient } = presetAt(baseUrl);
  const cause = /** @type {CallError | null} */ (error)?.data?.cause;
  const alternative = cause === "down" && alternativeTo(baseUrl);

  /** @param {Preset} chosen */
  function choose(chosen) {
    const back = chosen === savedPreset;
    setPreset(chosen);
    setAddress((back && settings.baseUrl) || chosen.baseUrl);
    setModel(back ? savedModel : "");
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
      const fromVault = secret && { apiKey: (await client.call("vault.reveal", { name: secret })).value };
      const { models, suggested } = await client.call("models.list", { ...server, ...fromVault });
      const found = models ?? [];
      // The user has moved on to another server meanwhile.
      if (latest.current.baseUrl !== baseUrl) return;
      const name = found.length && !found.includes(model) ? (suggested ?? "") : model;
      setModel(name);
      // Some servers list their models to anybody, so an answer does not show that the key can be left out.
      const adopt = name.trim() && (!latest.current.hasModel || (current && name === model && !saved && !keyless));
      setListing({ baseUrl: adopt ? await save(name) : baseUrl, names: found, suggested });
    });
  }

  /** @param {string} name one of the server's list */
  function chooseModel(name) {
    setModel(name);
    if (saved) run(() => save(name));
  }

  /** @param {EventOn<HTMLButtonElement>} event */
  function tryAlternative({ currentTarget: { form } }) {
    setAddress(alternative || baseUrl);
    // The form is drawn again first, so that the test has the new address.
    setTimeout(() => form?.requestSubmit());
  }

  /**
   * @param {string} name
   * @returns {Promise<string>} the address as it is stored
   */
  async function save(name) {
    const next = await client.configure({ ...server, model: name.trim() });
    if (secret) await client.call("vault.useKey", { name: secret });
    setAddress(next.settings.baseUrl);
    setKey("");
    setPicked(null);
    return next.settings.baseUrl;
  }

  /** @param {Secret} chosen */
  function pick({ name, host = "" }) {
    const whole = withSchemeOf(baseUrl, host);
    setAddress(whole);
    setKey("");
    setAtVault(false);
    if (inUse && sameServer) run(() => client.call("vault.useKey", { name }));
    else setPicked({ name, baseUrl: whole });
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
    <${KeyField} client=${client} state=${state} address=${baseUrl} typed=${key} kept=${keepsKey}
      secret=${keepsKey ? keyName : secret} required=${Boolean(recipient) || keyless}
      onInput=${onValue(setKey)} onPick=${pick} onVault=${() => setAtVault(true)} />
    <${ModelField} names=${names} value=${model} onInput=${onValue(names?.length ? chooseModel : setModel)} />
    <${Failure} error=${error} />
    ${
      alternative &&
      html`<div><button type="button" class="button small" onClick=${tryAlternative}>Try ${hostOf(alternative)}</button></div>`
    }
    ${
      cause === "local-only" &&
      html`<div><button type="button" class="button small"
        onClick=${() => run(() => client.configure({ localOnly: false }))}>Turn off “This machine only”</button></div>`
    }
    ${
      !error &&
      (saved || names || keyless) &&
      html`<${Note} tone=${saved ? "success" : keyless ? "warning" : "info"} role="status"><p>
        ${names && `${saved ? "Connected. " : ""}The server lists ${formatCount(names.length, "model")}. `}
        ${Boolean(names?.length) && !listing?.suggested && "None of them seems to be a model for chat. "}
        ${saved && `Alcove is set to use ${savedModel || "this server"}.`}
        ${keyless && "This tab has no key for the server. Enter it, and test the connection."}
        ${!saved && !keyless && !pending && `Nothing has changed yet: ${model.trim() ? "" : "choose a model, and "}press “Use this model”.`}
      </p><//>`
    }
    <div class="row wrap">
      <button class="button ${model.trim() && !keyless ? "" : "primary"}">
        ${pending && html`<${Icon} name="spinner" />`}Test connection
      </button>
      <button type="button" class="button ${model.trim() && !saved && !keyless ? "primary" : ""}"
        disabled=${saved || !baseUrl || !model.trim()} onClick=${() => run(() => save(model))}>Use this model</button>
    </div>
  </form>
  ${
    atVault &&
    html`<${KeyDialog} client=${client} state=${state} address=${baseUrl} value=${key.trim()} onSaved=${pick}
      onClose=${() => setAtVault(false)} />`
  }`;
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
        ? html`<select ...${shared}>
            ${!value && html`<option value="" disabled>Choose a model</option>`}
            ${names.map((name) => html`<option key=${name} value=${name}>${name}</option>`)}
          </select>`
        : html`<input ...${shared} spellcheck=${false} placeholder="Test the connection to list them" />`
    }
  <//>`;
}
