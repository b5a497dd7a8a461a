// Locks shared by every tab and worker of this origin.

// The browser frees a lock a moment after it is released or its holder is terminated.
const graceMilliseconds = 1000;

/**
 * Resolves to a function that releases the lock, or to null if it is held elsewhere.
 * @param {string} name
 */
export async function tryLock(name) {
  // The first try has no timer, which a busy thread could let run out even on a free lock.
  return (await hold(name, { ifAvailable: true })) ?? hold(name, { signal: AbortSignal.timeout(graceMilliseconds) });
}

/**
 * @param {string} name
 * @param {LockOptions} options
 * @returns {Promise<(() => void) | null>}
 */
function hold(name, options) {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, options, (lock) => (lock ? new Promise((release) => resolve(() => release(null))) : resolve(null)))
      .catch((error) => (options.signal?.aborted ? resolve(null) : reject(error)));
  });
}
