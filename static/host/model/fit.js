// How well a model suits this computer.

/**
 * @typedef {object} Machine
 * @property {boolean} webgpu
 * @property {number} [speed] as speed.js measures it
 * @property {number} [memory] in bytes, where the browser tells
 */

// The examples that a guided model reads for its first turn; see "Times" in docs/models.md.
const firstTurnTokens = 2700;
const patienceSeconds = 120;

/** @type {(bytes: number, machine: Machine) => number | undefined} */
export const secondsToFirstAnswer = (bytes, { speed }) => (speed ? (firstTurnTokens * bytes) / speed : undefined);

/**
 * The context, the browser and the system need room too.
 * @type {(bytes: number, machine: Machine) => boolean}
 */
export const fitsMemory = (bytes, { memory = Infinity }) => bytes <= memory / 2;

/**
 * The largest candidate that fits the memory and answers soon enough, or else the smallest. Until the computer has
 * been measured, a GPU counts as quick and a processor as slow.
 * @param {import("./catalogue.js").Listing[]} catalogue
 * @param {Machine} machine
 */
export function recommend(catalogue, machine) {
  const candidates = catalogue.filter(({ candidate }) => candidate).sort((a, b) => b.bytes - a.bytes);
  const suits = (/** @type {{bytes: number}} */ { bytes }) => {
    const seconds = secondsToFirstAnswer(bytes, machine);
    return fitsMemory(bytes, machine) && (seconds === undefined ? machine.webgpu : seconds <= patienceSeconds);
  };
  return candidates.find(suits) ?? candidates.at(-1);
}
