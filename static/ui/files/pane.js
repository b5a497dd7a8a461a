// The files pane: a toolbar, the tree, what there is to report, and the workspace's storage.
import { Advice, IconButton } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { useRepository } from "../git/repository.js";
import { lazy } from "../lazy.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { useDrop, usePaste, useUpload } from "./arrive.js";
import { choicesFor } from "./choices.js";
import { useCommands } from "./commands.js";
import { useRowDrag } from "./drag.js";
import { useOutline } from "./follow.js";
import { useAgentMarks } from "./marks.js";
import { Menu } from "./menu.js";
import { CommandReport, CutNotice, Dismissible, Imports, Unreadable } from "./notices.js";
import { directoryAt } from "./outline.js";
import { focusTree } from "./row.js";
import { Tree } from "./tree.js";
import { WorkspaceFooter } from "./workspace.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */
/** @import { Commands } from "./commands.js" */
/** @import { Item } from "./directory.js" */
/** @import { Point } from "./menu.js" */

const MoveDialog = lazy(() => import("./move-dialog.js").then((m) => m.MoveDialog));

/** @param {{client: Client, state: State, onHistory: () => void}} props */
export function FilesPane({ client, state, onHistory }) {
  const editors = useEditors();
  const pane = useRef(/** @type {HTMLElement | null} */ (null));
  const { outline, epoch, refresh } = useOutline(client, state);
  const { commands, error, dismissError, report, dismissReport } = useCommands({ client, editors, outline });
  const agentMarks = useAgentMarks(client, state, epoch);
  const gitMarks = useRepository().marks;
  const [menu, setMenu] = useState(/** @type {{at: Point, item?: Item} | null} */ (null));
  const [moving, setMoving] = useState(/** @type {string[] | null} */ (null));
  const drop = useDrop(commands);
  const drag = useRowDrag(commands);
  const into = drop.into ?? drag.into;
  const { upload, inputs } = useUpload(commands);
  usePaste(pane, commands);
  useLayoutEffect(() => {
    if (editors.active && !outline.naming) outline.reveal(editors.active);
  }, [editors.active]);

  const historyChoice = { label: "History of changes…", icon: "history", run: onHistory };
  const empty = outline.root.items?.length === 0 && !outline.naming;
  // A notice's button goes with the notice, and would take the focus with it.
  /** @param {Event} event */
  const keepFocus = ({ target }) => /** @type {Element} */ (target).closest("button") && focusTree(pane.current);

  return html`<div ref=${pane} class="files fill ${into === "" ? "receiving" : ""}" tabindex="-1" ...${drop.handlers} ...${drag.handlers}>
    <${Toolbar} commands=${commands} changed=${agentMarks.size > 0} onUpload=${upload}
      onMenu=${(/** @type {Point} */ at) => setMenu({ at })} />
    <div class="files-notices" onClick=${keepFocus}>
      <${Unreadable} client=${client} state=${state} commands=${commands} onRetry=${() => refresh()} />
    </div>
    ${empty && html`<${Empty} virtual=${state.project?.virtual} onUpload=${upload} />`}
    <${Tree} client=${client} outline=${outline} commands=${commands} epoch=${epoch} marks=${[agentMarks, gitMarks]}
      dropInto=${into} onMenu=${(/** @type {Point} */ at) => setMenu({ at, item: outline.selected })} />
    <div class="files-notices" aria-live="polite" onClick=${keepFocus}>
      ${error && html`<${Dismissible} tone="error" role="alert" onDismiss=${dismissError}><p><${Advice} text=${error.message} /></p><//>`}
      ${report && html`<${CommandReport} report=${report} onDismiss=${dismissReport} />`}
      <${CutNotice} commands=${commands} />
      <${Imports} state=${state} />
    </div>
    <${WorkspaceFooter} client=${client} state=${state} commands=${commands} epoch=${epoch} />
    ${moving && html`<${MoveDialog} paths=${moving} commands=${commands} onClose=${() => setMoving(null)} />`}
    ${drag.label && html`<p class="files-drop">${drag.label}</p>`}
    ${drop.into !== null && html`<p class="files-drop truncate">Drop to copy into ${drop.into || state.project?.name}</p>`}
    ${
      menu &&
      html`<${Menu} label=${menu.item?.name ?? "Project"} at=${menu.at} groups=${[...choicesFor(menu.item, commands, upload, setMoving), ...(menu.item ? [] : [[historyChoice]])]}
        onClose=${() => setMenu(null)} />`
    }
    ${inputs}
  </div>`;
}

/** @typedef {ReturnType<typeof useUpload>["upload"]} Upload */

/** @param {{commands: Commands, changed: boolean, onUpload: Upload, onMenu: (at: Point) => void}} props */
function Toolbar({ commands, changed, onUpload, onMenu }) {
  const here = () => directoryAt(commands.outline.selected);
  /** @param {EventOn<HTMLElement>} event */
  function showMenu({ currentTarget }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    onMenu({ x: left, y: bottom });
  }
  return html`<div class="files-toolbar row">
    <${IconButton} icon="file-plus" label="New file" onClick=${() => commands.create(here(), "file")} />
    <${IconButton} icon="folder-plus" label="New folder" onClick=${() => commands.create(here(), "directory")} />
    <${IconButton} icon="upload" label="Upload files" onClick=${() => onUpload(here(), "files")} />
    <span class="grow" />
    <${IconButton} icon="diff" label="Changes in this conversation" data-changed=${changed}
      onClick=${() => commands.editors.showChanges()} />
    <${IconButton} icon="more" label="Project actions" aria-haspopup="menu" onClick=${showMenu} />
  </div>`;
}

/** @param {{virtual?: boolean, onUpload: Upload}} props */
function Empty({ virtual, onUpload }) {
  return html`<div class="files-empty stack tight">
    <strong>${virtual ? "The workspace is empty" : "This folder is empty"}</strong>
    <p class="hint">Drop files or folders here, paste text or an image, or ask Alcove to write something.</p>
    <div class="row wrap">
      <button class="button small" onClick=${() => onUpload("", "files")}>Upload files…</button>
      <button class="button small" onClick=${() => onUpload("", "folder")}>Upload a folder…</button>
    </div>
  </div>`;
}
