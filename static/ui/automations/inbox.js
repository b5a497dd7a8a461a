// Reminders that nobody has dismissed. All tabs share them, and they outlast a reload.

import { readLocal, writeLocal } from "../../host/local-storage.js";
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
  const { version = VERSION, reminders } = readLocal(KEY);
  if (version !== VERSION) return null;
  return Array.isArray(reminders) ? reminders.filter((reminder) => typeof reminder?.text === "string") : [];
}

/** @param {Waiting[]} reminders */
function show(reminders) {
  waiting = reminders;
  changes.notify();
}

/** @param {Waiting[]} reminders */
function keep(reminders) {
  if (recall()) writeLocal(KEY, { version: VERSION, reminders });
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
