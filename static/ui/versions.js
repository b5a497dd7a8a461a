// The versions of a conversation, which editing, retrying and rewinding make. The core lists each as a conversation.

/** @import { TranscriptSummary } from "../protocol.js" */

/**
 * A place where versions part.
 * @typedef {object} Parting
 * @property {number} seq the first entry that they do not share
 * @property {string[]} versions a conversation for each way on from there, oldest first
 */

/** @param {TranscriptSummary} version */
const forksOf = ({ id, forks }) => forks ?? [{ id, seq: 0, time: 0 }];

/** @param {TranscriptSummary} version */
export const originOf = (version) => forksOf(version)[0].id;

/**
 * The fork under which a version's entry was first written.
 * @param {TranscriptSummary} version
 * @param {number} seq
 */
const writerOf = (version, seq) => forksOf(version).findLast((fork) => fork.seq <= seq) ?? forksOf(version)[0];

/**
 * @param {TranscriptSummary[]} all newest first
 * @param {string} id
 * @returns {Parting[]}
 */
export function partingsOf(all, id) {
  const own = all.find((version) => version.id === id);
  if (!own) return [];
  const family = all.filter((version) => originOf(version) === originOf(own));
  const places = new Set(family.flatMap(forksOf).flatMap(({ seq }) => seq || []));
  return [...places].flatMap((seq) => {
    const alike = family.filter((version) => writerOf(version, seq - 1).id === writerOf(own, seq - 1).id);
    const ways = [...Map.groupBy([own, ...alike], (version) => writerOf(version, seq).id).values()];
    const begun = (/** @type {TranscriptSummary[]} */ [version]) => writerOf(version, seq).time ?? 0;
    return ways.length > 1
      ? { seq, versions: ways.sort((a, b) => begun(a) - begun(b)).map(([first]) => first.id) }
      : [];
  });
}
