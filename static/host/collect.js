// A File or a handle holds kilobytes that the garbage collector does not know of, so thousands would pile up.

// Collecting more often than this slows a first search.
const perCollection = 3000;
let dropped = 0;

/** @param {number} count Files or handles that are no longer used */
export function noteDropped(count) {
  dropped += count;
  if (dropped < perCollection) return;
  dropped = 0;
  // The collector does know of a large buffer, which costs nothing while untouched.
  void new ArrayBuffer(2 ** 26);
}
