// One row of the tree.
import { IconButton } from "../controls.js";
import { formatBytes } from "../format.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

/** @import { Commands } from "./commands.js" */
/** @import { Directory, Item } from "./directory.js" */
/** @import { Mark } from "./marks.js" */
/** @import { Outline } from "./outline.js" */

export const ROW_HEIGHT = 26;

/** @param {Element | null} inside anything in the files pane */
export function focusTree(inside) {
  const tree = inside?.closest(".files")?.querySelector("[role=tree]");
  if (tree instanceof HTMLElement) tree.focus();
}

/**
 * The tree handles the row's events, and finds it by `data-index`.
 * @param {{id: string, index: number, outline: Outline, commands: Commands, size?: number, marks: Mark[], receiving: boolean}} props
 */
export function TreeRow({ id, index, outline, commands, size, marks, receiving }) {
  const { item, level, position, siblings } = outline.rows[index];
  const isDirectory = item.kind === "directory";
  const directory = isDirectory && !item.mount?.lapsed ? outline.opened(item.path) : null;
  const loading = Boolean(directory && !directory.items && !directory.error);
  const problem = item.mount?.lapsed ? "Not connected" : directory?.error && "Not readable";
  const isCut = outline.cut.has(item.path);
  const detail = problem || (isCut ? "Cut" : detailOf(item, directory, size));
  const belowMounts = index > 0 && item === outline.root.items?.[0];
  const classes = [
    item.mount && "mount",
    belowMounts && "below-mounts",
    receiving && "receiving",
    isCut && "cut",
    index === outline.index && "cursor",
  ];
  const content =
    outline.naming?.item.path === item.path
      ? html`<${NameField} item=${item} commands=${commands} />`
      : html`<span class="truncate grow tree-name" title=${item.path}>${item.name}</span>
          ${marks.map(({ symbol, label, tone }) => html`<span class="tree-mark ${tone}" role="img" aria-label=${label} title=${label} data-symbol=${symbol} />`)}
          <span class="tree-detail ${problem ? "problem" : ""}">${detail}</span>
          <${IconButton} icon="more" label="More actions" tabindex="-1" aria-hidden="true" />`;

  return html`<div id=${id} role="treeitem" class="tree-row row ${classes.filter(Boolean).join(" ")}"
    style=${{ top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, "--level": level }} data-index=${index}
    aria-level=${level} aria-posinset=${position} aria-setsize=${siblings} aria-selected=${outline.selection.has(item)}
    draggable=${!item.mount && !outline.naming}
    aria-expanded=${isDirectory ? Boolean(directory) : undefined} aria-busy=${loading || undefined}>
    <span class="tree-twist">${isDirectory && html`<${Icon} name=${loading ? "spinner" : "chevron"} />`}</span>
    <${Icon} name=${iconOf(item)} />${content}
  </div>`;
}

/** @param {Item} item */
function iconOf({ kind, name, mount }) {
  if (kind === "directory") return mount?.virtual ? "box" : "folder";
  return /\.(png|jpe?g|gif|webp|svg)$/i.test(name) ? "image" : "file";
}

/**
 * @param {Item} item
 * @param {Directory | null} directory
 * @param {number} [size]
 */
function detailOf({ kind, mount }, directory, size) {
  if (directory?.items?.length === 0) return mount ? "Drop files" : "Empty";
  if (mount) return mount.virtual ? "In browser" : "Attached";
  if (kind === "link") return "Link";
  if (size === undefined) return "";
  return formatBytes(size);
}

/**
 * Enter or leaving the field takes the name, and Escape drops it. A refused name stays, to be corrected.
 * @param {{item: Item, commands: Commands}} props
 */
function NameField({ item, commands }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const tried = useRef(/** @type {string | null} */ (null));
  useLayoutEffect(() => {
    const stem = item.kind === "file" ? item.name.lastIndexOf(".") : -1;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(0, stem > 0 ? stem : item.name.length);
    return () => {
      tried.current = field.current?.value ?? null;
      if (field.current === document.activeElement) focusTree(field.current);
    };
  }, []);

  async function submit() {
    const input = field.current;
    if (!input || input.readOnly) return;
    tried.current = input.value;
    input.readOnly = true;
    await commands.name(item, input.value);
    input.readOnly = false;
  }
  // Going to another window is not leaving the field.
  const leave = () => document.hasFocus() && field.current && field.current.value !== tried.current && submit();
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    if (event.key === "Enter") submit();
    else commands.name(item, "");
  }
  const label = item.name ? "New name" : `Name of the new ${item.kind === "file" ? "file" : "folder"}`;
  return html`<input ref=${field} class="input" aria-label=${label} defaultValue=${item.name}
    autocomplete="off" spellcheck=${false} onKeyDown=${onKeyDown} onBlur=${leave} />`;
}
