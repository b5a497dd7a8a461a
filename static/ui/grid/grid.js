// One sheet. Only the cells in view are drawn, in a window that stays put while an empty extent scrolls behind it.
import { Failure } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { CellInput, FormulaBar, startsTyping } from "./cell-input.js";
import { columnEdges, columnName, columnsBetween, ROW_HEIGHT, rowScale, widthOf } from "./geometry.js";
import { isNumber, shownIn } from "./rows.js";
import { moved, only, positionOf, rangeOf, within } from "./selection.js";

/** @import { Place } from "../editor/editors.js" */
/** @import { CellEdits } from "./edits.js" */
/** @import { SheetRows } from "./rows.js" */
/** @import { Position } from "./selection.js" */

/** No column is wide enough for more; the line above the grid has the whole text. */
const LONGEST_DRAWN = 200;

/** A scrolling element's position and size. */
function useView() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [view, setView] = useState({ x: 0, y: 0, width: 0, height: 0 });
  const element = () => /** @type {HTMLElement} */ (ref.current);
  function measure() {
    const { scrollLeft: x, scrollTop: y, clientWidth: width, clientHeight: height } = element();
    setView({ x, y, width, height });
  }
  useLayoutEffect(() => {
    const resizes = new ResizeObserver(measure);
    resizes.observe(element());
    return () => resizes.disconnect();
  }, []);
  return { ref, element, measure, ...view };
}

/**
 * The first rows are loaded already.
 * @param {{rows: SheetRows, edits: CellEdits, label: string, untyped: boolean, target?: Place | null}} props
 */
