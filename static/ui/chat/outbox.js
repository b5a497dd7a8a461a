// The messages that have been sent and are not yet in the conversation, which the chat shows meanwhile.
import { Observable } from "../../observable.js";
import { useObservable } from "../hooks.js";
import { html } from "../preact.js";

/** @import { State } from "../../protocol.js" */
/** @typedef {{id: string, text: string, attachments: string[], conversation: string, steers: boolean}} Outgoing */

class Outbox extends Observable {
  /** @type {Outgoing[]} */
  messages = [];

  /** @param {Outgoing} message */
  add(message) {
    this.messages = [...this.messages, message];
    this.notify();
  }

  /** @param {string} id */
  remove(id) {
    this.messages = this.messages.filter((message) => message.id !== id);
    this.notify();
  }
}

export const outbox = new Outbox();

/**
 * Those of the open conversation. One that waits for a turn's next step is left to the state, which lists it as queued.
 * @param {State} state
 */
export function useOutgoing({ conversation, queued }) {
  /** @param {Outgoing} message */
  const waits = ({ text }) => (text.trim() ? queued?.includes(text) : queued?.length);
  return useObservable(outbox).messages.filter((message) => message.conversation === conversation && !waits(message));
}

/** @param {{messages: Outgoing[]}} props */
export function OutgoingMessages({ messages }) {
  // Screen readers get the message once, when it is stored.
  return messages.map(
    ({ id, text, attachments }) =>
      html`<div key=${id} class="message-outgoing" aria-live="off">${
        text.trim() ? text : attachments.map((path) => path.split("/").at(-1)).join(", ")
      }</div>`,
  );
}
