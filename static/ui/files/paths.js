// Paths as the core spells them: "" is the project's root, and "workspace:" is a mount's.

/** @type {(directory: string, name: string) => string} */
export const join = (directory, name) => (directory ? `${directory}/${name}` : name);

/** @param {string} path */
export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(path: string, directory: string) => boolean} */
export const isWithin = (path, directory) => path === directory || path.startsWith(`${directory}/`);

/**
 * The directories that hold a path, nearest first, without the project's root.
 * @param {string} path
 */
export function ancestorsOf(path) {
  const found = [];
  for (let parent = parentOf(path); parent; parent = parentOf(parent)) found.push(parent);
  return found;
}

/** @param {string} path */
export const isDelimited = (path) => /\.[ct]sv$/i.test(path);

/** @param {string} path */
export const isMarkdown = (path) => /\.(md|markdown)$/i.test(path);

/**
 * Whether a name promises a document that is best seen otherwise than as its source or its extracted text.
 * @param {string} path
 */
export const opensAsPreview = (path) => /\.(pdf|do[ct][xm]|doc|rtf|eml|msg|mbox|mht|mhtml)$/i.test(path);
