// node:timers.
import { host } from "./host.js";

/** @type {Set<Timer>} */
const pending = new Set();

class Timer {
  keepsAlive = true;

  /**
   * @param {() => void} act
   * @param {number} delay
   * @param {boolean} repeats
   */
  constructor(act, delay, repeats) {
    this.act = act;
    this.delay = Number(delay) || 0;
    this.repeats = repeats;
    this.due = Date.now() + this.delay;
    pending.add(this);
  }

  unref() {
    this.keepsAlive = false;
    return this;
  }
}

/** @type {(act: Function, delay?: number, ...args: unknown[]) => Timer} */
export const setTimeout = (act, delay = 0, ...args) => new Timer(() => act(...args), delay, false);

/** @type {typeof setTimeout} */
const setInterval = (act, delay = 0, ...args) => new Timer(() => act(...args), delay, true);

/** @param {Timer} timer */
const clear = (timer) => void pending.delete(timer);

export const timers = {
  setTimeout,
  setInterval,
  /** @type {(act: Function, ...args: unknown[]) => Timer} */
  setImmediate: (act, ...args) => setTimeout(act, 0, ...args),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

/** Waits for the next timer and runs it, or says that none is left. */
export function runNextTimer() {
  if (!pending.values().some((timer) => timer.keepsAlive)) return false;
  const next = pending.values().reduce((first, timer) => (timer.due < first.due ? timer : first));
  if (next.due > Date.now()) host.sleep(next.due - Date.now());
  if (next.repeats) next.due = Date.now() + next.delay;
  else pending.delete(next);
  next.act();
  return true;
}
