// The keys of a tree, as the ARIA authoring practices give them.
import { movable } from "./moves.js";
import { directoryAt } from "./outline.js";
import { parentOf } from "./paths.js";

/** @import { Commands } from "./commands.js" */
/** @import { Item } from "./directory.js" */
/** @import { Outline } from "./outline.js" */

/** Letters typed closer together than this are one word. */
const TYPING_MS = 700;

export class TreeKeys {
  #typed = "";
  #typedAt = 0;
  #outline;

  /** @param {Outline} outline */
  constructor(outline) {
    this.#outline = outline;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {{commands: Commands, page: number, showMenu: () => void}} tree `page` is the number of rows in view
   * @returns {(() => unknown) | undefined} what the key does, if anything
   */
  actionFor(event, { commands, page, showMenu }) {
    const outline = this.#outline;
    const { index, rows, selected, selection } = outline;
    /** @type {(action: string, act: (item: Item) => void) => () => void} */
    const onOne = (action, act) => () => {
      const [item, ...others] = selection.items;
      if (others.length > 0) commands.askForOne(action);
      else if (item && !item.mount) act(item);
    };
    const remove = onOne("delete", (item) => commands.remove(item));
    if (event.metaKey && event.key === "Backspace") return remove;
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (modified) return event.altKey || event.shiftKey ? undefined : this.#shortcut(event, commands);
    const typing = event.timeStamp - this.#typedAt < TYPING_MS && this.#typed !== "";
    if (event.key.length === 1 && (event.key !== " " || typing)) return () => this.#seek(event, typing);
    this.#typed = "";

    /** @param {number} to */
    const go = (to) => () => {
      const row = Math.min(Math.max(to, 0), rows.length - 1);
      if (event.shiftKey && row >= 0) selection.extend(row);
      else outline.select(row);
    };
    const activate = selected && (() => commands.activate(selected));
    return {
      ArrowDown: go(index + 1),
      ArrowUp: go(index - 1),
      PageDown: go(index + page),
      PageUp: go(index - page),
      Home: go(0),
      End: go(rows.length),
      ArrowRight: () => this.#descend(),
      ArrowLeft: () => this.#ascend(),
      Enter: activate,
      " ": selected && selection.isPicking ? () => selection.toggle(index) : activate,
      Escape: outline.cut.size > 0 ? () => outline.setCut([]) : selected && (() => outline.select(-1)),
      F2: onOne("rename", (item) => commands.rename(item)),
      Delete: remove,
      F10: event.shiftKey ? showMenu : undefined,
    }[event.key];
  }

  /**
   * What a key does with Ctrl or Cmd.
   * @param {KeyboardEvent} event
   * @param {Commands} commands
   */
  #shortcut({ key, code }, commands) {
    const outline = this.#outline;
    const { index, rows, selected, selection, cut } = outline;
    // A layout without Latin letters goes by the key's place.
    const name = /^[ -~]+$/.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
    return {
      arrowdown: () => selection.pass(Math.min(index + 1, rows.length - 1)),
      arrowup: () => selection.pass(Math.max(index - 1, 0)),
      " ": selected && (() => selection.toggle(index)),
      a: () => selection.siblings(),
      x: () => commands.moves.cut(movable(selection.items)),
      // With nothing cut, the browser pastes what is on the clipboard.
      v: cut.size > 0 ? () => commands.moves.paste(directoryAt(selected)) : undefined,
    }[name];
  }

  #descend() {
    const outline = this.#outline;
    const { index, rows, selected } = outline;
    if (selected?.kind !== "directory") return;
    if (!outline.opened(selected.path)) outline.setOpen(selected.path, true);
    else if (rows[index + 1]?.level > rows[index].level) outline.select(index + 1);
  }

  #ascend() {
    const outline = this.#outline;
    const path = outline.selected?.path;
    if (!path) return;
    if (outline.opened(path)) outline.setOpen(path, false);
    else if (parentOf(path)) outline.reveal(parentOf(path));
  }

  /**
   * Goes to the next name that starts with what was typed. Repeating one letter steps through its names.
   * @param {KeyboardEvent} event
   * @param {boolean} typing
   */
  #seek({ key, timeStamp }, typing) {
    const { rows, index } = this.#outline;
    const letter = key.toLowerCase();
    const word = (typing ? this.#typed : "") + letter;
    this.#typed = word;
    this.#typedAt = timeStamp;
    /** @type {(prefix: string, from: number) => number} */
    const find = (prefix, from) => {
      for (let step = 0; step < rows.length; step++) {
        const at = (from + step) % rows.length;
        if (rows[at].item.name.toLowerCase().startsWith(prefix)) return at;
      }
      return -1;
    };
    let found = typing ? find(word, Math.max(index, 0)) : -1;
    if (found < 0 && word === letter.repeat(word.length)) found = find(letter, index + 1);
    if (found >= 0) this.#outline.select(found);
  }
}
