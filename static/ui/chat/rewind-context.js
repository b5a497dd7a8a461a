// What the controls among the entries share with rewind.js, which does their work.
import { createContext } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry } from "../../protocol.js" */
/** @import { Parting } from "../versions.js" */
/** @import { Message } from "./draft.js" */

/**
 * @typedef {object} Rewind
 * @property {Entry} to a message that began a turn
 * @property {() => Message | Promise<Message>} message what takes its place
 * @property {boolean} sends whether that is sent, or only put into the prompt box
 * @property {() => void} [onTaken] called once the prompt box keeps the message
 */

/**
 * What the controls among the entries need.
 * @typedef {object} Rewinder
 * @property {Client} client
 * @property {boolean} busy
 * @property {Entry[]} entries
 * @property {(message?: Entry) => Parting[]} partingsAt without a message, those that no message follows yet
 * @property {(rewind: Rewind) => void} rewind
 * @property {(work: () => unknown) => void} run shows a failure
 */

export const RewindContext = createContext(/** @type {Rewinder | null} */ (null));

/** @param {Entry} entry */
export const beginsTurn = ({ kind, steering }) => kind === "user" && !steering;
