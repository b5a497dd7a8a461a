// The file that the editor shows goes along with a message, and the prompt box says so.
import { useEditors } from "../editor/editors.js";
import { nameOf } from "../files/paths.js";
import { useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";

/** @import { Editors } from "../editor/editors.js" */
/** @import { OpenFile, UnsavedText } from "../../protocol.js" */
/** @typedef {{open?: OpenFile, unsaved?: UnsavedText[]}} FromEditor */

/** A longer unsaved text is not sent, and so neither is a selection in it. */
const LONGEST_UNSAVED = 4 << 20;

/** `describe` gives what a message should carry now, and `chip` is the control that turns that off. */
export function useOpenFile() {
  const editors = useEditors();
  const [wanted, setWanted] = useState(true);
  return {
    /** @type {(attachments?: string[]) => FromEditor} */
    describe: (attachments = []) => ({
      open: wanted ? describe(editors) : undefined,
      unsaved: unsavedAmong(editors, attachments),
    }),
    chip: editors.active && html`<${Chip} editors=${editors} wanted=${wanted} onToggle=${() => setWanted(!wanted)} />`,
  };
}

/**
 * @param {Editors} editors
 * @returns {OpenFile | undefined}
 */
function describe({ files, active, selection }) {
  const file = files.find(({ path }) => path === active);
  if (!file) return undefined;
  const unsaved = file.dirty ? file.buffer?.text : undefined;
  if (unsaved && unsaved.length > LONGEST_UNSAVED) return { path: file.path, unsaved: "" };
  return { path: file.path, unsaved, ...selection.lines };
}

/**
 * A mention may be typed in another case, so this gives every text that it could mean, and the core picks.
 * @param {Editors} editors
 * @param {string[]} attachments
 */
function unsavedAmong({ files }, attachments) {
  const fold = (/** @type {string} */ path) => path.normalize().toLowerCase();
  const attached = new Set(attachments.map(fold));
  return files
    .filter(({ path, dirty }) => dirty && attached.has(fold(path)))
    .map(({ path, buffer, draft }) => ({ path, text: buffer?.text ?? draft?.record?.text ?? "" }));
}

/** @param {{editors: Editors, wanted: boolean, onToggle: () => void}} props */
function Chip({ editors, wanted, onToggle }) {
  const { lines } = useObservable(editors.selection);
  const place = !lines
    ? ""
    : lines.first === lines.last
      ? `, line ${lines.first}`
      : `, lines ${lines.first}–${lines.last}`;
  const verb = lines ? "Sends" : "Mentions";
  const what = lines ? "The file’s name and the selected lines" : "The file’s name";
  const title = wanted
    ? `${what} will go along with your message. Click to leave out.`
    : "Click to tell the model what is open.";
  return html`<button type="button" class="button quiet small composer-open" aria-pressed=${wanted} title=${title} onClick=${onToggle}>
    <${Icon} name="eye" /><span class="truncate">${wanted ? verb : "Leaves out"} ${nameOf(editors.active ?? "")}${place}</span>
  </button>`;
}
