import { Choices, Failure } from "./controls.js";
import { Grants } from "./grants.js";
import { useAction } from "./hooks.js";
import { html } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { Settings, State } from "../protocol.js" */

export const permissionModes = {
  "read-only": { name: "Read only", meaning: "Alcove reads and answers, and changes nothing." },
  ask: { name: "Ask before changes", meaning: "You see each change as a diff, then allow or decline it." },
  edits: {
    name: "Allow edits",
    meaning: "Ordinary changes to files are made without asking. Anything else still asks.",
  },
  all: {
    name: "Allow everything",
    meaning:
      "Commands run unasked too. Secrets, the network, and files that other programs run still ask. Keep a backup.",
  },
};

/** @param {{client: Client, state: State}} props */
export function Permissions({ client, state }) {
  const { run, error } = useAction();
  /** @param {Settings["permissionMode"]} permissionMode */
  const choose = (permissionMode) => run(() => client.configure({ permissionMode }));
  return html`<div class="stack tight">
      <h3>What Alcove may do</h3>
      <${Choices} label="Permission mode" choices=${permissionModes} value=${state.settings.permissionMode} onChoose=${choose} />
      <p class="hint">In every mode, the file tools stay inside the folder you opened.</p>
    </div>
    <${Failure} error=${error} />
    ${state.project && html`<${Grants} client=${client} state=${state} />`}`;
}
