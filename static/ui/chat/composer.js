import { Icon } from "../icons.js";
import { html, useLayoutEffect, useState } from "../preact.js";

/** @import { Children, EventOn } from "../preact.js" */

/**
 * The prompt box. During a turn, a message steers it.
 * `onSend` resolves to whether the message reached the conversation; if not, its text comes back.
 * @param {object} props
 * @param {{current: HTMLTextAreaElement | null}} props.input
 * @param {boolean} props.busy
 * @param {(text: string) => Promise<boolean>} props.onSend
 * @param {() => void} props.onStop
 * @param {Children} props.children controls under the text
 */
export function Composer({ input, busy, onSend, onStop, children }) {
  const [text, setText] = useState("");
  useLayoutEffect(() => input.current?.focus(), []);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (!text.trim()) return;
    setText("");
    input.current?.focus();
    if (!(await onSend(text))) setText((since) => (since ? `${text}\n${since}` : text));
  }

  /** @param {KeyboardEvent} event */
  function sendOnEnter(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
  }

  const action = busy ? "Steer the turn" : "Send";
  return html`<form class="composer" onSubmit=${submit}>
    <textarea ref=${input} name="prompt" aria-label="Message"
      placeholder=${busy ? "Add something, or change course" : "Ask a question, or describe a change"}
      value=${text} onKeyDown=${sendOnEnter}
      onInput=${(/** @type {EventOn<HTMLTextAreaElement>} */ event) => setText(event.currentTarget.value)} />
    <div class="row">
      <div class="grow row">${children}</div>
      <span class="hint composer-keys">${busy ? "Esc to stop" : "Shift+Enter for a new line"}</span>
      ${busy && html`<button type="button" class="button" onClick=${onStop}><${Icon} name="stop" />Stop</button>`}
      <button class="button primary square" aria-label=${action} title="${action} (Enter)" disabled=${!text.trim()}>
        <${Icon} name="send" />
      </button>
    </div>
  </form>`;
}
