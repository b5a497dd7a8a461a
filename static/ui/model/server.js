// An OpenAI-compatible server: test the connection, which lists its models, then choose one.
import { Failure, Field, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

const localServers = {
  "llama.cpp": "http://localhost:8080/v1",
  Ollama: "http://localhost:11434/v1",
  "LM Studio": "http://localhost:1234/v1",
};

/** @param {(value: string) => void} set */
const onValue = (set) => (/** @type {EventOn<HTMLInputElement>} */ event) => set(event.currentTarget.value);

/** @param {{client: Client, state: State}} props */
export function ServerForm({ client, state: { settings, hasKey } }) {
  const inUse = settings.provider !== "tab";
  const savedModel = (inUse && settings.model) || "";
  const [address, setAddress] = useState(settings.baseUrl ?? "");
  const [key, setKey] = useState("");
  const [model, setModel] = useState(savedModel);
  const [listing, setListing] = useState(/** @type {{baseUrl: string, names: string[]} | null} */ (null));
  const { run, pending, error } = useAction();
  useLayoutEffect(() => setModel(savedModel), [savedModel]);
  useLayoutEffect(() => setAddress(settings.baseUrl ?? ""), [settings.baseUrl]);

  const baseUrl = address.trim();
  const sameServer = baseUrl === settings.baseUrl;
  const keepsKey = hasKey && sameServer && !key;
  // A key belongs to one server: another address starts without it.
  const server = { provider: /** @type {const} */ ("openai"), baseUrl, ...(keepsKey ? {} : { apiKey: key.trim() }) };
  const names = listing?.baseUrl === baseUrl ? listing.names : null;
  const saved = inUse && sameServer && model === savedModel && !key;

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
    <p class="hint">Any OpenAI-compatible server. It receives your messages and the files that the model reads.</p>
    <div class="stack tight">
      <${Field} label="Base URL">
        <input class="input" name="baseUrl" inputmode="url" required spellcheck=${false}
          placeholder=${localServers["llama.cpp"]} value=${address} onInput=${onValue(setAddress)} />
      <//>
      <div class="row wrap">
        <span class="hint">On this computer:</span>
        ${Object.entries(localServers).map(
          ([name, url]) =>
            html`<button type="button" class="button small" onClick=${() => setAddress(url)}>${name}</button>`,
        )}
      </div>
    </div>
    <${Field} label="API key" hint="Kept in memory only, so enter it again after a reload.">
      <input class="input" name="apiKey" type="password" autocomplete="off"
        placeholder=${keepsKey ? "A key is set" : "Optional"} value=${key} onInput=${onValue(setKey)} />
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
