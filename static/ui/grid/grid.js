// One sheet. Only the cells in view are drawn, in a window that stays put while an empty extent scrolls behind it.
import { Failure } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { columnEdges, columnName, columnsBetween, ROW_HEIGHT, rowScale, widthOf } from "./geometry.js";
import { isNumber } from "./rows.js";
import { moved, only, positionOf, rangeOf, within } from "./selection.js";

/** @import { Place } from "../editor/editors.js" */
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

/** @param {{rows: SheetRows, label: string, untyped: boolean, target?: Place | null}} props the first rows are loaded already */
export function Grid({ rows, label, untyped, target }) {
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
    const command = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase();
    const to = moved(event, cursor, fitting);
    if (event.altKey) return;
    if (to) moveTo(to, event.shiftKey);
    else if (command === "c") copying.run(async () => navigator.clipboard.writeText(await rows.text(range)));
    else if (command === "a") choose({ anchor: { row: Infinity, column: Infinity }, cursor: { row: 0, column: 0 } });
    else return;
    event.preventDefault();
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
    const pointed = (/** @type {MouseEvent} */ event) => point(event, row, column);
    return html`<div key=${column} role="gridcell" aria-colindex=${column + 2} aria-selected=${selected}
      id=${current ? `${cursorId}-${row}-${column}` : undefined} class=${current ? "grid-cursor" : undefined}
      data-marked=${row === marked?.row && column === marked.column ? "" : undefined} data-kind=${kind} style=${place(column)} onMouseDown=${pointed} onMouseEnter=${pointed}
    >${data?.cells[column]?.slice(0, LONGEST_DRAWN)}</div>`;
  }

  const cursorDrawn = shown.includes(cursor.row) && columns.includes(cursor.column);
  const extent = { width: `${gutter + edges[rows.columnCount]}px`, height: `${view.height + lastTop * step}px` };
  return html`<div class="grid-value row">
      <span class="hint">${columnName(cursor.column)}${cursor.row + 1}</span>
      <div class="grow" tabindex="0" role="group" aria-label="The cell’s whole text">${rows.at(cursor.row)?.cells[cursor.column]}</div>
    </div>
    <${Failure} error=${error ?? copying.error} />
    <div class="grid" ref=${view.ref} role="grid" tabindex="0" aria-label=${label} aria-readonly="true"
      aria-multiselectable="true" aria-rowcount=${rows.rowCount + 1} aria-colcount=${rows.columnCount + 1}
      aria-busy=${!error && shown.some((row) => !rows.at(row))}
      aria-activedescendant=${cursorDrawn ? `${cursorId}-${cursor.row}-${cursor.column}` : undefined}
      style=${{ "--gutter": `${gutter}px`, "--row": `${ROW_HEIGHT}px` }} onScroll=${view.measure} onKeyDown=${onKeyDown}>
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
    </div>`;
}
