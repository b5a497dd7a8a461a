import { Failure, IconButton } from "../controls.js";
import { formatWhen } from "../format.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Recent } from "../../host/folders.js" */
/** @import { EventOn } from "../preact.js" */
/** @typedef {{folders: Client["folders"], run: ReturnType<typeof useAction>["run"]}} Means */

const NAMES_SHOWN = 2;
const LONGEST_LABEL = 60;

/** @param {{folders: Client["folders"]}} props */
export function RecentFolders({ folders }) {
  const { run, pending, error } = useAction();
  const recent = useLoaded(() => folders.recent(), [pending]);
  const rows = recent.value?.map((folder, _, all) => {
    const namesakes = all.filter((other) => other !== folder && other.name.normalize() === folder.name.normalize());
    return html`<${Row} key=${folder.id} folder=${folder} namesakes=${namesakes} folders=${folders} run=${run} />`;
  });
  return html`${
    !!rows?.length && html`<div class="stack tight"><h3>Recent folders</h3><ul class="list options">${rows}</ul></div>`
  }
    <${Failure} error=${error ?? recent.error} />`;
}

/**
 * A browser gives no folder's path, so one of several with a name goes by what the fewest of the others hold too.
 * @param {Recent} folder
 * @param {Recent[]} namesakes
 */
function tellApart({ names, openedAt }, namesakes) {
  /** @param {string} name */
  const sharers = (name) => namesakes.filter((other) => other.names.includes(name)).length;
  const own = names.filter((name) => !name.startsWith(".") && sharers(name) < namesakes.length);
  own.sort((a, b) => sharers(a) - sharers(b));
  if (own.length > 0) return `Holds ${own.slice(0, NAMES_SHOWN).join(", ")}`;
  return `Opened ${new Date(openedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" })}`;
}

/** @param {Means & {folder: Recent, namesakes: Recent[]}} props */
function Row({ folder, namesakes, folders, run }) {
  const { id, name, label, openedAt, access } = folder;
  const [labelling, setLabelling] = useState(false);
  const lapsed = access === "lapsed";
  const verb = lapsed ? "Reconnect" : "Open";
  const mark = label || (namesakes.length > 0 ? tellApart(folder, namesakes) : "");
  const fullName = mark ? `${name} (${mark})` : name;
  const opened = !mark.startsWith("Opened ") && `Opened ${formatWhen(openedAt)}`;

  /** @param {string} typed */
  function labelled(typed) {
    setLabelling(false);
    if (typed !== label) run(() => folders.label(id, typed));
  }
  return html`<li class="option item recent-folder">
    <div class="grow">
      <strong class="truncate" title=${name}>${name}</strong>
      ${labelling ? html`<${LabelInput} folder=${folder} onDone=${labelled} />` : html`<span class="hint">${mark}</span>`}
      <span class="hint">${lapsed ? "Needs your permission again" : opened}</span>
    </div>
    ${mark && html`<${IconButton} icon="pencil" label="Label ${fullName}" onClick=${() => setLabelling(true)} />`}
    <button class="button small" aria-label="${verb} ${fullName}" onClick=${() => run(() => folders.reconnect(id))}>
      ${verb}
    </button>
    <${IconButton} icon="close" label="Forget ${fullName}" onClick=${() => run(() => folders.forget(id))} />
  </li>`;
}

/** @param {{folder: Recent, onDone: (label: string) => void}} props */
function LabelInput({ folder: { name, label }, onDone }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => input.current?.focus(), []);

  /** @param {KeyboardEvent & EventOn<HTMLInputElement>} event */
  function pressed(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") event.currentTarget.value = label;
    // Leaving the field saves it.
    event.currentTarget.closest("li")?.querySelector("button")?.focus();
  }
  return html`<input ref=${input} class="input" aria-label="Your label for ${name}" placeholder="Such as “Laptop copy”"
    maxlength=${LONGEST_LABEL} defaultValue=${label} onKeyDown=${pressed}
    onBlur=${(/** @type {EventOn<HTMLInputElement>} */ { currentTarget }) => onDone(currentTarget.value)} />`;
}
