// The web section of Settings: where searches go, and whether pages may be read.
import { Choices, Failure, Note } from "../controls.js";
import { html, useState } from "../preact.js";
import { PrivateField, VaultForm } from "../privacy/form.js";
import { useChange, useConnectors } from "./list.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State, WebSettings } from "../../protocol.js" */
/** @import { Fields } from "../privacy/form.js" */

const searches = {
  "": { name: "Off", meaning: "The model cannot search." },
  searxng: { name: "A SearXNG server", meaning: "Your own, or one that you trust. It works with every model." },
  provider: {
    name: "The model’s provider",
    meaning: "Anthropic, OpenAI and OpenRouter can search, and charge for each query.",
  },
};

/** @param {{client: Client, state: State}} props */
export function WebSection({ client, state }) {
  const { value, error: unlisted, change } = useConnectors(client, state);
  const { run, error } = useChange(change);
  // SearXNG is not chosen until its address has worked.
  const [asking, setAsking] = useState(false);
  if (!value) return html`<${Failure} error=${unlisted} />`;
  const { web } = value;
  /** @param {Partial<WebSettings>} changed */
  const set = (changed) => client.call("connectors.web", { ...web, ...changed });
  /** @param {string} search */
  function choose(search) {
    setAsking(search === "searxng");
    run(() => set({ search: search === "searxng" ? "" : search }));
  }
  /** @param {Fields} fields */
  const tryServer = ({ searchUrl }) => change(() => set({ search: "searxng", searchUrl })).then(() => false);
  const search = asking ? "searxng" : web.search;
  const unbridged = web.read && state.bridge?.status !== "connected";
  return html`<div class="stack tight">
      <h3>Searching the web</h3>
      <p class="hint">You see each query and each address before it leaves, in every permission mode.</p>
      <${Choices} label="Where searches go" choices=${searches} value=${search} onChoose=${choose} />
    </div>
    ${
      search === "searxng" &&
      html`<${VaultForm} action="Test and use" focused=${false} onSubmit=${tryServer}>
        <${PrivateField} label="SearXNG address" name="searchUrl" inputmode="url" placeholder="http://localhost:8888" defaultValue=${web.searchUrl} />
      <//>`
    }
    ${web.search === "searxng" && html`<${Note} tone="success" role="status"><p>Searches go to ${web.searchUrl}.</p><//>`}
    ${
      search === "provider" &&
      state.destination.kind !== "host" &&
      html`<${Note} tone="warning"><p>A model in this tab or on this machine has no search of its own. Use SearXNG with it.</p><//>`
    }
    <div class="stack tight">
      <h3>Reading pages</h3>
      <div class="options"><label class="option">
        <input type="checkbox" role="switch" checked=${web.read} onChange=${() => run(() => set({ read: !web.read }))} />
        <span>
          <strong>Let the model read web pages</strong>
          <span class="hint">It gets their text, without your cookies. This takes the bridge, since few sites let another page read them.</span>
        </span>
      </label></div>
      ${unbridged && html`<${Note} tone="warning"><p>No bridge is connected, so no page can be read yet. See Commands.</p><//>`}
    </div>
    <${Failure} error=${error} />`;
}
