// What a command has printed, as lines of styled text. The cursor moves only within the last line, so
// nothing above it can be rewritten.
import { reveal } from "../diff.js";
import { restyle } from "./colours.js";

/** @import { Pen } from "./colours.js" */
/** @typedef {{text: string, pen: Pen}} Piece */
/** @typedef {{number: number, pieces: Piece[]}} Line */

/** Past either of these the oldest lines go. An empty line counts as a piece. */
const MAX_PIECES = 4000;
const MAX_CHARACTERS = 200_000;
/** A longer line is broken. */
const MAX_COLUMNS = 2000;
/** An unfinished sequence that is longer than this is not waited for. */
const MAX_SEQUENCE = 4096;

/** What follows an escape: a control sequence, a string such as a title or a link, or a short sequence. */
const SEQUENCE = String.raw`\[([0-?]*)[ -/]*([@-~])|[\]PX^_][^\x07\x1b\n]*\x07?|[ -/]*[0-~]`;
/** Most output is whole lines of plain text, which need not be taken a character at a time. */
const PLAIN_LINE = String.raw`(?<=\n)([\t\P{Cc}]{1,${MAX_COLUMNS}})\n`;
const TOKEN = new RegExp(String.raw`\x1b(?:${SEQUENCE})|${PLAIN_LINE}|[^]`, "gu");
const OPENING = String.raw`\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*|[ -/]*`;
const UNFINISHED = new RegExp(String.raw`\x1b(?:${OPENING})$`);
const CONTROL = /^(?!\t)\p{Cc}/u;

/** @param {Piece[]} pieces */
const lengthOf = (pieces) => pieces.reduce((sum, { text }) => sum + text.length, 0);

export class Screen {
  /** How many lines have gone from the top. */
  dropped = 0;
  /** @type {Line[]} */
  #lines = [];
  #pieces = 0;
  #characters = 0;
  /** @type {(Piece | undefined)[]} the last line, a character each */
  #cells = [];
  #column = 0;
  /** @type {Pen} */
  #pen = {};
  #held = "";

  /** A finished line is the same object each time. */
  get lines() {
    return this.#cells.length > 0 ? [...this.#lines, this.#lastLine()] : [...this.#lines];
  }

  /** @param {string} chunk may end within an escape sequence */
  write(chunk) {
    const text = this.#held + chunk;
    this.#held = UNFINISHED.exec(text.slice(-MAX_SEQUENCE))?.[0] ?? "";
    for (const [token, parameters, action, line] of text.slice(0, text.length - this.#held.length).matchAll(TOKEN)) {
      if (action) this.#obey(action, parameters);
      else if (line) this.#endLine(this.#numbered([{ text: reveal(line), pen: this.#pen }]));
      else if (token === "\n") this.#endLine();
      else if (token === "\r") this.#column = 0;
      else if (token === "\b") this.#column = Math.max(0, this.#column - 1);
      else if (!CONTROL.test(token)) this.#put(token);
    }
    return this;
  }

  /**
   * @param {string} action
   * @param {string} parameters
   */
  #obey(action, parameters) {
    if (/[<-?]/.test(parameters)) return;
    const count = Number.parseInt(parameters, 10) || 0;
    if (action === "m") this.#pen = restyle(this.#pen, parameters);
    else if (action === "G") this.#column = Math.min(Math.max(count - 1, 0), this.#cells.length);
    else if (action === "K" && count === 1) this.#cells.fill(undefined, 0, this.#column + 1);
    else if (action === "K") this.#cells.splice(count === 2 ? 0 : this.#column);
  }

  /** @param {string} text one character */
  #put(text) {
    if (this.#column === MAX_COLUMNS) this.#endLine();
    this.#cells[this.#column++] = { text, pen: this.#pen };
  }

  /** @returns {Line} */
  #lastLine() {
    /** @type {Piece[]} */
    const pieces = [];
    for (const cell of this.#cells) {
      const last = pieces.at(-1);
      const { text, pen } = cell ?? { text: " ", pen: last?.pen ?? {} };
      if (last?.pen === pen) last.text += text;
      else pieces.push({ text, pen });
    }
    for (const piece of pieces) piece.text = reveal(piece.text);
    return this.#numbered(pieces);
  }

  /** @param {Piece[]} pieces */
  #numbered(pieces) {
    return { number: this.dropped + this.#lines.length, pieces };
  }

  #endLine(line = this.#lastLine()) {
    this.#lines.push(line);
    this.#count(line, 1);
    this.#cells = [];
    this.#column = 0;
    while (this.#pieces > MAX_PIECES || this.#characters > MAX_CHARACTERS) {
      this.#count(/** @type {Line} */ (this.#lines.shift()), -1);
      this.dropped++;
    }
  }

  /**
   * @param {Line} line
   * @param {1 | -1} sign
   */
  #count({ pieces }, sign) {
    this.#pieces += sign * (pieces.length || 1);
    this.#characters += sign * lengthOf(pieces);
  }
}
