// A list of changed files that stays readable with thousands: grouped by what is done and where, counted and searchable.
import { reveal } from "../diff.js";
import { parentOf } from "../files/paths.js";
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { html, useMemo, useState } from "../preact.js";

/** @import { Diff } from "../../protocol.js" */
/** @import { Children, EventOn } from "../preact.js" */
/** @typedef {Pick<Diff, "path" | "status"> & Partial<Diff>} Item */
/** @typedef {{key: string, verb: string, from?: string, to: string, items: Item[]}} Group */
/**
 * @typedef {object} Drawing
 * @property {(item: Item, name: Children) => Children} row
 * @property {(items: Item[], label: string) => Children} [control] stands before a group, and before the count of all that is found
 * @property {(item: Item) => boolean} [mustShow] opens the item's group from the start
 */

const GROUPS_AT_ONCE = 30;
const ROWS_AT_ONCE = 50;
/** Deletions come first, so that no long list can bury one. */
const VERBS = ["Delete", "Change", "Create", "Copy", "Move"];

/** @param {Item} item */
export function verbOf({ status, from, copied }) {
  if (from) return copied ? "Copy" : "Move";
  return { added: "Create", deleted: "Delete" }[status] ?? "Change";
}

/**
 * Groups by directory. Where that gives too many groups, directories further up stand for those below them.
 * @param {Item[]} items
 * @returns {Group[]}
 */
function groupsOf(items, depth = 4) {
  /** @param {string} path */
  const place = (path) => parentOf(path).split("/", depth).join("/");
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const item of items) {
    const [verb, from, to] = [verbOf(item), item.from && place(item.from), place(item.path)];
    const key = `${verb}\n${from}\n${to}`;
    if (!groups.has(key)) groups.set(key, { key, verb, from, to, items: [] });
    groups.get(key)?.items.push(item);
    if (groups.size > GROUPS_AT_ONCE && depth > 0) return groupsOf(items, depth - 1);
  }
  return [...groups.values()].sort((a, b) => VERBS.indexOf(a.verb) - VERBS.indexOf(b.verb));
}

/** @param {{from?: string, to: string}} props */
export function FromTo({ from, to }) {
  const name = (/** @type {string} */ path) => html`<code><bdi dir="ltr">${reveal(path)}</bdi></code>`;
  if (from === undefined || from === to) return name(to);
  return html`${name(from)} <span class="arrow" role="img" aria-label="to">→</span> ${name(to)}`;
}

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase();

/** @param {{items: Item[]} & Drawing} props */
export function FileGroups({ items, ...drawing }) {
  const [wanted, setWanted] = useState("");
  const groups = useMemo(() => groupsOf(items), [items]);
  const found = useMemo(() => {
    const words = folded(wanted.trim());
    /** @param {Item} item */
    const matches = ({ path, from = "" }) => folded(`${from}\n${path}`).includes(words);
    if (!words) return groups;
    return groups
      .map((group) => ({ ...group, items: group.items.filter(matches) }))
      .filter(({ items }) => items.length);
  }, [groups, wanted]);
  const all = found.flatMap((group) => group.items);
  const searching = found !== groups;
  /** @param {KeyboardEvent} event */
  function clearOnEscape(event) {
    if (event.key !== "Escape" || !wanted) return;
    event.stopPropagation(); // it would stop the turn
    setWanted("");
  }
  return html`<div class="row file-search">
      ${all.length > 0 && drawing.control?.(all, searching ? "all the files found" : "all files")}
      <span class="hint" role="status">${searching ? `${all.length.toLocaleString()} found` : formatCount(all.length, "file")}</span>
      <input class="input" type="search" aria-label="Search these files" placeholder="Search these files" value=${wanted}
        onInput=${(/** @type {EventOn<HTMLInputElement>} */ event) => setWanted(event.currentTarget.value)} onKeyDown=${clearOnEscape} />
    </div>
    <div class="file-groups">
      ${found.map(
        (group) => html`<${GroupView} key="${searching}/${group.key}" group=${group} drawing=${drawing}
          startsOpen=${searching || groups.length === 1 || group.items.some((item) => drawing.mustShow?.(item))} />`,
      )}
    </div>`;
}

/** @param {{group: Group, drawing: Drawing, startsOpen: boolean}} props */
function GroupView({ group: { verb, from, to, items }, drawing, startsOpen }) {
  const [open, setOpen] = useState(startsOpen);
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const title = `${verb} ${formatCount(items.length, "file")}`;
  /** @type {(path: string, directory?: string) => string} */
  const below = (path, directory) => (directory ? path.slice(directory.length + 1) : path);
  /** @param {Item} item */
  const row = (item) =>
    drawing.row(item, html`<${FromTo} from=${item.from && below(item.from, from)} to=${below(item.path, to)} />`);
  const hidden = items.length - limit;
  return html`<div class="file-group ${verb.toLowerCase()}">
    <div class="row">
      ${drawing.control?.(items, `${title} in ${to || "."}/`)}
      <button class="group-title" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name="chevron" /><strong class="verb">${title}</strong>
        <span><${FromTo} from=${from === undefined ? from : `${from || "."}/`} to="${to || "."}/" /></span>
      </button>
    </div>
    ${open && html`<ul class="list file-rows">${items.slice(0, limit).map(row)}</ul>`}
    ${
      open &&
      hidden > 0 &&
      html`<button class="button small" onClick=${() => setLimit(limit * 3)}>Show more (${hidden.toLocaleString()} hidden)</button>`
    }
  </div>`;
}
