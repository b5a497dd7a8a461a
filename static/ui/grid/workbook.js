// A workbook or a delimited file as a grid, with a tab for each sheet.
import { Failure, Field } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { firstVisit, useMarks } from "../editor/marks.js";
import { Bar, Failed, Placeholder, Waiting } from "../editor/notices.js";
import { isDelimited } from "../files/paths.js";
import { formatCount } from "../format.js";
import { useAction, useCounter, useLoaded, useRedraw } from "../hooks.js";
import { html, useId, useLayoutEffect, useMemo, useRef } from "../preact.js";
import { EditNotice } from "./cell-input.js";
import { useCellEdits } from "./edits.js";
import { EncodingBar } from "./encoding.js";
import { SAMPLED_ROWS } from "./geometry.js";
import { Grid } from "./grid.js";
import { SheetRows } from "./rows.js";
import "./style.js";

/** @import { CallError } from "../../host/core.js" */
/** @import { OpenedWorkbook, Sheet } from "../../protocol.js" */
/** @import { OpenFile } from "../editor/file.js" */
/** @import { ViewerProps } from "../editor/viewers.js" */
/** @import { EventOn } from "../preact.js" */

/** @type {WeakMap<OpenFile, string | undefined>} The name of the sheet chosen in each open file. */
const chosen = new WeakMap();

/** @param {ViewerProps} props */
export function GridView({ file, onDetail }) {
  const { host } = useEditors();
  const { path, disk } = file;
  const [attempt, again] = useCounter();
  const { value: book, error } = useLoaded(
    () => host.call("sheet.open", { path }),
    [path, disk?.version, disk?.modified, disk?.size, attempt],
  );
  if (/** @type {CallError | undefined} */ (error)?.data?.cause === "password") {
    return html`<${Unlock} path=${path} onUnlocked=${again} />`;
  }
  const { encoding, unreadable } = error ? {} : (book ?? {});
  const choosing = Boolean(encoding || unreadable || error?.message.includes("give the encoding"));
  const bar =
    choosing && html`<${EncodingBar} path=${path} encoding=${encoding} unreadable=${unreadable} onChosen=${again} />`;
  if (error) return html`${bar}<${Failed} error=${error} retry=${again} />`;
  return book
    ? html`${bar}<${Sheets} file=${file} book=${book} reload=${again} onDetail=${onDetail} />`
    : html`<${Waiting} />`;
}

/** @param {{path: string, onUnlocked: () => void}} props */
function Unlock({ path, onUnlocked }) {
  const { host } = useEditors();
  const { run, pending, error } = useAction();
  /** @param {EventOn<HTMLFormElement>} event */
  function submit(event) {
    event.preventDefault();
    const password = String(new FormData(event.currentTarget).get("password"));
    run(() => host.call("sheet.open", { path, password }).then(onUnlocked));
  }
  const text = "This workbook has a password. Once it is unlocked, the model can read it too, until you reload.";
  return html`<${Placeholder} icon="shield" text=${text}>
    <form class="stack tight grid-unlock" onSubmit=${submit}>
      <${Field} label="Password"><input class="input" type="password" name="password" autocomplete="off" required /><//>
      <button class="button primary" disabled=${pending}>Unlock</button>
      <${Failure} error=${error} />
    </form>
  <//>`;
}

