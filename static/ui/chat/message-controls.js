// The controls among the entries that lead back: Edit, Rewind, Retry, and the arrows between versions.
import { IconButton } from "../controls.js";
import { nameOf } from "../files/paths.js";
import { useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useContext, useLayoutEffect, useRef, useState } from "../preact.js";
import { draftOf } from "./draft.js";
import { bringIntoView } from "./found.js";
import { mentionedPaths } from "./mentions.js";
import { Pills } from "./pills.js";
import { beginsTurn, RewindContext } from "./rewind-context.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry } from "../../protocol.js" */
/** @import { Children, EventOn } from "../preact.js" */
/** @import { Parting } from "../versions.js" */
/** @import { Draft, Message, Pill } from "./draft.js" */
/** @import { Rewinder } from "./rewind-context.js" */

/** The core puts this after the path of a file whose unsaved typing it has sent. */
const UNSAVED_LABEL = / with unsaved changes$/;

const useRewinder = () => /** @type {Rewinder} */ (useContext(RewindContext));

/**
 * Sent messages as they were in the prompt box. A file that the text mentions gets no pill, and so goes with its mention.
 * @param {Client} client
 * @param {Entry[]} entries
 * @returns {Promise<Message>}
 */
async function asWritten(client, entries) {
  const text = entries.flatMap((entry) => entry.text || []).join("\n\n");
  const mentioned = await mentionedPaths(client, text);
  const attached = entries
    .flatMap(({ attachments }) => attachments ?? [])
    .map((one) => ({ ...one, path: one.path.replace(UNSAVED_LABEL, "") }))
    .filter(({ path }) => !mentioned.includes(path));
  /** @type {Pill[]} */
  const pills = attached.map(({ path, image }) => {
    return { id: crypto.randomUUID(), name: nameOf(path), status: "ready", kind: image ? "image" : "file", path };
  });
  return { text, pills };
}

/**
 * A message of the user's, with its controls. An edit that has not been sent is kept like the prompt box's text.
 * @param {{entry: Entry, children: Children}} props
 */
export function Revisable({ entry, children }) {
  const { client, busy, partingsAt, rewind, run } = useRewinder();
  const edit = useObservable(draftOf(`${client.state.project?.id}.${entry.turn}`));
  const [stage, setStage] = useState(/** @type {"" | "opened" | "closed"} */ (""));
  const controls = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (stage === "closed") controls.current?.querySelector(/** @type {"button"} */ (":scope > button"))?.focus();
  }, [stage]);
  if (!beginsTurn(entry)) return children;

  async function open() {
    edit.set(await asWritten(client, [entry]));
    setStage("opened");
  }
  const discard = () => edit.set({ text: "", pills: [] });
  function cancel() {
    discard();
    setStage("closed");
  }
  const send = () =>
    rewind({ to: entry, message: () => ({ text: edit.text, pills: edit.pills }), sends: true, onTaken: discard });
  if (stage === "opened" || !edit.isEmpty) {
    return html`<${MessageEditor} edit=${edit} sent=${entry.text ?? ""} busy=${busy} focused=${stage === "opened"}
      onSend=${send} onCancel=${cancel} />`;
  }
  return html`${children}<div ref=${controls} class="row message-controls">
    ${partingsAt(entry).map((parting) => html`<${VersionArrows} ...${parting} />`)}
    <${IconButton} icon="pencil" label="Edit this message" disabled=${busy} onClick=${() => run(open)} />
    <${IconButton} icon="undo" label="Rewind to before this message" disabled=${busy}
      onClick=${() => rewind({ to: entry, message: () => asWritten(client, [entry]), sends: false })} />
  </div>`;
}

