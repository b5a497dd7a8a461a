import { Failure, IconButton } from "../controls.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { useModelSummary } from "../model/summary.js";
import { html } from "../preact.js";
import { PrivacyMarks } from "../privacy/badge.js";
import { PrivacyNotice } from "../privacy/notice.js";
import { shortcutName } from "./shortcuts.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ProjectName, State } from "../../protocol.js" */
/** @import { Section } from "../settings.js" */

/**
 * @param {object} props
 * @param {Client} props.client
 * @param {State} props.state
 * @param {ProjectName} props.project
 * @param {boolean} props.sideOpen
 * @param {() => void} props.onSide
 * @param {() => void} props.onFind
 * @param {() => void} props.onChat
 * @param {() => void} props.onHistory
 * @param {(section: Section) => void} props.onSettings
 */
export function TopBar({ client, state, project, sideOpen, onSide, onFind, onChat, onHistory, onSettings }) {
  const { run, error } = useAction();
  const model = useModelSummary(client, state);
  const leave = project.virtual ? "Back to the start screen" : "Switch folder";
  return html`<header class="top-bar">
      <div class="row">
        <img class="when-wide" src="icon.svg" alt="Alcove" width="24" height="24" />
        <${IconButton} class="button quiet square when-wide" icon="sidebar" label="Sidebar" aria-expanded=${sideOpen}
          onClick=${onSide} />
        <h1 class="visually-hidden">${project.name}</h1>
        <button class="button quiet" aria-label="${leave} from ${project.name}" disabled=${state.busy}
          title=${state.busy ? "Stop the turn before you leave" : leave} onClick=${() => run(() => client.call("project.close"))}>
          <${Icon} name=${project.virtual ? "box" : "folder"} /><span class="truncate">${project.name}</span>
        </button>
        ${project.virtual && html`<span class="hint truncate when-wide">in this browser</span>`}
      </div>
      <button class="button go-to-file" title="Go to file" aria-haspopup="dialog" onClick=${onFind}>
        <${Icon} name="search" /><span class="grow when-wide">Go to file</span>
        <kbd class="when-wide">${shortcutName("P")}</kbd>
      </button>
      <div class="row top-marks">
        <button class="button quiet when-wide" title="Change the model" onClick=${() => onSettings("model")}>
          <span class="status-dot ${model.ready ? "ready" : ""}" />
          <span class="truncate">${model.chosen ? model.name : "No model"}</span>
          ${model.needsKey && html`<span class="hint">no key</span>`}
        </button>
        <${PrivacyMarks} state=${state} onSettings=${onSettings} />
        <${IconButton} class="button quiet square when-wide" icon="history" label="History of changes" aria-haspopup="dialog"
          onClick=${onHistory} />
        <${IconButton} icon="plus" label="New conversation" disabled=${state.busy}
          onClick=${() => run(() => client.call("conversation.new").then(onChat))} />
        <${IconButton} icon="settings" label="Settings" onClick=${() => onSettings("model")} />
      </div>
    </header>
    <${PrivacyNotice} state=${state} onSettings=${onSettings} />
    <${Failure} error=${error} />`;
}
