// The start screen. It is drawn before the core has loaded, so `client` and `state` may be missing.
import { IconButton } from "./controls.js";
import { DamagedRecords } from "./damage.js";
import { DropOverlay, openDropped, useDrop } from "./folder/drop.js";
import { Embedded } from "./folder/embedded.js";
import { OpenFolder } from "./folder/open.js";
import { RecentFolders } from "./folder/recent.js";
import { useAction } from "./hooks.js";
import { Icon } from "./icons.js";
import { ModelChooser } from "./model/chooser.js";
import { useModelSummary } from "./model/summary.js";
import { OfflineMark } from "./offline/mark.js";
import { html } from "./preact.js";
import { PrivacyMarks } from "./privacy/badge.js";
import { useSettingsDialog } from "./privacy/dialog.js";

/** @import { Client } from "../alcove.js" */
/** @import { State } from "../protocol.js" */

/** @param {{starting: Promise<Client>, client: Client | null, state?: State}} props */
export function Start({ starting, client, state }) {
  const opening = useAction();
  const dragging = useDrop((transfer) => opening.run(() => openDropped(starting, transfer)));
  const settings = useSettingsDialog(client, state);
  return html`<main class="start stack">
    <div class="start-marks row">
      ${
        state &&
        html`<${OfflineMark} onClick=${() => settings.open("offline")} />
          <${PrivacyMarks} state=${state} onSettings=${settings.open} />
          <${IconButton} icon="settings" label="Settings" onClick=${() => settings.open("privacy")} />`
      }
    </div>
    <header class="start-header">
      <h1 class="row"><img src="icon.svg" alt="" width="36" height="36" />Alcove</h1>
      <p>An AI agent that works on a folder of yours, right in this tab. Nothing to install.</p>
    </header>
    <${Embedded} />
    <${DamagedRecords} state=${state} />
    <div class="start-steps">
      <section class="step stack">
        <h2 class="row">
          ${client ? html`<${ModelTick} client=${client} state=${state} />` : html`<span class="step-number">1</span>`}
          Choose a model
        </h2>
        ${
          client
            ? html`<${ModelChooser} client=${client} state=${state} />`
            : html`<p class="line" role="status"><${Icon} name="spinner" />Starting Alcove…</p>`
        }
      </section>
      <section class="step stack">
        <h2 class="row"><span class="step-number">2</span>Choose where to work</h2>
        <${OpenFolder} starting=${starting} opening=${opening} />
        ${client && html`<${RecentFolders} folders=${client.folders} />`}
      </section>
    </div>
    ${dragging && html`<${DropOverlay} />`}
  </main>
  ${settings.dialog}`;
}

/** @param {{client: Client, state: State}} props */
function ModelTick({ client, state }) {
  return useModelSummary(client, state).ready
    ? html`<span class="step-number done" role="img" aria-label="Done:"><${Icon} name="check" /></span>`
    : html`<span class="step-number">1</span>`;
}
