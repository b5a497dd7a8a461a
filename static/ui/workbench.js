// The screen for an open project: a top bar over a row of panes.
import { Chat } from "./chat/chat.js";
import { Failure, IconButton } from "./controls.js";
import { Conversations } from "./conversations.js";
import { useAction } from "./hooks.js";
import { Icon } from "./icons.js";
import { useModelSummary } from "./model/summary.js";
import { html, useLayoutEffect, useState } from "./preact.js";
import { SettingsDialog } from "./settings.js";

/** @import { Client } from "../alcove.js" */
/** @import { State } from "../protocol.js" */
/** @import { Section } from "./settings.js" */

/** Where the sidebar covers the chat instead of standing beside it; see css/workbench.css. */
const NARROW = matchMedia("(width < 720px)");

/** @param {{client: Client, state: State, project: {name: string}}} props */
export function Workbench({ client, state, project }) {
  const [section, setSection] = useState(/** @type {Section | null} */ (null));
  const [sidebar, setSidebar] = useState(!NARROW.matches);
  const { run, error } = useAction();
  useLayoutEffect(() => {
    // A dialog opened from the sidebar would go with it.
    const fit = () => document.querySelector(".sidebar dialog") || setSidebar(!NARROW.matches);
    NARROW.addEventListener("change", fit);
    return () => NARROW.removeEventListener("change", fit);
  }, []);
  const uncover = () => NARROW.matches && setSidebar(false);

  return html`<div class="workbench">
    <header class="top-bar row">
      <img src="icon.svg" alt="Alcove" width="24" height="24" />
      <${IconButton} icon="sidebar" label="Sidebar" aria-expanded=${sidebar} onClick=${() => setSidebar(!sidebar)} />
      <h1 class="visually-hidden">${project.name}</h1>
      <button class="button quiet" aria-label="Switch folder from ${project.name}" disabled=${state.busy}
        title=${state.busy ? "Stop the turn to switch folder" : "Switch folder"}
        onClick=${() => run(() => client.folders.close())}>
        <${Icon} name="folder" /><span class="truncate">${project.name}</span>
      </button>
      <span class="grow" />
      <${ModelButton} client=${client} state=${state} onClick=${() => setSection("model")} />
      <${IconButton} icon="settings" label="Settings" onClick=${() => setSection("model")} />
    </header>
    <${Failure} error=${error} />
    <div class="panes">
      ${sidebar && html`<aside class="sidebar"><${Conversations} client=${client} state=${state} onOpen=${uncover} /></aside>`}
      <main onPointerDown=${uncover}><${Chat} client=${client} state=${state} onSettings=${setSection} /></main>
    </div>
    ${section && html`<${SettingsDialog} client=${client} state=${state} section=${section} onSection=${setSection} />`}
  </div>`;
}

/** @param {{client: Client, state: State, onClick: () => void}} props */
function ModelButton({ client, state, onClick }) {
  const { chosen, ready, name } = useModelSummary(client, state);
  return html`<button class="button quiet" title="Change the model" onClick=${onClick}>
    <span class="status-dot ${ready ? "ready" : ""}" /><span class="truncate">${chosen ? name : "No model"}</span>
  </button>`;
}
