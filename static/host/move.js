// FileSystemFileHandle.move(), which keeps a file's date and mode, with the care that it needs.

/** @typedef {FileSystemFileHandle & {move?(parent: FileSystemDirectoryHandle, name: string): Promise<void>}} Movable */

// Chromium asks the user before each move to a type that it rates dangerous, and the move cannot be withdrawn
// meanwhile. These are the types on Linux. The first come by the hundred in a project.
const sources = /\.(py[cdow]?|pl|rb|class|jar)$/i;
const programs = /\.((ba|t?c|k)?sh|shar|run|out|desktop|jnlp|deb|rpm|pkg|apk|crx|efi|swf|spl|pet|pup|slp)$/i;

// Other systems add these. Files move side by side, but the user is to get one question at a time.
const elsewhere = /\.(exe|msi|com|bat|cmd|scr|ps1|vbs|js|reg|dmg|app|command)$/i;

// A browser without windows cannot show the question, and would wait for ever.
const cannotAsk = navigator.userAgent.includes("HeadlessChrome");

/** @param {string} name */
const failure = (name) => new DOMException(name, name);

/**
 * A program's run bit is worth a question; the date of each of a hundred modules is not. Both names count alike,
 * so that whatever was moved can be moved back.
 * @type {(file: FileSystemFileHandle, name: string) => Promise<boolean>}
 */
async function isBetterCopied(file, name) {
  const names = [file.name, name];
  if (cannotAsk) return names.some((one) => sources.test(one) || programs.test(one));
  if (!names.every((one) => sources.test(one))) return false;
  return (await (await file.getFile()).slice(0, 2).text()) !== "#!";
}

/**
 * @param {Movable} file
 * @param {FileSystemDirectoryHandle} parent
 * @param {string} name
 * @param {() => Promise<void>} refuseTaken runs last before the move, which would overwrite in silence
 */
export async function moveFile(file, parent, name, refuseTaken) {
  if (!file.move || (await isBetterCopied(file, name))) throw failure("CannotRename");
  const move = async () => {
    await refuseTaken();
    await file.move?.(parent, name).catch((error) => {
      if (error.name === "NotSupportedError") throw failure("CannotRename");
      if (error.name === "NotFoundError") throw failure("Link"); // the file was there just now, so the name is a link's
      // The name has been looked up, so a TypeError is not about that: it is how Chromium reports a no.
      throw error.name === "TypeError" ? failure("Declined") : error;
    });
  };
  const mayAsk = [sources, programs, elsewhere].some((types) => types.test(name));
  await (mayAsk ? navigator.locks.request("move:question", move) : move());
}
