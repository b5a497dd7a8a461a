// The user's changes to the cells of one open workbook: the one being typed, those being saved, and those to undo.
import { Observable } from "../../observable.js";
import { useObservable } from "../hooks.js";
import { workQueue } from "../scheduling.js";
import { addressOf } from "./geometry.js";
import { contentOf, isNumber } from "./rows.js";

/** @import { CallError } from "../../host/core.js" */
/** @import { Host, OpenFile } from "../editor/file.js" */
/** @import { Range, SheetRows } from "./rows.js" */
/** @import { Position } from "./selection.js" */
/** @typedef {Position & {sheet: string}} Cell */
/**
 * @typedef {object} Typing
 * @property {string} text
 * @property {string} was
 * @property {boolean} [replaces] it began with a letter, so the arrow keys still move between cells
 * @property {boolean} [inBar]
 * @property {boolean} [refused] only a key saves it again
 * @property {string} [over] the version that it met, and may now be saved over
 * @typedef {Cell & Typing} Draft
 */

/** Text that would become a formula, a truth value, an amount or a date if it were typed as it is. */
const TAKEN_FOR_MORE = /^(=|'|(true|false)$|(?=\D*\d)\P{L}*$)/iu;

/** A browser shows no lock files, so the core cannot refuse. */
const CLOSE_OFFICE = "\nIf this file is open in Office, close it there without saving, or the change is overwritten.";

/** @type {WeakMap<OpenFile, CellEdits>} They outlive the view, so that a refusal is not lost with it. */
const ofFile = new WeakMap();

/** @type {(file: OpenFile, host: Pick<Host, "call">, readOnly: string, reload: () => void) => CellEdits} */
export function useCellEdits(file, host, readOnly, reload) {
  const edits = ofFile.get(file) ?? new CellEdits(file, host);
  ofFile.set(file, Object.assign(edits, { readOnly, reload }));
  return useObservable(edits);
}

export class CellEdits extends Observable {
  /** Why the file's cells cannot be changed, if so. */
  readOnly = "";
  reload = () => {};
  /** @type {Draft | null} */
  draft = null;
  /** @type {{tone: "info" | "error", text: string, offer?: "undo" | "redo"} | null} */
  notice = null;
  /** @type {Cell | null} Where the grid is to put its cursor. */
  visit = null;

  /** @type {(Draft & {saved?: boolean})[]} Their cells show the typed text until the file has been read again. */
  #saving = [];
  /** The version that the grid shows, and the one that the user's typing builds on. */
  #shown = "";
  #base = "";
  /** @type {Set<string>} The versions that those saves have replaced. */
  #replaced = new Set();
  /** @type {Record<"undo" | "redo", (Cell & {turn: string, undo: string, redo: string})[]>} With the version that each leads to. */
  #history = { undo: [], redo: [] };
  /** @type {Draft[]} Typing that was refused while the user was in another cell. The notice lists it until it is dismissed. */
  #unsaved = [];
  #queue = workQueue();
  #file;
  #host;

  /**
   * @param {OpenFile} file
   * @param {Pick<Host, "call">} host
   */
  constructor(file, host) {
    super();
    this.#file = file;
    this.#host = host;
  }

  /** @param {string} version that of the rows which are now drawn */
  follow(version) {
    this.#shown = version;
    if (this.#replaced.has(version) && version !== this.#base) return;
    this.#saving = this.#saving.filter(({ saved }) => !saved);
    this.#replaced.clear();
    this.notify();
  }

  /** @type {(sheet: string, row: number, column: number) => Draft | undefined} */
  savingIn(sheet, row, column) {
    return this.#saving.findLast((one) => one.row === row && one.column === column && one.sheet === sheet);
  }

  /** @type {(rows: SheetRows, at: Position) => string} What has to be typed to give a cell its content. */
  typedIn(rows, { row, column }) {
    const [data, content] = [rows.at(row), contentOf(rows.at(row), column)];
    const isText = rows.version && data?.kinds[column] === "t" && !data.formulas[column];
    const needsQuote = isText && (TAKEN_FOR_MORE.test(content) || isNumber(data, column, true));
    return this.savingIn(rows.name, row, column)?.text ?? (needsQuote ? `'${content}` : content);
  }

  /** @type {(rows: SheetRows, at: Position, typed?: string, inBar?: boolean) => void} */
  begin(rows, { row, column }, typed, inBar = false) {
    if (this.readOnly) return this.#say("info", this.readOnly);
    if (!rows.at(row)) return;
    if (rows.at(row)?.formulas[column]?.startsWith("{")) {
      return this.#say("info", "This cell is part of an array formula. Change it in a spreadsheet program.");
    }
    if (!this.#saving.length && !this.#replaced.has(this.#shown)) this.#base = this.#shown;
    const was = this.typedIn(rows, { row, column });
    this.draft = { sheet: rows.name, row, column, was, text: typed ?? was, replaces: typed !== undefined, inBar };
    this.notify();
  }

  /** @param {Partial<Typing>} change */
  type(change) {
    if (this.draft) this.draft = { ...this.draft, ...change };
    this.notify();
  }

  cancel() {
    if (!this.draft) this.#unsaved = [];
    if (!this.#unsaved.length) this.notice = null;
    this.draft = null;
    this.notify();
  }

  dismiss = () => {
    this.#unsaved = [];
    this.notice = null;
    this.notify();
  };

  get unsaved() {
    return this.#unsaved.map((draft) => `${addressOf(draft)}: ${draft.text || "(cleared)"}`);
  }

  /** @type {(rows: SheetRows, at: Position, pasted: string) => void} The text waits in the cell for Enter. */
  paste(rows, at, pasted) {
    const text = pasted.replace(/\r?\n$/, "");
    if (this.readOnly || !/[\t\n]/.test(text)) this.begin(rows, at, text);
    else
      this.#say("info", "One cell is pasted at a time here. For a block, paste it in the chat and say where it goes.");
  }

  /** @type {(rows: SheetRows, range: Range) => void} */
  clear(rows, { top, left, bottom, right }) {
    if (this.readOnly || (top === bottom && left === right)) this.begin(rows, { row: top, column: left }, "");
    else this.#say("info", "Cells are cleared one at a time here. Select one, or ask in the chat to clear them all.");
    this.commit();
  }

  /** The next cell can be typed in at once, since saves wait for each other. */
  commit() {
    const { draft } = this;
    if (!draft) return;
    this.draft = null;
    if (draft.over && !this.#saving.length) this.#base = draft.over;
    if (draft.refused && !this.#unsaved.length) this.notice = null;
    if (draft.text !== draft.was) {
      this.#saving.push(draft);
      this.#queue(() => this.#save(draft));
    }
    this.notify();
  }

  /** @param {Draft & {saved?: boolean}} draft */
  async #save(draft) {
    const { sheet, row, column, text } = draft;
    const cell = addressOf(draft);
    try {
      const request = { path: this.#file.path, version: this.#base, sheet, cell, text };
      const { turn, version, note } = await this.#host.call("sheet.set", request);
      this.#replaced.add(this.#base);
      this.#base = version;
      draft.saved = true;
      const step = { sheet, row, column, undo: request.version, redo: version };
      if (turn) this.#history = { undo: [...this.#history.undo, { ...step, turn }], redo: [] };
      this.#unsaved = this.#unsaved.filter((one) => one.sheet !== sheet || addressOf(one) !== cell);
      // An earlier cell's refusal must stay in sight.
      if (turn && !this.draft?.refused && !this.#unsaved.length) {
        const reminder = this.#history.undo.length === 1 ? CLOSE_OFFICE : "";
        this.#say("info", `Saved ${cell}. ${note}`.trim() + reminder, "undo");
      }
    } catch (error) {
      const refusal = /** @type {CallError} */ (error);
      // The grid may still be loading that version when Enter is pressed again.
      const now = refusal.data?.cause === "changed" ? this.#host.call("sheet.open", { path: this.#file.path }) : null;
      draft.over = (await now?.catch(() => null))?.version;
      this.#refuse(draft, refusal);
    }
    this.reload();
  }

  /** @type {(draft: Draft, error: CallError) => void} The typing comes back, unless the user is in another cell by now. */
  #refuse(draft, { data, message }) {
    const changed = data?.cause === "changed";
    this.#saving = this.#saving.filter((one) => one !== draft && !(changed && one.saved));
    const why = changed ? "the file changed while you were typing, and is now shown as it is." : message;
    if (this.draft) {
      this.#unsaved.push(draft);
      return this.draft.refused ? this.notify() : this.#say("error", `${addressOf(draft)} was not saved: ${why}`);
    }
    this.draft = { ...draft, refused: true, replaces: false, inBar: false };
    this.visit = this.draft;
    const next = changed ? " Press Enter to save your text all the same, or Escape to drop it." : "";
    this.#say("error", `${addressOf(draft)} was not saved: ${why}${next}`);
  }

  undo = () => this.#replay("undo", "redo", "Undid");
  redo = () => this.#replay("redo", "undo", "Redid");

  /** @type {(method: "undo" | "redo", opposite: "undo" | "redo", did: string) => Promise<void>} */
  #replay(method, opposite, did) {
    return this.#queue(async () => {
      const step = this.#history[method].at(-1);
      if (!step) return this.#say("info", `There is no change of yours to ${method} here.`);
      try {
        const { left, text } = await this.#host.call(method, { turn: step.turn });
        if (left?.length) throw new Error(text);
        this.#history[opposite].push(...this.#history[method].splice(-1));
        this.#saving = this.#saving.filter(({ saved }) => !saved);
        this.#replaced.add(step[opposite]);
        this.#base = step[method];
        this.visit = { ...step };
        this.#say("info", `${did} the change to ${addressOf(step)}.`, opposite);
        this.reload();
      } catch (error) {
        this.#say("error", /** @type {Error} */ (error).message);
      }
    });
  }

  /** @type {(tone: "info" | "error", text: string, offer?: "undo" | "redo") => void} */
  #say(tone, text, offer) {
    this.notice = { tone, text, offer };
    this.notify();
  }
}
