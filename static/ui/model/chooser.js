import { lazy } from "../lazy.js";
import { html, useId, useLayoutEffect, useState } from "../preact.js";
import { TabModels } from "./tab.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

const ServerForm = lazy(() => import("./server.js").then((m) => m.ServerForm));

/**
 * Looking at the other place changes nothing: only choosing a model there does.
 * @param {{client: Client, state: State}} props
 */
export function ModelChooser({ client, state }) {
  const configured = state.settings.provider === "tab" ? "tab" : "server";
  const [place, setPlace] = useState(configured);
  useLayoutEffect(() => setPlace(configured), [configured]);
  const group = useId();

  const segments = Object.entries({ tab: "In this tab", server: "On a server" }).map(
    ([value, label]) => html`<label>
      <input type="radio" class="visually-hidden" name=${group} checked=${place === value}
        onChange=${() => setPlace(value)} />${label}
    </label>`,
  );
  return html`<div class="stack">
    <fieldset class="segments" aria-label="Where the model runs">${segments}</fieldset>
    ${
      place === "tab"
        ? html`<${TabModels} client=${client} active=${configured === "tab"} onServer=${() => setPlace("server")} />`
        : html`<${ServerForm} client=${client} state=${state} />`
    }
  </div>`;
}
