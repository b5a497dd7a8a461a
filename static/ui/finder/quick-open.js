import { Failure, IconButton } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { Icon } from "../icons.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../preact.js";
import { PathMatch } from "./match.js";
import { usePathMatches } from "./paths.js";

/** @import { Client } from "../../alcove.js" */
/** @import { EventOn } from "../preact.js" */

const LIMIT = 50;

/**
 * Opens a file by a few letters of its path, at a line if ":LINE" or ":LINE:COLUMN" follows.
 * @param {{client: Client, onClose: () => void}} props
 */
export function QuickOpen({ client, onClose }) {
  const editors = useEditors();
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const list = useId();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  const [entered, setEntered] = useState(false);
  const { query, place } = parse(typed);
  const found = usePathMatches(client, query, LIMIT);
  const matches = place && !query && editors.active ? [{ path: editors.active, positions: [] }] : found.matches;
  const current = Math.max(
    matches.findIndex(({ path }) => path === chosen),
    0,
  );

  /** @param {string} path */
  function open(path) {
    // Closing gives the focus back, so it comes before the editor takes it.
    dialog.current?.close();
    onClose();
    editors.open(path, { ...place, focus: true });
  }

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => {
    dialog.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [current, query]);
  // A quick typist's Enter waits for the list.
  useLayoutEffect(() => {
    if (!entered || found.loading) return;
    setEntered(false);
    if (matches.length) open(matches[current].path);
  }, [entered, found.loading]);

  /** @param {KeyboardEvent} event */
  function steer(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setChosen(matches.at((current + step) % matches.length)?.path ?? "");
    else setEntered(true);
  }

  /** @param {EventOn<HTMLInputElement>} event */
  function type(event) {
    setTyped(event.currentTarget.value);
    setChosen("");
  }

  const options = matches.map(
    (match, index) => html`<li id="${list}-${index}" class="row" role="option" aria-selected=${index === current}
      onClick=${() => open(match.path)}><${Icon} name="file" /><${PathMatch} match=${match} /></li>`,
  );
  return html`<dialog ref=${dialog} class="dialog quick-open" aria-label="Go to file" onClose=${onClose}
    onClick=${(/** @type {Event} */ { target }) => target === dialog.current && dialog.current?.close()}>
    <div class="row">
      <${Icon} name=${found.loading ? "spinner" : "search"} />
      <input class="grow" role="combobox" aria-label="File name" placeholder="Type part of a file’s name"
        aria-autocomplete="list" aria-controls=${list} aria-expanded=${matches.length > 0}
        aria-activedescendant=${matches.length ? `${list}-${current}` : undefined}
        autocomplete="off" autocapitalize="off" spellcheck=${false} value=${typed} onInput=${type} onKeyDown=${steer} />
      <${IconButton} icon="close" label="Close" onClick=${() => dialog.current?.close()} />
    </div>
    <ul id=${list} class="list" role="listbox" aria-label="Matching files" tabindex="-1">${options}</ul>
    <footer>
      <${Failure} error=${found.error} />
      <p class="hint" role="status">${!found.error && advice(found.loading, matches.length, query, place?.line)} ${found.note}</p>
    </footer>
  </dialog>`;
}

/** @param {string} typed */
function parse(typed) {
  const [suffix = "", line, column] = typed.match(/:(\d+)(?::(\d+))?:?\s*$|:$/) ?? [];
  const place = line ? { line: Number(line) || 1, column: Number(column) || 1 } : undefined;
  return { query: typed.slice(0, typed.length - suffix.length).trim(), place };
}

/**
 * @param {boolean} loading
 * @param {number} count
 * @param {string} query
 * @param {number} [line]
 */
function advice(loading, count, query, line) {
  if (loading) return "Listing the files…";
  if (!count && !query) return "There are no files yet. Add some under Files.";
  if (!count) return "No file matches. Try fewer letters; ignored files are listed only under Files.";
  if (line) return `Enter opens it at line ${line}.`;
  return count === LIMIT ? `These are the best ${LIMIT}. Type more to narrow them.` : "Add :12 to go to line 12.";
}