/** @param {ViewerProps & {book: OpenedWorkbook, reload: () => void}} props */
function Sheets({ file, book, reload, onDetail }) {
  const { host } = useEditors();
  const edits = useCellEdits(file, host, book.readOnly ?? "", reload);
  const latest = useRef(/** @type {SheetRows | null} */ (null));
  const redraw = useRedraw();
  const panel = useId();
  const { path } = file;
  const sheets = book.sheets ?? [];
  const target = useTarget(file, sheets);
  if (target?.sheet && firstVisit(file.place)) chosen.set(file, target.sheet);
  const named = sheets.find(({ name }) => chosen.has(file) && name === chosen.get(file));
  const sheet = named ?? sheets.find(({ hidden }) => !hidden) ?? sheets[0] ?? {};
  const index = sheets.indexOf(sheet);
  const version = book.readOnly ? "" : (book.version ?? "");
  const empty = !version && (!sheet.rows || !sheet.columns);

  // While a changed file loads, its old rows stay, and so does the place in them.
  const { value: loaded, error } = useLoaded(async () => {
    if (empty) return null;
    /** @type {ConstructorParameters<typeof SheetRows>[1]} */
    const ask = (start, count) => host.call("sheet.rows", { path, sheet: index, start, count });
    const rows = new SheetRows(sheet, ask, version);
    await rows.load(0, SAMPLED_ROWS);
    if (latest.current?.name === rows.name) await rows.load(...latest.current.viewed);
    return { rows, index };
  }, [book, index]);
  latest.current = loaded?.rows ?? null;
  useLayoutEffect(() => edits.follow(loaded?.rows.version ?? ""), [loaded]);
  useLayoutEffect(() => {
    onDetail(`${formatCount(sheet.rows ?? 0, "row")} × ${formatCount(sheet.columns ?? 0, "column")}`);
    return () => onDetail("");
  }, [book, index]);

  const delimited = isDelimited(path);
  function body() {
    if (error) return html`<${Placeholder} icon="alert" text=${error.message} role="alert" />`;
    if (empty) return html`<${Placeholder} icon="table" text="This ${delimited ? "file" : "sheet"} is empty." />`;
    if (loaded?.index !== index) return html`<${Waiting} />`;
    const cell = !target?.sheet || target.sheet === sheet.name ? target : null;
    const label = delimited ? path : `${sheet.name} in ${path}`;
    return html`<${Grid} key=${index} rows=${loaded.rows} edits=${edits} label=${label} untyped=${delimited} target=${cell} />`;
  }
  /** @param {Sheet} to */
  function choose(to) {
    chosen.set(file, to.name);
    redraw();
  }
  const tabbed = sheets.length > (delimited ? 1 : 0);
  const asPanel = tabbed ? { role: "tabpanel", id: panel, "aria-labelledby": `${panel}-${index}` } : {};
  return html`${!!book.notes?.length && html`<div class="grid-notes" tabindex="0"><${Bar} tone="info" text=${book.notes.join("\n")} /></div>`}
    <div class="grid-panel fill" ...${asPanel}>${body()}</div>
    <${EditNotice} edits=${edits} />
    ${tabbed && html`<${SheetTabs} sheets=${sheets} index=${index} panel=${panel} onChoose=${choose} />`}`;
}

/**
 * The sheet and the cell that the file was opened at, or those of its passage or line.
 * @param {OpenFile} file
 * @param {Sheet[]} sheets
 */
function useTarget(file, sheets) {
  const { place } = file;
  const [mark] = useMarks(file, !place?.cell && (place?.passage || place?.line))?.marks ?? [];
  return useMemo(() => {
    const { sheet, cell } = mark ?? place ?? {};
    if (!sheet || isDelimited(file.path)) return cell ? { cell } : null;
    // A reply may have cut a name with spaces down to its last word.
    const endsSo = (/** @type {Sheet} */ { name }) => ` ${name}`.toLowerCase().endsWith(` ${sheet}`.toLowerCase());
    const named = sheets.find(({ name }) => name === sheet) ?? sheets.find(endsSo);
    return named ? { sheet: named.name, cell } : null;
  }, [place, mark]);
}

/** @param {{sheets: Sheet[], index: number, panel: string, onChoose: (sheet: Sheet) => void}} props */
function SheetTabs({ sheets, index, panel, onChoose }) {
  /** @param {KeyboardEvent & EventOn<HTMLElement>} event */
  function onKeyDown(event) {
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    const at = (next + sheets.length) % sheets.length;
    onChoose(sheets[at]);
    event.currentTarget.querySelectorAll("button")[at].focus();
  }
  return html`<div class="sheet-tabs" role="tablist" aria-label="Sheets" onKeyDown=${onKeyDown}>
    ${sheets.map(
      (sheet, at) => html`<button role="tab" id="${panel}-${at}" aria-selected=${at === index} aria-controls=${panel}
        tabindex=${at === index ? 0 : -1} onClick=${() => onChoose(sheet)}>
        ${sheet.name}${sheet.hidden && html` <span class="hint">(hidden)</span>`}
      </button>`,
    )}
  </div>`;
}
