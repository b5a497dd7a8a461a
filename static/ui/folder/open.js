import { Failure, Note } from "../controls.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { obstacle, pickFolder, refusedFolders } from "./access.js";
import { openSample } from "./sample.js";

/** @import { Client } from "../../alcove.js" */
/** @typedef {{starting: Promise<Client>, opening: ReturnType<typeof import("../hooks.js").useAction>}} Props */

const aboutWorkspace = "Files that you add are copied into a workspace in this browser. Download them at any time.";

/**
 * The ways to open a project. One chosen before the core has loaded opens as soon as it has.
 * @param {Props} props
 */
export function OpenFolder({ starting, opening: { run, pending, error } }) {
  const problem = obstacle();
  const openWorkspace = () => run(async () => (await starting).openWorkspace());
  const openFolder = () =>
    run(async () => {
      const handle = await pickFolder();
      if (handle) await (await starting).openFolder(handle);
    });
  const sample = html`<div class="start-workspace stack tight">
    <button class="button" onClick=${() => pending || run(() => openSample(starting))}>
      <${Icon} name="play" />Try it on a sample folder
    </button>
    <p class="hint">A small bakery’s contracts, sales, scanned post and photos.</p>
  </div>`;

  if (problem) {
    return html`<div class="drop-zone">
        <${Icon} name=${pending ? "spinner" : "box"} />
        <button class="button primary" onClick=${openWorkspace}>Work without a folder</button>
        <p class="hint">or drop files or a folder anywhere on this page</p>
      </div>
      <${Failure} error=${error} />
      <p class="hint">${aboutWorkspace}</p>
      ${sample}
      <${Note} tone="info"><p>${problem}</p><//>`;
  }
  return html`<div class="drop-zone">
      <${Icon} name=${pending ? "spinner" : "folder"} />
      <button class="button primary" onClick=${openFolder}>Choose a folder</button>
      <p class="hint">or drop one anywhere on this page</p>
    </div>
    <${Failure} error=${error} />
    ${!error && html`<p class="hint">Files stay where they are. ${refusedFolders}</p>`}
    ${sample}
    <div class="start-workspace stack tight">
      <button class="button" onClick=${openWorkspace}><${Icon} name="box" />Work without a folder</button>
      <p class="hint">${aboutWorkspace}</p>
    </div>`;
}
