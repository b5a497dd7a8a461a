/**
 * Makes a function that runs `work` one at a time. Any number of calls during a run cause one more run,
 * so a burst of changes costs little and the last of them is never missed.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>} resolves after a run that began no earlier than the call
 */
export function coalesce(work) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let next = null;
  const start = () => {
    next = null;
    return work();
  };
  return () => {
    next ??= running.then(start, start);
    running = next;
    return next;
  };
}
