// The file tree. Only the rows in view exist, so the focus stays on the tree, which names its active row.
import { html, useId, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { useSizes } from "./follow.js";
import { TreeKeys } from "./keys.js";
import { isWithin } from "./paths.js";
import { ROW_HEIGHT, TreeRow } from "./row.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Commands } from "./commands.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Point } from "./menu.js" */
/** @import { Outline } from "./outline.js" */

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const OVERSCAN = 10;
const SECONDARY_BUTTON = 2;

/**
 * The index of the row that an event came from, or -1.
 * @param {Event} event
 */
export function rowIndexOf({ target }) {
  const row = target instanceof Element ? target.closest("[role=treeitem]") : null;
  return Number(row?.getAttribute("data-index") ?? -1);
}

/**
 * @param {{client: Client, outline: Outline, commands: Commands, epoch: number, marks: Marks[], dropInto: string | null, onMenu: (at: Point) => void}} props
 */
export function Tree({ client, outline, commands, epoch, marks, dropInto, onMenu }) {
  const { rows, index: selected } = outline;
  const { tree, first, page, measure } = useViewport(outline);
  const keys = useMemo(() => new TreeKeys(outline), [outline]);
  const id = useId();

  const start = Math.max(0, first - OVERSCAN);
  const count = Math.max(0, Math.min(rows.length, first + page + OVERSCAN) - start);
  const inView = Array.from({ length: count }, (_, step) => start + step);
  const drawn = selected < 0 || inView.includes(selected) ? inView : [...inView, selected].sort((a, b) => a - b);
  const files = drawn.map((index) => rows[index].item).filter(({ kind, name }) => kind === "file" && name);
  const sizes = useSizes(
    client,
    files.map(({ path }) => path),
    epoch,
  );

  function showMenu() {
    outline.selection.point(outline.index);
    const row = document.getElementById(`${id}-${outline.index}`);
    row?.scrollIntoView({ block: "nearest" });
    const { left, top } = /** @type {Element} */ (row ?? tree.current).getBoundingClientRect();
    onMenu({ x: left + ROW_HEIGHT, y: top + ROW_HEIGHT });
  }
  /** @param {MouseEvent} event */
  function onClick(event) {
    const target = /** @type {Element} */ (event.target);
    if (target.matches("input") || outline.naming) return;
    tree.current?.focus();
    const index = rowIndexOf(event);
    if (target.closest("button")) return menuAt(event);
    if (index >= 0 && event.shiftKey) return outline.selection.extend(index);
    if (index >= 0 && (event.ctrlKey || event.metaKey)) return outline.selection.toggle(index);
    outline.select(index);
    if (outline.selected) commands.activate(outline.selected);
  }
  /** @param {MouseEvent} event */
  function menuAt(event) {
    outline.selection.point(rowIndexOf(event));
    onMenu({ x: event.clientX, y: event.clientY });
  }
  /** @param {MouseEvent} event */
  function onContextMenu(event) {
    if (outline.naming) return;
    event.preventDefault();
    const byKey = event.target === tree.current && event.button !== SECONDARY_BUTTON;
    if (byKey) return showMenu();
    tree.current?.focus();
    menuAt(event);
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const action = !outline.naming && keys.actionFor(event, { commands, page: Math.max(1, page - 1), showMenu });
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return html`<div ref=${tree} class="tree" role="tree" aria-label="Files" aria-multiselectable="true" tabindex="0"
    aria-activedescendant=${selected < 0 ? undefined : `${id}-${selected}`}
    onScroll=${measure} onClick=${onClick} onContextMenu=${onContextMenu} onKeyDown=${onKeyDown}>
    <div role="none" style=${{ height: `${(rows.length + 1) * ROW_HEIGHT}px` }}>
      ${drawn.map((index) => {
        const { path } = rows[index].item;
        return html`<${TreeRow} key=${path} id="${id}-${index}" index=${index} outline=${outline} commands=${commands}
          size=${sizes.get(path)?.size} marks=${marks.flatMap((source) => source.get(path) ?? [])}
          receiving=${Boolean(dropInto && isWithin(path, dropInto))} />`;
      })}
    </div>
  </div>`;
}

/**
 * Tells which rows are in view, and scrolls to the selected one when the outline asks.
 * @param {Outline} outline
 */
function useViewport(outline) {
  const tree = useRef(/** @type {HTMLElement | null} */ (null));
  const [first, setFirst] = useState(0);
  const [page, setPage] = useState(0);
  const revealed = useRef(0);
  function measure() {
    setFirst(Math.floor((tree.current?.scrollTop ?? 0) / ROW_HEIGHT));
    setPage(Math.ceil((tree.current?.clientHeight ?? 0) / ROW_HEIGHT));
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (tree.current) observer.observe(tree.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const box = tree.current;
    if (!box || revealed.current === outline.reveals || outline.index < 0 || page === 0) return;
    revealed.current = outline.reveals;
    const top = outline.index * ROW_HEIGHT;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
    measure();
  });
  return { tree, first, page, measure };
}
