// Ways to keep work from piling up.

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

/**
 * Makes a function that runs `work` a little later, once for all the calls that were made meanwhile.
 * @type {(milliseconds: number, work: () => void) => () => void}
 */
export function throttle(milliseconds, work) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      work();
    }, milliseconds);
  };
}

/**
 * Makes a function that starts each piece of work once the one before it has ended, well or badly.
 * @returns {<T>(work: () => Promise<T>) => Promise<T>}
 */
export function workQueue() {
  let last = Promise.resolve(/** @type {unknown} */ (null));
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
