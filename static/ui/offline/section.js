// The Offline section of Settings.
import { offline } from "../../host/offline.js";
import { Failure, Note } from "../controls.js";
import { formatBytes } from "../format.js";
import { useAction, useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";
import { readiness, sizeOf } from "./features.js";
import { progressOf, UpdateNote, useOffline } from "./update.js";

/** @import { Client } from "../../alcove.js" */
/** @import { OfflineState } from "../../host/offline.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */

/** @param {{client: Client, state: State}} props */
export function OfflineSection({ client, state }) {
  const { copy } = useOffline();
  const { error } = useLoaded(() => offline.refresh(), []);
  const unavailable = html`<${Note} tone="warning">
    <p>Alcove is not being kept for offline use here. That needs a service worker, which private windows and some
      ${" "}settings block. If this is an ordinary window, reload the page.</p>
  <//>`;
  return html`<${Part} title="Without a network">
      ${copy ? html`<${Files} copy=${copy} />` : unavailable}<${Failure} error=${error} />
    <//>
    ${copy && html`<${Part} title="Version"><${Version} client=${client} state=${state} version=${copy.version} /><//>`}
    <${Part} title="App"><${Installation} /><//>
    <${Part} title="Storage"><${Persistence} /><//>`;
}

/** @param {{title: string, children: Children}} props */
function Part({ title, children }) {
  return html`<div class="offline-part stack tight"><h3>${title}</h3>${children}</div>`;
}

/** @param {{copy: NonNullable<OfflineState["copy"]>}} props */
function Files({ copy: { total, missing } }) {
  const { fetching, failure } = useOffline();
  if (missing.length === 0) {
    return html`<${Note} tone="success" role="status"><p>All of Alcove is available offline.</p><//>
      <p class="hint">It takes ${formatBytes(total)}. A model in this tab works offline once it is downloaded.</p>`;
  }
  const stored = total - sizeOf(missing);
  const rows = readiness(missing).map(
    ({ name, lacks }) => html`<li class="row ${lacks.length ? "" : "ready"}">
      <${Icon} name=${lacks.length ? "download" : "check"} /><span class="grow">${name}</span>
      <span class="hint">${lacks.length ? `${formatBytes(sizeOf(lacks))} to go` : "Ready"}</span>
    </li>`,
  );
  const text = fetching
    ? "The rest of Alcove is being fetched in the background."
    : "Only what is marked ready works offline. The rest is kept once you have used it.";
  return html`<p role="status">${text}</p>
    <ul class="list offline-features">${rows}</ul>
    <progress aria-label="Stored for offline use" max=${total} value=${stored}></progress>
    <div class="row wrap spread">
      <span class="hint">${formatBytes(stored)} of ${formatBytes(total)} stored</span>
      <button class="button ${fetching ? "" : "primary"}" onClick=${() => offline.chooseEverything(!fetching)}>
        ${fetching ? "Stop" : "Make available offline"}
      </button>
    </div>
    <${Failure} error=${failure ? { message: failure } : null} />`;
}

/** @param {{client: Client, state: State, version: string}} props */
function Version({ client, state, version }) {
  const { update, replaced } = useOffline();
  const { run, pending, error } = useAction();
  const [checked, setChecked] = useState(false);
  const check = async () => {
    setChecked(false);
    await offline.checkForUpdate();
    setChecked(true);
  };
  const outcome = progressOf[update] ?? (checked ? "This is the latest version." : "");
  return html`<div class="row wrap spread">
      <code>${version}</code>
      <button class="button" onClick=${() => pending || run(check)}>Check for updates</button>
    </div>
    ${
      update === "ready" || replaced
        ? html`<${UpdateNote} client=${client} state=${state} />`
        : html`<p class="hint" role="status">${outcome || "A new version is offered once all of it has arrived."}</p>`
    }
    <${Failure} error=${error} />`;
}

function Installation() {
  const { installer } = useOffline();
  const { run, error } = useAction();
  if (matchMedia("(display-mode: standalone)").matches) return html`<p>Alcove is installed.</p>`;
  return html`<div class="row wrap spread">
      <p class="update-text">
        Installed, Alcove has its own window and icon.${installer ? "" : " Look for “Install” in the browser’s menu."}
      </p>
      ${installer && html`<button class="button" onClick=${() => run(() => offline.install())}>Install Alcove</button>`}
    </div>
    <${Failure} error=${error} />`;
}

function Persistence() {
  const { run, error } = useAction();
  const [granted, setGranted] = useState(/** @type {boolean | null} */ (null));
  const { value: persisted } = useLoaded(() => navigator.storage.persisted(), []);
  if (persisted || granted) return html`<p role="status">The browser keeps Alcove’s data until you clear it.</p>`;
  const text =
    granted === false
      ? "The browser declined. It is likelier to agree once Alcove is installed or bookmarked. Keep a backup meanwhile."
      : "When space runs low, the browser may erase all of Alcove’s data: conversations, models and the vault.";
  return html`<div class="row wrap spread">
      <p class="update-text" role="status">${text}</p>
      <button class="button" onClick=${() => run(async () => setGranted(await navigator.storage.persist()))}>
        Ask to keep it
      </button>
    </div>
    <${Failure} error=${error} />`;
}
