// The forms that make or edit a watch and a schedule. The core judges what is typed.
import { Advice, Choices, Dialog, Failure, Field } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useId, useState } from "../preact.js";
import { CodeReview, useCode } from "./code.js";
import { formatMoment } from "./moment.js";
import { NotificationOffer } from "./notifications.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Children, EventOn } from "../preact.js" */
/** @import { ListedAutomation, Order } from "../../protocol.js" */
/** @typedef {{client: Client, editing?: ListedAutomation, onClose: () => void}} Props */

const UNATTENDED = "It runs in a conversation of its own, with only the permissions you have already granted.";

const watchJobs = {
  files: { name: "Convert or copy", meaning: "Workbooks become CSV, one per sheet. Other files are copied." },
  prompt: { name: "Run a prompt", meaning: "The model gets each new file, with your instructions." },
  script: { name: "Run a script or skill", meaning: "Your code gets each new file. No model is needed." },
};

const scheduleJobs = {
  reminder: { name: "Remind me", meaning: "A message that stays until you dismiss it." },
  prompt: { name: "Run a prompt", meaning: "The model works on this project, and you are told when it ends." },
};

const times = ["in 20 minutes", "tomorrow 9am", "every weekday at 9", "every 2 hours"];

/** @param {Props} props */
export function WatchForm({ client, editing, onClose }) {
  const { values, field } = useFields(["source", "pattern", "destination", "prompt", "script"], editing);
  const [job, setJob] = useState(editing?.script ? "script" : editing?.prompt ? "prompt" : "files");
  const { source, pattern, destination, prompt, script } = values;
  const code = useCode(client, job === "script" ? script.trim() : "");
  // The chat can give a prompt a destination too.
  const withDestination = job === "files" || (job === "prompt" && !!editing?.prompt && !!editing.destination);
  const watch = {
    kind: "watch",
    source,
    pattern,
    ...(withDestination && { destination }),
    ...(job === "prompt" && { prompt }),
    ...(job === "script" && { script, approved: code.value?.hash }),
  };
  const path = { autocapitalize: "off", spellcheck: false };
  const action = job === "script" ? "Approve and watch" : editing ? "Save watch" : "Start watching";
  return html`<${FormDialog} client=${client} title=${editing ? "Edit watch" : "Watch a folder"} action=${action}
    automation=${watch} editing=${editing} unready=${job === "script" && !code.value} onRefused=${code.reload} onClose=${onClose}>
    <${Field} label="Folder to watch" hint="A path in this project. The browser does not show links or names such as a:b and x.lnk, so a watch misses those.">
      <input required autofocus placeholder="inbox" ...${path} ...${field("source")} />
    <//>
    <${Field} label="Only files that match" hint="Leave it empty for all files.">
      <input placeholder="*.xlsx" ...${path} ...${field("pattern")} />
    <//>
    <${Choices} label="What to do with each file" choices=${watchJobs} value=${job} onChoose=${setJob} />
    ${
      withDestination &&
      html`<${Field} label="Destination folder" hint=${job === "files" ? "A file that you edit there is never overwritten." : ""}>
        <input required=${job === "files"} placeholder="outbox" ...${path} ...${field("destination")} />
      <//>`
    }
    ${
      job === "prompt" &&
      html`<${Field} label="Prompt" hint=${UNATTENDED}>
        <textarea required placeholder="Add this invoice’s total to totals.md" ...${field("prompt")} />
      <//>`
    }
    ${
      job === "script" &&
      html`<${Field} label="Script or skill" hint="A .js or .py file, or a skill’s name. Its first argument is the new file’s path.">
          <input required placeholder="scripts/file-invoice.js" ...${path} ...${field("script")} />
        <//>
        <${CodeReview} code=${code.value} error=${code.error} />`
    }
  <//>`;
}

/** @param {Props} props */
export function ScheduleForm({ client, editing, onClose }) {
  const given = { when: editing?.when, text: editing?.prompt || editing?.reminder };
  const { values, field, set } = useFields(["when", "text"], given);
  const [job, setJob] = useState(editing?.prompt ? "prompt" : "reminder");
  const preview = useId();
  const schedule = { kind: "schedule", when: values.when, [job]: values.text };
  const text =
    job === "reminder"
      ? { label: "Reminder", example: "Send the report" }
      : { label: "Prompt", example: "Summarise what changed since yesterday", hint: UNATTENDED };
  return html`<${FormDialog} client=${client} title=${editing ? "Edit schedule" : "New schedule"}
    action=${editing ? "Save schedule" : "Add schedule"} automation=${schedule} editing=${editing} onClose=${onClose}>
    <div class="stack tight">
      <${Field} label="When">
        <input required autofocus placeholder="at 17:30" aria-describedby=${preview} ...${field("when")} />
      <//>
      <div class="row wrap" role="group" aria-label="Examples">
        ${times.map((when) => html`<button type="button" class="button small" onClick=${() => set("when", when)}>${when}</button>`)}
      </div>
      <${Preview} id=${preview} client=${client} when=${values.when.trim()} editing=${editing} />
    </div>
    <${Choices} label="What to do then" choices=${scheduleJobs} value=${job} onChoose=${setJob} />
    <${Field} label=${text.label} hint=${text.hint}><textarea required placeholder=${text.example} ...${field("text")} /><//>
    <${NotificationOffer} />
  <//>`;
}

/** @param {{id: string, client: Client, when: string, editing?: ListedAutomation}} props */
function Preview({ id, client, when, editing }) {
  const kept = when === editing?.when && { label: "As before", next: editing.next ?? 0 };
  const read = async () => kept || (when && client.call("automations.preview", { when }));
  const { value, error } = useLoaded(read, [when]);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
  const reading = value
    ? html`<strong>${value.label}</strong><br />Next: ${formatMoment(value.next)} (${zone})`
    : html`<${Advice} text=${error?.message ?? `In plain words, in your time zone (${zone}).`} />`;
  return html`<p id=${id} class="when-preview hint ${error ? "unclear" : ""}" role="status">${reading}</p>`;
}

/**
 * @param {Props & {title: string, action: string, automation: Order, unready?: boolean, onRefused?: () => void, children: Children}} props
 */
function FormDialog({ client, title, action, automation, editing, unready, onRefused, onClose, children }) {
  const { run, pending, error, dismiss } = useAction();
  /** @param {EventOn<HTMLFormElement>} event */
  function save(event) {
    event.preventDefault();
    // Closing, unlike removing, gives the focus back.
    const dialog = event.currentTarget.closest("dialog");
    if (pending) return;
    run(async () => {
      try {
        if (editing) await client.call("automations.edit", { ...automation, id: editing.id });
        else await client.call("automations.save", automation);
      } catch (refusal) {
        onRefused?.();
        throw refusal;
      }
      dialog?.close();
    });
  }
  return html`<${Dialog} title=${title} onClose=${onClose}>
    <form class="dialog-body stack" onSubmit=${save} onInput=${dismiss}>
      ${children}
      <${Failure} error=${error} />
      <div class="row spread">
        <span class="hint">It runs only while this tab is open.</span>
        <button class="button primary" disabled=${unready}>${action}</button>
      </div>
    </form>
  <//>`;
}

/**
 * @param {string[]} names
 * @param {Record<string, any>} [given] what they hold at first
 */
function useFields(names, given) {
  const [values, setValues] = useState(Object.fromEntries(names.map((name) => [name, String(given?.[name] ?? "")])));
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
