// Changes to a real folder, by anyone's hand.

/** @typedef {{type: string, relativePathComponents: string[], relativePathMovedFrom: string[] | null}} Change */

/**
 * Resolves, to a function that stops it, once the browser is watching. That takes seconds in a large tree.
 * Rejects in a browser that cannot.
 * @param {FileSystemDirectoryHandle} root
 * @param {(paths: string[] | null) => void} listener gets null when anything may have changed
 * @returns {Promise<() => void>}
 */
export async function observe(root, listener) {
  let stopped = false;
  const observer = new /** @type {any} */ (globalThis).FileSystemObserver((/** @type {Change[]} */ changes) => {
    if (stopped) return;
    listener(changes.some(isVague) ? null : changes.flatMap(pathsOf));
    // An error ends the observation. If the folder itself has gone, so does this one attempt.
    if (changes.some(({ type }) => type === "errored")) start().catch(() => {});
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

/** @param {Change} change */
const isVague = ({ type }) => type === "unknown" || type === "errored";

/** @param {Change} change */
const pathsOf = ({ relativePathComponents: path, relativePathMovedFrom: from }) =>
  (from ? [from, path] : [path]).map((parts) => parts.join("/") || ".");
