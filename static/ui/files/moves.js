// Moving files and folders into another folder: by a drag, by cut and paste, or by choosing the folder.
import { isWithin, nameOf, parentOf } from "./paths.js";

/** @import { Commands } from "./commands.js" */
/** @import { Item } from "./directory.js" */

/** @param {string[]} paths */
export const describePaths = (paths) =>
  paths.length === 1 ? nameOf(paths[0]) : `${paths.length.toLocaleString()} items`;

/**
 * The paths of those that can be moved, which a mount cannot.
 * @param {Item[]} items
 */
export const movable = (items) => items.filter(({ mount, name }) => name && !mount).map(({ path }) => path);

/** @type {(paths: string[], directory: string) => boolean} Whether moving there is possible, and would change anything. */
export const canMove = (paths, directory) =>
  paths.some((path) => parentOf(path) !== directory) && !paths.some((path) => isWithin(directory, path));

export class Moves {
  #commands;

  /** @param {Commands} commands */
  constructor(commands) {
    this.#commands = commands;
  }

  /** @param {string} directory */
  nameOf(directory) {
    const { mounts, project } = this.#commands.client.state;
    return mounts?.find(({ path }) => path === directory)?.label ?? (nameOf(directory) || project?.name);
  }

  /** @param {string[]} paths */
  cut(paths) {
    this.#commands.attempt("", async () => this.#commands.outline.setCut(paths));
  }

  /** @param {string} directory */
  paste(directory) {
    return this.into([...this.#commands.outline.cut], directory);
  }

  /**
   * @param {string[]} paths
   * @param {string} directory
   */
  async into(paths, directory) {
    const { client, outline, attempt } = this.#commands;
    if (!this.#agreesToLeaveDisk(paths, directory)) return;
    await attempt(`Moving ${describePaths(paths)}…`, async () => {
      const { turn, moves, note, failure } = await client.call("files.moveInto", { paths, directory });
      const moved = moves ?? [];
      if (paths.some((path) => outline.cut.has(path))) outline.setCut([]);
      if (moved.length === 0 && !failure) return { text: `Already in ${this.nameOf(directory)}.` };
      for (const { from, to } of moved) outline.moved(from, to);
      outline.reveal(moved[0]?.to ?? directory);
      await outline.refresh(moved.flatMap(({ from, to }) => [from, to]));
      const what = describePaths(moved.map(({ from }) => from));
      const text = failure ? `Stopped part-way: ${failure}.` : `Moved ${what} to ${this.nameOf(directory)}.`;
      return { text: `${text} ${note}`.trim(), undo: () => this.#undo(turn, moved[0]?.from ?? paths[0]) };
    });
  }

  /** @type {(paths: string[], directory: string) => boolean} A slip of the mouse must not take the only copy off the disk. */
  #agreesToLeaveDisk = (paths, directory) => {
    const workspace = this.#commands.client.state.mounts?.find(({ virtual }) => virtual)?.path;
    /** @param {string} path */
    const inBrowser = (path) =>
      workspace
        ? isWithin(path, workspace)
        : Boolean(this.#commands.client.state.project?.virtual) && !path.split("/")[0].endsWith(":");
    return (
      !inBrowser(directory) ||
      paths.every(inBrowser) ||
      confirm(
        `Move ${describePaths(paths)} off your disk and into this browser? Clearing site data erases the workspace.`,
      )
    );
  };

  /** @type {(turn: string, first: string) => void} A failure leaves the offer to undo in place. */
  #undo = (turn, first) =>
    this.#commands.attempt("", async () => {
      const { left, text, modeless } = await this.#commands.client.undo({ turn });
      if (left?.length) throw new Error(text);
      this.#commands.outline.reveal(first);
      await this.#commands.outline.refresh();
      return { text: `Moved back. ${modeless ? text.split("\n").at(-1) : ""}`.trim() };
    });
}
