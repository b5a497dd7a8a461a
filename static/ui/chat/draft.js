// The message being written, and those sent but not yet in the conversation. Both survive a reload of the tab.
import { Observable } from "../../observable.js";

/**
 * Something attached, or on its way to be.
 * @typedef {object} Pill
 * @property {string} id
 * @property {string} name
 * @property {"arriving" | "ready" | "refused"} status
 * @property {"file" | "folder" | "image"} kind
 * @property {string} [detail] its size, or how it is attached
 * @property {string} [note] a warning, or why it was refused
 * @property {number} [progress] from 0 to 1
 * @property {string} [path]
 * @property {string} [sendAs] a scaled copy to send in its place
 * @property {string[]} [copies] what was created for it, and goes when it is removed
 * @property {boolean} [mounted] whether `path` was mounted for it
 * @property {File} [picture]
 */

/** @typedef {{text: string, pills: Pill[]}} Message */

/** @type {Map<string, Draft>} A draft outlives the chat that shows it, as its imports and messages do. */
const drafts = new Map();

/** @param {string} project an id, or for an edit that of the project and the message's turn */
export function draftOf(project) {
  const draft = drafts.get(project) ?? new Draft(`alcove.draft.v1.${project}`);
  drafts.set(project, draft);
  return draft;
}

export class Draft extends Observable {
  text = "";
  /** @type {Pill[]} */
  pills = [];
  /** @type {Set<Message>} */
  #underWay = new Set();
  #key;

  /** @param {string} key in sessionStorage */
  constructor(key) {
    super();
    this.#key = key;
    try {
      const { text, pills } = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? this;
      this.text = text;
      this.pills = pills;
    } catch {
      // Without storage there is no draft to come back to.
    }
  }

  get isEmpty() {
    return !this.text.trim() && this.pills.every(({ status }) => status === "refused");
  }

  /** @param {Partial<Message>} change */
  set(change) {
    Object.assign(this, change);
    this.#save();
    this.notify();
  }

  /**
   * @param {Pill} pill
   * @param {Partial<Pill>} change
   */
  update(pill, change) {
    Object.assign(pill, change);
    this.set({});
  }

  /** Resolves once nothing is arriving. */
  async settled() {
    while (this.pills.some(({ status }) => status === "arriving")) await this.nextChange();
  }

  /** Empties the box. The message is kept until `forget` or `takeBack`. */
  take() {
    const message = { text: this.text, pills: this.pills.filter(({ status }) => status === "ready") };
    this.#underWay.add(message);
    this.set({ text: "", pills: [] });
    return message;
  }

  /**
   * Keeps a message that was not written in the box as `take` would.
   * @param {Message} message
   */
  hold(message) {
    this.#underWay.add(message);
    this.#save();
  }

  /** @param {Message} message */
  forget(message) {
    this.#underWay.delete(message);
    this.#save();
  }

  /** @param {Message} message */
  takeBack(message) {
    this.#underWay.delete(message);
    this.set(joined([message, this]));
  }

  #save() {
    const { text, pills } = joined([...this.#underWay, this]);
    const ready = pills.filter(({ status }) => status === "ready").map((pill) => ({ ...pill, picture: undefined }));
    try {
      // Should the new draft not fit, an older one must not come back in its place.
      sessionStorage.removeItem(this.#key);
      if (text || ready.length > 0) sessionStorage.setItem(this.#key, JSON.stringify({ text, pills: ready }));
    } catch {
      // Full or forbidden storage must not get in the way of typing.
    }
  }
}

/** @param {Message[]} messages */
function joined(messages) {
  return { text: messages.flatMap(({ text }) => text || []).join("\n"), pills: messages.flatMap(({ pills }) => pills) };
}
