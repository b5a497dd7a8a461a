// Unsaved text, stored as it is typed. Each draft has a lock of its own, so a browser tab never touches a draft
// that another is using, and takes up those whose tab has gone.
import { openTable } from "../../host/database.js";
import { tryLock } from "../../host/locks.js";

const FORMAT = 1;
const transact = openTable("alcove-drafts");

/**
 * @typedef {{path: string, text: string, version: string, encoding?: string, endings?: string}} Typed
 * All but the text describe the file that it builds on.
 */
/** @typedef {Typed & {format: number, time: number}} DraftRecord */

/** @type {Set<Draft>} Drafts whose latest state is only in memory. They outlive their project's editors. */
const unstored = new Set();

addEventListener("beforeunload", (event) => {
  if ([...unstored].some((draft) => draft.atRisk)) event.preventDefault();
  catchUpAll();
});
document.addEventListener("visibilitychange", catchUpAll);

function catchUpAll() {
  for (const draft of [...unstored]) draft.catchUp();
}

export class Draft {
  /** @type {DraftRecord | null} */
  record = null;
  /** @type {Error | null} */
  error = null;
  abandoned = false;
  /** @type {Promise<void> | null} */
  #writing = null;
  /** @type {{update: () => void, timer: ReturnType<typeof setTimeout>} | null} */
  #postponed = null;
  /** @type {string | undefined} */
  #storedText;
  #key;
  #lock;

  /** @param {string} project */
  constructor(project, id = /** @type {string} */ (crypto.randomUUID())) {
    this.project = project;
    this.#key = [project, id];
    this.#lock = tryLock(`alcove-draft:${id}`);
  }

  /**
   * Takes up the project's drafts that nobody is using.
   * @param {string} project
   * @param {(draft: Draft) => void} found
   */
  static async recover(project, found) {
    for (const draft of [...unstored].filter((draft) => draft.abandoned && draft.project === project)) {
      draft.abandoned = false;
      found(draft);
    }
    const range = IDBKeyRange.bound([project], [project, []]);
    const keys = /** @type {string[][]} */ (await transact("readonly", (records) => records.getAllKeys(range)));
    await Promise.all(keys.map(([, id]) => new Draft(project, id).#claim(found)));
  }

  /** @param {(draft: Draft) => void} found */
  async #claim(found) {
    if (!(await this.#lock)) return;
    this.record = await transact("readonly", (records) => records.get(this.#key));
    this.#storedText = this.record?.text;
    if (this.record?.format === FORMAT) found(this);
    else await this.release();
  }

  get stored() {
    return !unstored.has(this);
  }

  /** Whether leaving the page now would lose text. Each look at the file on disk stores the same text again. */
  get atRisk() {
    return this.record !== null && (this.#postponed !== null || this.record.text !== this.#storedText);
  }

  /**
   * Notes that there is newer text, which `update` will write after the delay, or sooner if the page is left.
   * @param {() => void} update
   * @param {number} delay in milliseconds, counted from the first text that is not written
   */
  postpone(update, delay) {
    unstored.add(this);
    this.#postponed ??= { update, timer: setTimeout(() => this.catchUp(), delay) };
  }

  catchUp() {
    if (!this.#postponed) return;
    const { update, timer } = this.#postponed;
    clearTimeout(timer);
    this.#postponed = null;
    update();
  }

  /**
   * Never rejects: a failure is left in `error`.
   * @param {Typed | null} typed null erases the draft
   */
  write(typed) {
    this.record = typed && { ...typed, format: FORMAT, time: Date.now() };
    unstored.add(this);
    this.#writing ??= this.#writeLatest();
    return this.#writing;
  }

  async #writeLatest() {
    try {
      await this.#lock;
      for (let written; written !== this.record; ) {
        written = this.record;
        await this.#put(written);
        this.#storedText = written?.text;
      }
      this.error = null;
      if (!this.#postponed) unstored.delete(this);
    } catch (error) {
      this.error = /** @type {Error} */ (error);
    }
    this.#writing = null;
  }

  /** @param {DraftRecord | null} record */
  #put(record) {
    return record
      ? transact("readwrite", (records) => records.put(record, this.#key))
      : transact("readwrite", (records) => records.delete(this.#key));
  }

  /** Leaves the draft to be found when the project is next opened. */
  async release() {
    await this.#writing;
    if (this.stored) (await this.#lock)?.();
    else this.abandoned = this.record !== null;
  }

  discard() {
    clearTimeout(this.#postponed?.timer);
    this.#postponed = null;
    this.write(null);
    return this.release();
  }
}
