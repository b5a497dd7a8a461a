// The forms that make a watch and a schedule. The core judges what is typed.
import { Advice, Choices, Dialog, Failure, Field } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useId, useState } from "../preact.js";
import { formatMoment } from "./moment.js";
import { NotificationOffer } from "./notifications.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Children, EventOn } from "../preact.js" */
/** @typedef {{client: Client, onClose: () => void}} Props */

const UNATTENDED = "It runs in a conversation of its own, with only the permissions you have already granted.";

const watchJobs = {
  files: { name: "Convert or copy", meaning: "Workbooks become CSV, one per sheet. Other files are copied." },
  prompt: { name: "Run a prompt", meaning: "The model gets each new file, with your instructions." },
};

const scheduleJobs = {
  reminder: { name: "Remind me", meaning: "A message that stays until you dismiss it." },
  prompt: { name: "Run a prompt", meaning: "The model works on this project, and you are told when it ends." },
};

const times = ["in 20 minutes", "tomorrow 9am", "every weekday at 9", "every 2 hours"];

/** @param {Props} props */
export function WatchForm({ client, onClose }) {
  const { values, field } = useFields({ source: "", pattern: "", destination: "", prompt: "" });
  const [job, setJob] = useState("files");
  const { source, pattern, destination, prompt } = values;
  const watch = { kind: "watch", source, pattern, ...(job === "files" ? { destination } : { prompt }) };
  const path = { autocapitalize: "off", spellcheck: false };
  return html`<${FormDialog} client=${client} title="Watch a folder" action="Start watching" automation=${watch} onClose=${onClose}>
    <${Field} label="Folder to watch" hint="A path in this project. The browser does not show links or names such as a:b and x.lnk, so a watch misses those.">
      <input required autofocus placeholder="inbox" ...${path} ...${field("source")} />
    <//>
    <${Field} label="Only files that match" hint="Leave it empty for all files.">
      <input placeholder="*.xlsx" ...${path} ...${field("pattern")} />
    <//>
    <${Choices} label="What to do with each file" choices=${watchJobs} value=${job} onChoose=${setJob} />
    ${
      job === "files"
        ? html`<${Field} label="Destination folder" hint="A file that you edit there is never overwritten.">
            <input required placeholder="outbox" ...${path} ...${field("destination")} />
          <//>`
        : html`<${Field} label="Prompt" hint=${UNATTENDED}>
            <textarea required placeholder="Add this invoice’s total to totals.md" ...${field("prompt")} />
          <//>`
    }
  <//>`;
}

/** @param {Props} props */
export function ScheduleForm({ client, onClose }) {
  const { values, field, set } = useFields({ when: "", text: "" });
  const [job, setJob] = useState("reminder");
  const preview = useId();
  const schedule = { kind: "schedule", when: values.when, [job]: values.text };
  const text =
    job === "reminder"
      ? { label: "Reminder", example: "Send the report" }
      : { label: "Prompt", example: "Summarise what changed since yesterday", hint: UNATTENDED };
  return html`<${FormDialog} client=${client} title="New schedule" action="Add schedule" automation=${schedule} onClose=${onClose}>
    <div class="stack tight">
      <${Field} label="When">
        <input required autofocus placeholder="at 17:30" aria-describedby=${preview} ...${field("when")} />
      <//>
      <div class="row wrap" role="group" aria-label="Examples">
        ${times.map((when) => html`<button type="button" class="button small" onClick=${() => set("when", when)}>${when}</button>`)}
      </div>
      <${Preview} id=${preview} client=${client} when=${values.when.trim()} />
    </div>
    <${Choices} label="What to do then" choices=${scheduleJobs} value=${job} onChoose=${setJob} />
    <${Field} label=${text.label} hint=${text.hint}><textarea required placeholder=${text.example} ...${field("text")} /><//>
    <${NotificationOffer} />
  <//>`;
}

/** @param {{id: string, client: Client, when: string}} props */
function Preview({ id, client, when }) {
  const { value, error } = useLoaded(async () => when && client.call("automations.preview", { when }), [when]);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
  const reading = value
    ? html`<strong>${value.label}</strong><br />Next: ${formatMoment(value.next)} (${zone})`
    : html`<${Advice} text=${error?.message ?? `In plain words, in your time zone (${zone}).`} />`;
  return html`<p id=${id} class="when-preview hint ${error ? "unclear" : ""}" role="status">${reading}</p>`;
}

/** @param {Props & {title: string, action: string, automation: import("../../protocol.js").Order, children: Children}} props */
function FormDialog({ client, title, action, automation, onClose, children }) {
  const { run, pending, error, dismiss } = useAction();
  /** @param {EventOn<HTMLFormElement>} event */
  function save(event) {
    event.preventDefault();
    // Closing, unlike removing, gives the focus back.
    const dialog = event.currentTarget.closest("dialog");
    if (!pending) run(() => client.call("automations.save", automation).then(() => dialog?.close()));
  }
  return html`<${Dialog} title=${title} onClose=${onClose}>
    <form class="dialog-body stack" onSubmit=${save} onInput=${dismiss}>
      ${children}
      <${Failure} error=${error} />
      <div class="row spread">
        <span class="hint">It runs only while this tab is open.</span>
        <button class="button primary">${action}</button>
      </div>
    </form>
  <//>`;
}

/** @param {Record<string, string>} initial */
function useFields(initial) {
  const [values, setValues] = useState(initial);
  /** @type {(name: string, value: string) => void} */
  const set = (name, value) => setValues((before) => ({ ...before, [name]: value }));
  /** @param {string} name */
  const field = (name) => ({
    class: "input",
    autocomplete: "off",
    value: values[name],
    onInput: (/** @type {EventOn<HTMLInputElement>} */ event) => set(name, event.currentTarget.value),
  });
  return { values, field, set };
}
