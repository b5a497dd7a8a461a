// Reminders that nobody has dismissed. All tabs share them, and they outlast a reload.
import { Observable } from "../../observable.js";
import { useObservable } from "../hooks.js";
import { notify } from "./notifications.js";

/** @import { Notice as Reminder } from "../../protocol.js" */
/** @typedef {Reminder & {key: string, count: number}} Waiting The latest of `count` that one automation has sent. */

const KEY = "alcove.reminders";
const VERSION = 1;

const changes = new Observable();
let waiting = recall() ?? [];

/** @returns {Waiting[] | null} null if the record belongs to another release */
function recall() {
  try {
    const { version = VERSION, reminders = [] } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    return version === VERSION ? reminders.filter((/** @type {Waiting} */ { text }) => typeof text === "string") : null;
  } catch {
    return [];
  }
}

/** @param {Waiting[]} reminders */
function show(reminders) {
  waiting = reminders;
  changes.notify();
}

/** @param {Waiting[]} reminders */
function keep(reminders) {
  try {
    if (recall()) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, reminders }));
  } catch {
    // With storage blocked or full they last until the page closes, and the history still has them.
  }
  show(reminders);
}

addEventListener("storage", ({ key }) => key === KEY && show(recall() ?? waiting));

/**
 * A repeat takes the place of the one before it, so that a night's worth does not fill the screen.
 * @param {Reminder} reminder
 */
export function receive(reminder) {
  const key = `${reminder.id}/${reminder.ok !== false}`;
  const count = 1 + (waiting.find((other) => other.key === key)?.count ?? 0);
  keep([{ ...reminder, text: reminder.text ?? "", key, count }, ...waiting.filter((other) => other.key !== key)]);
  notify(headingOf(reminder), reminder.text, key);
}

/** @param {Waiting[]} dismissed */
export function dismiss(dismissed) {
  keep(waiting.filter(({ key }) => !dismissed.some((other) => other.key === key)));
}

/** @param {Reminder} reminder */
export function headingOf({ ok, late, conversation }) {
  if (ok === false) return "Automation failed";
  if (conversation) return late ? "A prompt ran late" : "A prompt has run";
  return late ? "Late reminder" : "Reminder";
}

/** Newest first. */
export function useReminders() {
  useObservable(changes);
  return waiting;
}
