// A tab that compares files. Where the two sides come from is its source's business.

/** @import { Comparison, Diff, Question as Approval } from "../../protocol.js" */
/** @import { Host } from "./file.js" */

/**
 * @typedef {object} Source
 * @property {string} id
 * @property {string} title
 * @property {string} empty what to say when there are no files
 * @property {[string, string]} sides what the old and the new text are
 * @property {boolean} live whether it changes as the files do
 * @property {() => Promise<Pick<Diff, "path" | "status">[] | null>} list
 * @property {(path: string) => Promise<Comparison>} compare
 */

export class Review {
  /** Counts the times that the source may have changed. */
  revision = 0;
  selected = "";

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.id = source.id;
  }
}

/**
 * @param {Host} host
 * @returns {Source}
 */
export function conversationSource({ call }) {
  return {
    id: "conversation",
    title: "Changes",
    empty: "No file differs from what it was before this conversation. The files that Alcove changes are listed here.",
    sides: ["Before this conversation", "Now"],
    live: true,
    list: () => call("conversation.changes"),
    compare: (path) => call("conversation.compare", { path }),
  };
}

/**
 * @param {Host} host
 * @param {Approval} approval
 * @returns {Source}
 */
export function approvalSource({ call }, { id, diffs = [] }) {
  return {
    id: `approval:${id}`,
    title: "Proposed change",
    empty: "This question changes no file. Answer it in the chat.",
    sides: ["Now", "If you allow it"],
    live: false,
    list: async () => diffs,
    compare: (path) => call("approval.compare", { id, path }),
  };
}
