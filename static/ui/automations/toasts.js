// Shows the waiting reminders over any screen, and in the title of a hidden tab.
import { Advice, Failure, IconButton } from "../controls.js";
import { useAction, useListener, useLoaded, useRedraw } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { dismiss, headingOf, useReminders } from "./inbox.js";
import { formatMoment } from "./moment.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Waiting } from "./inbox.js" */
/** @typedef {{client: Client | null, openProject?: string}} Props */

/** @param {Props} props */
export function Toasts({ client, openProject }) {
  const reminders = useReminders();
  const layer = useRef(/** @type {HTMLElement | null} */ (null));
  const [newest] = reminders;
  // Showing it anew lifts it above a dialog that has opened since.
  useLayoutEffect(() => {
    if (layer.current?.contains(document.activeElement)) return;
    layer.current?.togglePopover?.(false);
    layer.current?.togglePopover?.(true);
  }, [newest?.key, newest?.count]);
  if (!newest) return null;

  /** @param {Waiting} reminder */
  function dismissOne(reminder) {
    const buttons = [...(layer.current?.querySelectorAll(".toast > button") ?? [])];
    const index = reminders.indexOf(reminder);
    /** @type {HTMLElement} */ (buttons[index === reminders.length - 1 ? index - 1 : index + 1])?.focus();
    dismiss([reminder]);
  }
  return html`<section ref=${layer} class="toasts stack tight" popover="manual" aria-label="Reminders">
    ${reminders.map(
      (reminder) => html`<${Toast} key=${reminder.key} ...${reminder}
      client=${client} openProject=${openProject} onDismiss=${() => dismissOne(reminder)} />`,
    )}
    ${reminders.length > 2 && html`<button class="button small" onClick=${() => dismiss(reminders)}>Dismiss all</button>`}
  </section>`;
}

/** @param {Waiting & Props & {onDismiss: () => void}} props */
function Toast({ client, openProject, onDismiss, ...reminder }) {
  const { id, text, due, ok, count, project, repeats } = reminder;
  const { run, error } = useAction();
  const { value: folders } = useLoaded(async () => client?.folders.recent(), [client]);
  const elsewhere = folders && project && project !== openProject;
  const home = elsewhere && (folders.find((one) => one.id === project)?.name ?? "another project");
  const stop = () => run(() => client?.call("automations.stop", { id }).then(onDismiss));
  return html`<div class="toast ${ok === false ? "failure" : ""}">
    <${Icon} name=${ok === false ? "alert" : "bell"} />
    <div class="grow" role="alert">
      <p class="hint"><strong>${headingOf(reminder)}</strong>${!!due && ` · ${reminder.late ? "was due " : ""}${formatMoment(due)}`}</p>
      <p class="toast-text"><${Advice} text=${text} /></p>
      ${count > 1 && html`<p class="hint">And ${(count - 1).toLocaleString()} before it. Automations has the history.</p>`}
      ${home && html`<p class="hint">From <bdi>${home}</bdi></p>`}
      ${repeats && client && html`<button class="automation-link" title="Pauses it. Its project’s Automations can resume it." onClick=${stop}>Stop repeating</button>`}
      <${Failure} error=${error} />
    </div>
    <${IconButton} icon="close" label="Dismiss reminder" onClick=${onDismiss} />
  </div>`;
}

/** What the title begins with while the tab is hidden and a reminder waits. */
export function useReminderTitle() {
  const [newest] = useReminders();
  useListener(document, "visibilitychange", useRedraw());
  return newest && document.hidden ? `${headingOf(newest)}: ${newest.text} · ` : "";
}
