// What the model is told in every conversation of this project.
import { Failure, IconButton } from "./controls.js";
import { useAction, useCounter, useLoaded } from "./hooks.js";
import { html, useLayoutEffect, useRef, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { Note as ProjectNote, State } from "../protocol.js" */
/** @import { EventOn } from "./preact.js" */

/** @param {{client: Client, state: State}} props */
export function Notes({ client, state }) {
  const [version, reload] = useCounter();
  useLayoutEffect(() => client.on("entry", ({ kind }) => kind === "result" && reload()), [client]);
  const load = () => client.call("notes.list");
  const notes = useLoaded(load, [version]);
  const { run, error } = useAction();
  const heading = useRef(/** @type {HTMLElement | null} */ (null));

  /** @type {(text: string, id?: string) => Promise<void>} */
  const save = (text, id) => client.call("notes.save", { id, text }).then(reload);
  /** @param {ProjectNote} note */
  async function remove({ id, text }) {
    if (!confirm(`Delete this note?\n\n${text}`)) return;
    await client.call("notes.delete", { id });
    heading.current?.focus();
    reload();
  }

  const rows = notes.value?.map(
    (note) => html`<${NoteRow} key=${note.id} text=${note.text} onDelete=${() => run(() => remove(note))}
      onSave=${(/** @type {string} */ text) => save(text, note.id)} />`,
  );
  return html`<div class="stack tight">
      <h3 ref=${heading} tabindex="-1">Notes on ${state.project?.name}</h3>
      <p class="hint">
        The model reads these in each new conversation. They are kept in this browser, not in the folder.
        ${rows?.length === 0 && " There are none yet: add one, or ask Alcove to remember something."}
      </p>
      ${!!rows?.length && html`<ul class="list options">${rows}</ul>`}
      <${Failure} error=${error ?? notes.error} />
    </div>
    <${NoteForm} label="New note" action="Add note" onSave=${save} />`;
}

/** @param {{text: string, onSave: (text: string) => Promise<void>, onDelete: () => void}} props */
function NoteRow({ text, onSave, onDelete }) {
  // Null until the first edit, so that only an edit moves the focus.
  const [editing, setEditing] = useState(/** @type {boolean | null} */ (null));
  const row = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (editing !== null) row.current?.querySelector(editing ? "textarea" : "button")?.focus();
  }, [editing]);
  const close = () => setEditing(false);
  return html`<li ref=${row} class="option item">
    ${
      editing
        ? html`<div class="grow"><${NoteForm} label="Text of the note" action="Save" initial=${text} onCancel=${close}
            onSave=${(/** @type {string} */ edited) => onSave(edited).then(close)} /></div>`
        : html`<p class="grow note-text">${text}</p>
            <${IconButton} icon="pencil" label="Edit note: ${text}" onClick=${() => setEditing(true)} />
            <${IconButton} icon="trash" label="Delete note: ${text}" onClick=${onDelete} />`
    }
  </li>`;
}

/**
 * The text stays in the box until it has been saved.
 * @param {{label: string, action: string, initial?: string, onSave: (text: string) => Promise<void>, onCancel?: () => void}} props
 */
function NoteForm({ label, action, initial = "", onSave, onCancel }) {
  const [text, setText] = useState(initial);
  const { run, pending, error } = useAction();
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (text.trim() && !pending) run(() => onSave(text.trim()).then(() => setText("")));
  }
  /** @param {KeyboardEvent} event */
  function keyDown(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) submit(event);
    if (event.key === "Escape" && onCancel) {
      event.preventDefault();
      onCancel();
    }
  }
  return html`<form class="stack tight" onSubmit=${submit}>
    <textarea class="input" name="note" aria-label=${label} placeholder="For example: dates are written day first"
      value=${text} onKeyDown=${keyDown}
      onInput=${(/** @type {EventOn<HTMLTextAreaElement>} */ event) => setText(event.currentTarget.value)} />
    <${Failure} error=${error} />
    <div class="row">
      <button class="button" disabled=${!text.trim()}>${action}</button>
      ${onCancel && html`<button type="button" class="button quiet" onClick=${onCancel}>Cancel</button>`}
    </div>
  </form>`;
}
