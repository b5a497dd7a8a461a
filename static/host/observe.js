// Changes to a real folder, by anyone's hand.

/** @typedef {{type: string, relativePathComponents: string[], relativePathMovedFrom: string[] | null}} Change */

// Linux drops events once 16,384 are queued, and Chromium does not say so. A burst half as long is not trusted.
const longBurst = 8192;
const quietMs = 500;
// Past this many changes in a burst they are passed on in groups, since entering Go for each slows whoever makes them.
const busyBurst = 128;
const gatherMs = 25;

/**
 * Resolves, to a function that stops it, once the browser is watching. That takes seconds in a large tree.
 * Rejects in a browser that cannot.
 * @param {FileSystemDirectoryHandle} root
 * @param {(paths: string[] | null) => void} listener gets null when anything may have changed
 * @param {(working: boolean) => void} [report] told when the observation breaks off, and when it is back
 * @returns {Promise<() => void>}
 */
export async function observe(root, listener, report = () => {}) {
  let stopped = false;
  const count = afterLongBursts(() => stopped || listener(null));
  const gather = inGroups((paths) => stopped || listener(paths));
  const observer = new /** @type {any} */ (globalThis).FileSystemObserver((/** @type {Change[]} */ changes) => {
    if (stopped) return;
    const busy = count(changes.length) > busyBurst;
    const broken = changes.some(({ type }) => type === "errored");
    if (broken) report(false);
    if (changes.some(isVague)) listener(null);
    else (busy ? gather : listener)(changes.flatMap(pathsOf));
    // An error ends the observation. If the folder itself has gone, so does this one attempt.
    if (broken)
      start().then(
        () => stopped || report(true),
        () => {},
      );
  });
  const start = async () => {
    await observer.observe(root, { recursive: true });
    if (stopped) observer.disconnect();
    else listener(null);
  };
  await start();
  return () => {
    stopped = true;
    observer.disconnect();
  };
}

/** @type {(deliver: (paths: string[]) => void) => (paths: string[]) => void} */
function inGroups(deliver) {
  /** @type {Set<string>} */
  let group = new Set();
  function flush() {
    const paths = [...group];
    group = new Set();
    deliver(paths);
  }
  return (paths) => {
    if (group.size === 0) setTimeout(flush, gatherMs);
    for (const path of paths) group.add(path);
  };
}

/**
 * Gives a function that counts changes, and says how long their burst is so far.
 * @param {() => void} ended called when a long run of them has gone quiet
 * @returns {(changes: number) => number}
 */
function afterLongBursts(ended) {
  let seen = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return (changes) => {
    seen += changes;
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (seen >= longBurst) ended();
      seen = 0;
    }, quietMs);
    return seen;
  };
}

/** @param {Change} change */
const isVague = ({ type }) => type === "unknown" || type === "errored";

/** @param {Change} change */
const pathsOf = ({ relativePathComponents: path, relativePathMovedFrom: from }) =>
  (from ? [from, path] : [path]).map((parts) => parts.join("/") || ".");
