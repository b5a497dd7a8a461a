// Small pieces that many views share.
import { Icon } from "./icons.js";
import { html, useId, useLayoutEffect, useRef } from "./preact.js";

/** @import { IconName } from "./icons.js" */
/** @import { Children, EventOn } from "./preact.js" */

const toneIcons = { info: "info", success: "check", warning: "alert", error: "alert" };

/** @param {{tone: keyof typeof toneIcons, role?: string, children: Children}} props */
export function Note({ tone, role, children }) {
  return html`<div class="note ${tone}" role=${role}>
    <${Icon} name=${toneIcons[tone]} />
    <div class="stack tight grow">${children}</div>
  </div>`;
}

/** @param {{error?: {message: string} | null}} props */
export function Failure({ error }) {
  return error && html`<${Note} tone="error" role="alert"><p><${Advice} text=${error.message} /></p><//>`;
}

/**
 * A message from the core, which puts commands between backticks.
 * @param {{text?: string}} props
 */
export function Advice({ text = "" }) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

/** @param {{icon: IconName, label: string}} props and any attributes of a button */
export function IconButton({ icon, label, ...attributes }) {
  return html`<button type="button" class="button quiet square" aria-label=${label} title=${label} ...${attributes}>
    <${Icon} name=${icon} />
  </button>`;
}

/** @param {{label: string, hint?: string, children: Children}} props */
export function Field({ label, hint, children }) {
  return html`<label class="field">
    <span>${label}</span>${children}${hint && html`<span class="hint">${hint}</span>`}
  </label>`;
}

/**
 * The browser's file chooser, which a click on `input` opens.
 * @param {{input: {current: HTMLInputElement | null}, onFiles: (files: File[]) => void}} props and any attributes of an input
 */
export function FileChooser({ input, onFiles, ...attributes }) {
  /** @param {EventOn<HTMLInputElement>} event */
  function chosen({ currentTarget }) {
    if (currentTarget.files?.length) onFiles([...currentTarget.files]);
    // Otherwise choosing the same file again would not count as a change.
    currentTarget.value = "";
  }
  return html`<input ref=${input} type="file" hidden onChange=${chosen} ...${attributes} />`;
}

/**
 * A list of radio buttons, each with what it means.
 * @param {{label: string, choices: Record<string, {name: string, meaning: string}>, value: string, onChoose: (value: string) => void}} props
 */
export function Choices({ label, choices, value, onChoose }) {
  const group = useId();
  const options = Object.entries(choices).map(
    ([choice, { name, meaning }]) => html`<label class="option">
      <input type="radio" name=${group} checked=${choice === value} onChange=${() => onChoose(choice)} />
      <span><strong>${name}</strong><span class="hint">${meaning}</span></span>
    </label>`,
  );
  return html`<fieldset class="options" aria-label=${label}>${options}</fieldset>`;
}

/**
 * A modal dialog, open for as long as it is drawn. Without `onClose` it cannot be dismissed.
 * @param {{title: string, className?: string, onClose?: () => void, children: Children}} props
 */
export function Dialog({ title, className = "", onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  /** @param {EventOn<HTMLDialogElement>} event */
  const closed = (event) => (onClose ? onClose() : event.currentTarget.showModal());
  return html`<dialog ref=${dialog} class="dialog ${className}" aria-labelledby=${heading} onClose=${closed}>
    <header class="row">
      <h2 id=${heading} class="grow">${title}</h2>
      ${onClose && html`<${IconButton} icon="close" label="Close" onClick=${() => dialog.current?.close()} />`}
    </header>
    ${children}
  </dialog>`;
}
