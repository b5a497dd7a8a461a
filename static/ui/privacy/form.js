// The vault's forms. What is typed stays in the fields alone, and goes once it has been used.
import { Failure, Field } from "../controls.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { unassisted } from "./inputs.js";

/** @import { Children, EventOn } from "../preact.js" */
/** @typedef {Record<string, any>} Fields by name: text, or the File of a file input */

/**
 * @param {object} props
 * @param {string} props.action The button's text.
 * @param {string} [props.tone] The button's class.
 * @param {boolean} [props.focused] Whether the first field takes the focus.
 * @param {(fields: Fields) => Promise<unknown>} props.onSubmit It resolves to false to keep what was typed.
 * @param {() => void} [props.onCancel]
 * @param {Children} props.children
 */
export function VaultForm({ action, tone = "primary", focused = true, onSubmit, onCancel, children }) {
  const { run, pending, error } = useAction();
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  // A dialog that is drawn with the form opens after this, and goes by the attribute.
  useLayoutEffect(() => {
    const first = focused && form.current?.querySelector("input");
    if (first) Object.assign(first, { autofocus: true }).focus();
  }, []);
  /** @param {EventOn<HTMLFormElement>} event */
  function submit(event) {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.currentTarget));
    if (!pending) run(async () => (await onSubmit(fields)) === false || form.current?.reset());
  }
  return html`<form ref=${form} class="stack" autocomplete="off" onSubmit=${submit}>
    ${children}
    <${Failure} error=${error} />
    <div class="row">
      <button class="button ${tone}">${pending && html`<${Icon} name="spinner" />`}${action}</button>
      ${onCancel && html`<button type="button" class="button quiet" onClick=${onCancel}>Cancel</button>`}
    </div>
  </form>`;
}

/** @param {{label: string, hint?: string}} props and any attributes of an input */
export function PrivateField({ label, hint, ...attributes }) {
  return html`<${Field} label=${label} hint=${hint}><input class="input" required ...${unassisted} ...${attributes} /><//>`;
}

/** @param {{label: string, name?: string}} props */
export function Password({ label, name = "password" }) {
  return html`<${PrivateField} label=${label} name=${name} type="password" />`;
}

/** Read it with `newPassword`. */
export function NewPassword() {
  return html`<div class="field-pair">
    <${PrivateField} label="New password" name="next" type="password" placeholder="At least 8 characters" />
    <${Password} label="Repeat it" name="again" />
  </div>`;
}

/** @param {Fields} fields */
export function newPassword({ next, again }) {
  if (next !== again) throw new Error("The two passwords differ. Type them again.");
  return next;
}