export function Grid({ rows, edits, label, untyped, target }) {
  const editors = useEditors();
  const view = useView();
  const cursorId = useId();
  const copying = useAction();
  const [chosen, choose] = useState(only({ row: 0, column: 0 }));
  const [anchor, cursor] = [within(chosen.anchor, rows), within(chosen.cursor, rows)];
  const range = rangeOf({ anchor, cursor });

  const edges = useMemo(() => columnEdges(rows), [rows]);
  const gutter = widthOf(Math.max(String(rows.rowCount).length, 3));
  const { fitting, lastTop, step } = rowScale(rows.rowCount, view.height);
  const top = Math.min(Math.max(Math.round(view.y / step), 0), lastTop);
  const shown = Array.from({ length: Math.min(fitting + 1, rows.rowCount - top) }, (_, offset) => top + offset);
  const columns = columnsBetween(edges, view.x, view.x + view.width - gutter);
  const { error } = useLoaded(() => rows.load(top, top + fitting), [rows, top, fitting]);

  useEffect(() => {
    if (editors.destination?.focus) view.element().focus();
    editors.destination = null;
  }, [editors.destination]);

  const marked = positionOf(target?.cell);
  useEffect(() => {
    if (!marked || !view.height) return;
    const to = within(marked, rows);
    choose(only(to));
    const left = edges[to.column + 1] + gutter > view.width ? edges[to.column] - view.width / 3 : 0;
    view.element().scrollTo(left, Math.max(to.row - Math.floor(fitting / 3), 0) * step);
    view.measure();
  }, [target, view.height > 0]);

  // A refusal, an undo and a redo each lead back to their cell.
  useLayoutEffect(() => {
    if (edits.visit?.sheet !== rows.name || !view.height) return;
    moveTo(edits.visit, false);
    edits.visit = null;
  }, [edits.visit, view.height > 0]);

  const draft = edits.draft?.sheet === rows.name ? edits.draft : null;
  /** @param {string} [typed] replaces what the cell holds */
  function edit(typed) {
    moveTo(cursor, false);
    edits.begin(rows, cursor, typed);
  }

  /** @type {(down: number, right: number) => void} Typing has ended with a key. */
  function leaveInput(down, right) {
    view.element().focus();
    moveTo({ row: cursor.row + down, column: cursor.column + right }, false);
  }

  /** @type {(to: Position, extend: boolean) => void} */
  function moveTo(to, extend) {
    const { row, column } = within(to, rows);
    choose({ anchor: extend ? anchor : { row, column }, cursor: { row, column } });
    const newTop = Math.min(Math.max(top, row - fitting + 1), row);
    const newLeft = Math.min(Math.max(view.x, edges[column + 1] + gutter - view.width), edges[column]);
    view.element().scrollTo(newLeft, newTop * step);
    view.measure();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const { key, shiftKey } = event;
    const command = (event.ctrlKey || event.metaKey) && `${shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
    const to = moved(event, cursor, fitting, rows.filled);
    const last = { row: rows.filled.rowCount - 1, column: rows.filled.columnCount - 1 };
    // An accent or an input method goes on in the field.
    if (key === "Dead" || key === "Process") return edit("");
    if (startsTyping(event)) edit(key);
    else if (event.altKey) return;
    else if (to) moveTo(to, shiftKey);
    else if (key === "F2" || key === "Enter") edit();
    else if (key === "Delete" || key === "Backspace") edits.clear(rows, range);
    else if (key === "Escape" && (edits.notice || draft)) edits.cancel();
    else if (command === "z") edits.undo();
    else if (command === "y" || command === "shift+z") edits.redo();
    else if (command === "c") copying.run(async () => navigator.clipboard.writeText(await rows.text(range)));
    else if (command === "a") choose({ anchor: last, cursor: { row: 0, column: 0 } });
    else return;
    event.preventDefault();
  }

  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (!text) return;
    moveTo(cursor, false);
    edits.paste(rows, cursor, text);
  }

  /** @type {(event: MouseEvent, row: number, column: number) => void} */
  function point({ type, buttons, shiftKey }, row, column) {
    if (buttons !== 1) return;
    if (type === "mousedown") choose({ anchor: shiftKey ? anchor : { row, column }, cursor: { row, column } });
    else if (document.activeElement === view.element()) choose({ anchor, cursor: { row, column } });
  }

  /** @param {number} column */
  const place = (column) => ({
    width: `${edges[column + 1] - edges[column]}px`,
    marginLeft: `${column === columns[0] ? edges[column] : 0}px`,
  });

  /** @type {(row: number, column: number) => unknown} */
  function drawCell(row, column) {
    const data = rows.at(row);
    const kind = data && isNumber(data, column, untyped) ? "n" : data?.kinds[column];
    const selected = row >= range.top && row <= range.bottom && column >= range.left && column <= range.right;
    const current = row === cursor.row && column === cursor.column;
    const saving = edits.savingIn(rows.name, row, column);
    const pointed = (/** @type {MouseEvent} */ event) => point(event, row, column);
    return html`<div key=${column} role="gridcell" aria-colindex=${column + 2} aria-selected=${selected}
      id=${current ? `${cursorId}-${row}-${column}` : undefined} class=${current ? "grid-cursor" : undefined}
      data-marked=${row === marked?.row && column === marked.column ? "" : undefined} data-kind=${kind} data-saving=${saving && ""}
      style=${place(column)} onMouseDown=${pointed} onMouseEnter=${pointed} onDblClick=${() => edit()}
    >${(saving?.text ?? shownIn(data, column)).slice(0, LONGEST_DRAWN)}</div>`;
  }

  const cursorDrawn = shown.includes(cursor.row) && columns.includes(cursor.column);
  const extent = { width: `${gutter + edges[rows.columnCount]}px`, height: `${view.height + lastTop * step}px` };
  /** @param {Position} position It stays in sight while the sheet scrolls. */
  const over = ({ row, column }) => ({
    "--left": `${Math.max(gutter + edges[column] - view.x, gutter)}px`,
    "--room": `${view.width}px`,
    "--width": `${edges[column + 1] - edges[column]}px`,
    top: `${Math.min(Math.max(row - top + 1, 1), fitting) * ROW_HEIGHT}px`,
  });
  return html`<${FormulaBar} rows=${rows} edits=${edits} cursor=${cursor} draft=${draft} onLeave=${leaveInput} />
    <${Failure} error=${error ?? copying.error} />
    <div class="grid-frame">
      <div class="grid" ref=${view.ref} role="grid" tabindex="0" aria-label=${label} aria-readonly=${!rows.version}
        aria-multiselectable="true" aria-rowcount=${rows.rowCount + 1} aria-colcount=${rows.columnCount + 1}
        aria-busy=${!error && shown.some((row) => !rows.at(row))}
        aria-activedescendant=${cursorDrawn ? `${cursorId}-${cursor.row}-${cursor.column}` : undefined}
        style=${{ "--gutter": `${gutter}px`, "--row": `${ROW_HEIGHT}px` }} onScroll=${view.measure} onKeyDown=${onKeyDown} onPaste=${onPaste}>
        <div style=${extent}>
          <div class="grid-window" role="rowgroup" style=${{ height: `${view.height}px` }}>
            <div role="row" aria-rowindex="1">
              <div role="columnheader" aria-colindex="1"><span class="visually-hidden">Row</span></div>
              ${columns.map((column) => html`<div key=${column} role="columnheader" aria-colindex=${column + 2} style=${place(column)}>${columnName(column)}</div>`)}
            </div>
            ${shown.map(
              (row) => html`<div key=${row} role="row" aria-rowindex=${row + 2}>
                <div role="rowheader" aria-colindex="1">${row + 1}</div>
                ${columns.map((column) => drawCell(row, column))}
              </div>`,
            )}
          </div>
        </div>
      </div>
      ${draft && !draft.inBar && html`<${CellInput} edits=${edits} draft=${draft} style=${over(draft)} onLeave=${leaveInput} />`}
    </div>`;
}
