// Asks for the folder that files are to move into.
import { Dialog, Failure } from "../controls.js";
import { useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { naturally } from "./directory.js";
import { canMove, describePaths } from "./moves.js";
import { join, parentOf } from "./paths.js";

/** @import { IconName } from "../icons.js" */
/** @import { Commands } from "./commands.js" */

/** @param {{paths: string[], commands: Commands, onClose: () => void}} props */
export function MoveDialog({ paths, commands: { client, moves }, onClose }) {
  const [directory, setDirectory] = useState("");
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const { value, error } = useLoaded(
    async () => ({ directory, listing: await client.call("files.list", { path: directory }) }),
    [directory],
  );
  const buttons = () => [...(list.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => buttons()[0]?.focus(), [value, error]);

  // What is on show changes all at once, when the listing is there.
  const shown = value?.directory ?? directory;
  const mounts = shown ? [] : (client.state.mounts ?? []).filter(({ lapsed }) => !lapsed).map(({ path }) => path);
  const names = (value?.listing.directories ?? []).filter((name) => name !== ".git").sort(naturally);
  const inner = [...names.map((name) => join(shown, name)), ...mounts].filter((path) => !paths.includes(path));
  /** @type {{path: string, label?: string, icon: IconName}[]} */
  const ways = inner.map((path) => ({
    path,
    label: moves.nameOf(path),
    icon: mounts.includes(path) ? "box" : "folder",
  }));
  if (shown) ways.unshift({ path: parentOf(shown), label: `Up to ${moves.nameOf(parentOf(shown))}`, icon: "send" });

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const all = buttons();
    const now = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const starts = (/** @type {HTMLElement} */ button) =>
      button.textContent?.trim().toLowerCase().startsWith(event.key.toLowerCase());
    const isLetter = /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey;
    const to = { ArrowDown: (now + 1) % all.length, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? isLetter && [...all.slice(now + 1), ...all].find(starts) : all.at(to);
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
  // Closing, unlike removing, gives the focus back.
  const close = () => list.current?.closest("dialog")?.close();
  function move() {
    close();
    moves.into(paths, shown);
  }
  const where = [client.state.project?.name, ...shown.split("/")].filter(Boolean).join(" / ");
  return html`<${Dialog} title="Move ${describePaths(paths)}" className="move-dialog" onClose=${onClose}>
    <div class="dialog-body stack">
      <p class="truncate keep-end" role="status"><bdi dir="ltr"><strong>${where}</strong></bdi></p>
      <div ref=${list} class="move-folders" role="group" aria-label="Folders" onKeyDown=${onKeyDown}>
        ${ways.map(
          (
            { path, label, icon },
            index,
          ) => html`<button key=${path} class="row" tabindex=${index ? -1 : 0} onClick=${() => setDirectory(path)}>
            <${Icon} name=${icon} /><span class="truncate">${label}</span>
          </button>`,
        )}
        ${value && inner.length === 0 && html`<p class="hint">There is no folder in here.</p>`}
      </div>
      <${Failure} error=${error} />
      <div class="row">
        <button class="button primary" disabled=${!value || shown !== directory || !canMove(paths, shown)} onClick=${move}>Move here</button>
        <button class="button" onClick=${close}>Cancel</button>
      </div>
    </div>
  <//>`;
}
