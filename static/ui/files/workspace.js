// The virtual workspace's footer: how much it holds, how safe that is, and the ways to take it out or erase it.
import { IconButton } from "../controls.js";
import { formatBytes, formatCount } from "../format.js";
import { useLoaded } from "../hooks.js";
import { html } from "../preact.js";
import { useLatest } from "./follow.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Commands } from "./commands.js" */

/** @type {Promise<boolean> | undefined} Asked once a visit, since Firefox puts the question to the user. */
let persistence;

function askToPersist() {
  persistence ??= navigator.storage.persist();
  return persistence;
}

/** @param {{client: Client, state: State, commands: Commands, epoch: number}} props */
export function WorkspaceFooter({ client, state, commands, epoch }) {
  const path = state.project?.virtual ? "" : state.mounts?.find(({ virtual }) => virtual)?.path;
  const { value: usage } = useLatest(() => client.call("workspace.usage"), [epoch]);
  const { files = 0, bytes = 0 } = usage ?? {};
  const { value: persistent } = useLoaded(async () => (files > 0 ? askToPersist() : undefined), [files > 0]);
  // Beside a folder, an unused workspace needs no more than its row.
  if (path === undefined || !usage || (path && files === 0)) return null;

  return html`<div class="files-footer" role="group" aria-label="Workspace storage">
    <div class="row">
      <span class="grow">${path && "Workspace: "}${formatCount(files, "file")} · ${formatBytes(bytes)}</span>
      <${IconButton} icon="download" label="Download as zip" disabled=${files === 0}
        onClick=${() => commands.download({ path, kind: "directory" })} />
      <${IconButton} icon="trash" label="Clear workspace" disabled=${!path && commands.outline.root.items?.length === 0}
        onClick=${() => commands.clearWorkspace()} />
    </div>
    <p>Clearing site data erases the workspace.${" "}
      ${persistent === true && "Storage is persistent."}
      ${persistent === false && "So may this browser, if the disk fills up."}</p>
  </div>`;
}
