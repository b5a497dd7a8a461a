// A File or a handle holds kilobytes that the garbage collector does not know of, so thousands would pile up.

// A collection takes a tenth of a second, so they are rare until text has begun to fill the memory.
const perCollection = { whileRoomy: 14_000, later: 3000 };
const roomyBytes = 2 ** 24;
let dropped = 0;
let loaded = 0;

/** @param {number} bytes that were read from a file */
export function noteLoaded(bytes) {
  loaded += bytes;
}

/** @param {number} count Files or handles that are no longer used */
export function noteDropped(count) {
  dropped += count;
  if (dropped < (loaded < roomyBytes ? perCollection.whileRoomy : perCollection.later)) return;
  dropped = 0;
  // The collector does know of a large buffer, which costs nothing while untouched.
  void new ArrayBuffer(2 ** 26);
}
