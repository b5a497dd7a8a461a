import { readLocal } from "../local-storage.js";

/** @typedef {{last: string | null, cpuOnly: boolean}} Preferences */

const key = "alcove.models";
const version = 1;

/** @returns {Preferences} */
export function preferences() {
  const saved = readLocal(key);
  return saved.version === version ? /** @type {Preferences} */ (saved) : { last: null, cpuOnly: false };
}

/** @param {Partial<Preferences>} change */
export function prefer(change) {
  localStorage.setItem(key, JSON.stringify({ ...preferences(), ...change, version }));
}
