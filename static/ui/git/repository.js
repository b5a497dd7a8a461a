// The project's git status, kept up to date for the views that show it.
import { Observable } from "../../observable.js";
import { Review } from "../editor/review.js";
import { useObservable } from "../hooks.js";
import { createContext, useContext } from "../preact.js";
import { coalesce } from "../scheduling.js";
import { kindOf, marksOf } from "./changes.js";

/** @import { Client } from "../../alcove.js" */
/** @import { GitSummary } from "../../protocol.js" */
/** @import { Editors } from "../editor/editors.js" */
/** @import { Source } from "../editor/review.js" */

const REVIEW = "git";
/** A burst of changes is looked at once, and a slow status takes a third of the time at most, up to the longest rest. */
const REST = { shortest: 150, longest: 15_000, perMillisecond: 2 };

export class Repository extends Observable {
  /** @type {GitSummary | null} */
  status = null;
  /** @type {Error | null} */
  error = null;
  marks = marksOf([]);

  #client;
  #editors;
  #life = new AbortController();
  #restsUntil = 0;

  /**
   * @param {Client} client
   * @param {Editors} editors
   */
  constructor(client, editors) {
    super();
    this.#client = client;
    this.#editors = editors;
    if (client.state.project?.virtual) {
      this.status = { repository: false, changes: [], total: 0 };
      return;
    }
    const { signal } = this.#life;
    const stop = client.on("files", () => this.refresh());
    signal.addEventListener("abort", stop);
    addEventListener("focus", () => this.refresh(), { signal });
    this.refresh();
  }

  refresh = coalesce(async () => {
    if (this.status || this.error) {
      await new Promise((resolve) =>
        setTimeout(resolve, Math.max(REST.shortest, this.#restsUntil - performance.now())),
      );
    }
    if (this.#life.signal.aborted) return;
    const start = performance.now();
    const { status, error } = await this.#client.call("git.status").then(
      (status) => ({ status, error: null }),
      (error) => ({ status: null, error }),
    );
    const end = performance.now();
    // The first status reads the whole tree, and says nothing of how long the next will take.
    if (this.status) this.#restsUntil = end + Math.min((end - start) * REST.perMillisecond, REST.longest);
    if (!this.#life.signal.aborted) this.#publish(status, error);
  });

  /**
   * @param {GitSummary | null} status
   * @param {Error | null} error
   */
  #publish(status, error) {
    if (JSON.stringify(status) === JSON.stringify(this.status) && error?.message === this.error?.message) return;
    this.status = status;
    this.error = error;
    this.marks = marksOf(status?.changes ?? []);
    for (const tab of this.#editors.tabs) if (tab instanceof Review && tab.id === REVIEW) tab.revision++;
    this.#editors.host.changed();
    this.notify();
  }

  /** @param {string} [path] */
  showChanges(path) {
    /** @type {Source} */
    const source = {
      id: REVIEW,
      title: "Uncommitted changes",
      empty: "No file differs from the last commit.",
      sides: ["Last commit (HEAD)", "Now"],
      live: true,
      list: () => this.#files(),
      compare: (path) => this.#compare(path),
    };
    this.#editors.review(source, path);
  }

  /** Why there is no status, if there is none. */
  get problem() {
    return this.error?.message ?? this.status?.problem;
  }

  async #files() {
    if (this.problem) await this.refresh();
    if (this.problem) throw new Error(this.problem);
    // A file that has left the index but not the disk has two lines.
    const codes = new Map(this.status?.changes?.map(({ path, code }) => [path, code]));
    return [...codes].map(([path, code]) => ({ path, status: kindOf(code).status }));
  }

  /** @param {string} path */
  async #compare(path) {
    const sides = await this.#client.call("git.compare", { path });
    if (sides.note || !sides.after || sides.before !== sides.after) return sides;
    return { ...sides, note: "The text is as in the last commit. The change is staged only, or in its encoding." };
  }

  dispose() {
    this.#life.abort();
  }
}

export const RepositoryContext = createContext(/** @type {Repository | null} */ (null));

/** The repository, drawing the component again whenever its status changes. */
export const useRepository = () => useObservable(/** @type {Repository} */ (useContext(RepositoryContext)));
