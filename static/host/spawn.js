// Starts workers. One that is loaded from an address has only the policy that the host sends with it, which is
// usually none. One that starts from a blob inherits the policy of its parent.

/** @type {Map<string, string>} The address of each blob, by its text. */
const starters = new Map();

/**
 * Starts a module as a worker. The import is static, so messages wait until it has run.
 * @param {URL | string} script an absolute address
 * @param {string} name
 */
export function spawn(script, name) {
  return spawnText(`import ${JSON.stringify(String(script))};`, { type: "module", name });
}

/**
 * @param {string} text
 * @param {WorkerOptions} options
 */
export function spawnText(text, options) {
  const starter = starters.get(text) ?? URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  starters.set(text, starter);
  return new Worker(starter, options);
}
