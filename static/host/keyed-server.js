// A key lives in memory alone, so after a reload only this record tells that the chosen server had one.
import { readLocal, writeLocal } from "./local-storage.js";

/** @import { State } from "../protocol.js" */

const key = "alcove.keyed";
const version = 1;

/** @param {State} state */
const originOf = ({ settings }) => URL.parse(settings.baseUrl)?.origin;

/**
 * Notes that the server has a key.
 * @param {State} state
 */
export function noteKey(state) {
  if (state.hasKey && !hadKey(state)) writeLocal(key, { origin: originOf(state), version });
}

/** The user has chosen to do without one. */
export const forgetKey = () => writeLocal(key, null);

/** @param {State} state */
export function hadKey(state) {
  const record = readLocal(key);
  return record.version === version && record.origin === originOf(state);
}
