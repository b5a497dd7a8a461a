// Files that were dropped before there was a chat to take them.
/** @import { Arrivals } from "../files/import.js" */

/** @type {Promise<Arrivals>[]} */
const waiting = [];

/**
 * Has the chat attach these files when it is next mounted.
 * @param {Promise<Arrivals>} arrivals
 */
export function attachOnArrival(arrivals) {
  waiting.push(arrivals);
}

export function takePending() {
  return waiting.splice(0);
}
