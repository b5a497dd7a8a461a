/** @typedef {{last: string | null, cpuOnly: boolean}} Preferences */

const key = "alcove.models";
const version = 1;

/** @returns {Preferences} */
export function preferences() {
  try {
    const saved = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (saved.version === version) return saved;
  } catch {
    // Blocked or damaged storage must not keep the page from starting.
  }
  return { last: null, cpuOnly: false };
}

/** @param {Partial<Preferences>} change */
export function prefer(change) {
  localStorage.setItem(key, JSON.stringify({ ...preferences(), ...change, version }));
}