/** @param {{edit: Draft, sent: string, busy: boolean, focused: boolean, onSend: () => void, onCancel: () => void}} props */
function MessageEditor({ edit, sent, busy, focused, onSend, onCancel }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => {
    if (!focused) return;
    box.current?.focus();
    box.current?.setSelectionRange(edit.text.length, edit.text.length);
  }, [focused]);

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!busy && !edit.isEmpty) onSend();
  }
  /** @param {KeyboardEvent} event */
  function pressed(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey && event.target === box.current) submit(event);
    if (event.key !== "Escape") return;
    event.preventDefault(); // it would stop the turn
    if (edit.text === sent || !edit.text.trim() || confirm("Discard your changes to this message?")) onCancel();
  }
  /** @param {Pill} pill */
  function remove(pill) {
    edit.set({ pills: edit.pills.filter((other) => other !== pill) });
    box.current?.focus();
  }
  return html`<form class="message-editor stack tight" onSubmit=${submit} onKeyDown=${pressed}>
    <${Pills} pills=${edit.pills} onRemove=${remove} />
    <textarea ref=${box} class="input" aria-label="Edited message" value=${edit.text}
      onInput=${(/** @type {EventOn<HTMLTextAreaElement>} */ event) => edit.set({ text: event.currentTarget.value })} />
    <div class="row">
      <p class="hint grow">The version before your edit is kept.</p>
      <button type="button" class="button small" onClick=${onCancel}>Cancel</button>
      <button class="button primary small" disabled=${busy || edit.isEmpty}>Resend</button>
    </div>
  </form>`;
}

/**
 * Has a turn's message answered again, together with what the user added during the turn.
 * @param {{end: Entry}} props
 */
export function RetryButton({ end }) {
  const { client, busy, entries, rewind } = useRewinder();
  /** @type {Entry[]} */
  const messages = [];
  for (let seq = end.seq - 1; seq > 0 && !messages.some(beginsTurn); seq--) {
    const entry = entries[seq - 1];
    // A script that the user ran ends like a turn.
    if (entry?.name === "script" && entry.kind === "command" && entry.turn === end.turn) return null;
    if (entry?.kind === "user") messages.unshift(entry);
  }
  if (!messages.some(beginsTurn)) return null;
  const wanted = { to: messages[0], message: asWritten.bind(null, client, messages), sends: true };
  return html`<${IconButton} icon="reload" label="Retry this reply" disabled=${busy} onClick=${() => rewind(wanted)} />`;
}

/** Ends a version that has been rewound and has no new message yet. */
export function RewoundHere() {
  const { partingsAt } = useRewinder();
  return html`<div class="row rewound">
    <${Icon} name="undo" /><p class="hint grow">Rewound to here. The later messages are kept in another version.</p>
    ${partingsAt().map((parting) => html`<${VersionArrows} ...${parting} />`)}
  </div>`;
}

/** The arrow that was pressed goes with its version, and hands the focus to the same arrow of the next. */
let handedOn = "";

/** @param {Parting} props */
function VersionArrows({ seq, versions }) {
  const { client, busy, run } = useRewinder();
  const group = useRef(/** @type {HTMLElement | null} */ (null));
  const at = versions.indexOf(client.state.conversation);
  useLayoutEffect(() => {
    const pressed = [-1, 1].findIndex((step) => handedOn === `${versions[at]}/${seq}/${step}`);
    if (pressed < 0) return;
    handedOn = "";
    bringIntoView(group.current?.querySelectorAll("button")[pressed] ?? null);
  }, [at]);

  /** @type {(step: number, label: string) => unknown} */
  function arrow(step, label) {
    const id = versions[at + step];
    function show() {
      handedOn = `${id}/${seq}/${step}`;
      run(() => client.call("conversation.open", { id }));
    }
    return html`<${IconButton} icon="chevron" label=${label} aria-disabled=${busy || !id} onClick=${!busy && id ? show : undefined} />`;
  }
  return html`<div ref=${group} class="row version-arrows" role="group" aria-label="Version ${at + 1} of ${versions.length}">
    ${arrow(-1, "Previous version")}<span class="hint">${at + 1} / ${versions.length}</span>${arrow(1, "Next version")}
  </div>`;
}
