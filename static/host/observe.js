// Changes to a real folder, by anyone's hand.

/** @typedef {{type: string, relativePathComponents: string[], relativePathMovedFrom: string[] | null}} Change */

// Linux drops events once 16,384 are queued, and Chromium does not say so. A burst half as long is not trusted.
const longBurst = 8192;
const quietMs = 500;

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
  const observer = new /** @type {any} */ (globalThis).FileSystemObserver((/** @type {Change[]} */ changes) => {
    if (stopped) return;
    count(changes.length);
    const broken = changes.some(({ type }) => type === "errored");
    if (broken) report(false);
    listener(changes.some(isVague) ? null : changes.flatMap(pathsOf));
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

/**
 * Gives a function that counts changes.
 * @param {() => void} ended called when a long run of them has gone quiet
 * @returns {(changes: number) => void}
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
  };
}

/** @param {Change} change */
const isVague = ({ type }) => type === "unknown" || type === "errored";

/** @param {Change} change */
const pathsOf = ({ relativePathComponents: path, relativePathMovedFrom: from }) =>
  (from ? [from, path] : [path]).map((parts) => parts.join("/") || ".");
