// Copies files that arrive from outside into the project or a mount.
import { Observable } from "../../observable.js";
import { join } from "./paths.js";

/** @import { Client } from "../../alcove.js" */

/** @typedef {import("./gather.js").Arrivals} Arrivals */
/** @typedef {{done: number, total: number}} Progress in files */

/**
 * @typedef {object} Outcome
 * @property {{path: string, as: string}[]} stored where each file was meant to go, and where it is
 * @property {{path: string, why: string}[]} refused by their paths in the drop
 * @property {string[]} skipped
 * @property {number} left the files that Stop kept out
 */

/**
 * An import as the files pane shows it.
 * @typedef {object} Job
 * @property {string} directory
 * @property {string} [project]
 * @property {() => void} stop
 * @property {boolean} [stopping]
 * @property {Arrivals} [arrivals]
 * @property {Progress} [progress]
 * @property {Outcome} [outcome]
 */

// A batch is in memory all at once, and Stop takes effect between two.
const BATCH_FILES = 50;
const BATCH_BYTES = 8e6;

/**
 * A failure part-way does not reject: the files that it kept out are refused, with its message.
 * @param {Client} client
 * @param {string} directory
 * @param {Arrivals} arrivals
 * @param {{onProgress?: (progress: Progress) => void, signal?: AbortSignal}} [options]
 * @returns {Promise<Outcome>}
 */
export async function importInto(client, directory, arrivals, { onProgress, signal } = {}) {
  const total = arrivals.files.length;
  /** @type {Outcome} */
  const outcome = { stored: [], refused: [...arrivals.refused], skipped: arrivals.skipped, left: total };
  const send = sender(client, directory, outcome);
  let { directories } = arrivals;
  try {
    while ((outcome.left > 0 || directories.length > 0) && !signal?.aborted) {
      onProgress?.({ done: total - outcome.left, total });
      const batch = batchFrom(arrivals.files, total - outcome.left);
      await send(batch, directories);
      outcome.left -= batch.length;
      directories = [];
    }
  } catch (error) {
    const why = /** @type {Error} */ (error).message;
    const unsent = [...directories, ...arrivals.files.slice(total - outcome.left).map(({ path }) => path)];
    for (const path of unsent) outcome.refused.push({ path, why });
    outcome.left = 0;
  }
  return outcome;
}

/**
 * @param {Arrivals["files"]} files
 * @param {number} start
 */
function batchFrom(files, start) {
  let bytes = 0;
  return files.slice(start, start + BATCH_FILES).filter(({ file }, index) => {
    bytes += file.size;
    return index === 0 || bytes <= BATCH_BYTES;
  });
}

/**
 * Sends batches as one turn of the journal, to one project, and adds what became of them to `outcome`.
 * @param {Client} client
 * @param {string} directory
 * @param {Outcome} outcome
 * @returns {(batch: Arrivals["files"], directories: string[]) => Promise<void>}
 */
function sender(client, directory, outcome) {
  const prefix = join(directory, "");
  let project = client.state.project?.id;
  let turn = "";
  return async (batch, directories) => {
    if (project && project !== client.state.project?.id) throw new Error("The project was closed before it arrived.");
    const result = await client.call("files.import", {
      files: batch.map(({ path, file }) => ({ path: prefix + path, data: file })),
      directories: directories.map((path) => prefix + path),
      turn,
    });
    project ??= client.state.project?.id;
    turn = result.turn || turn;
    outcome.stored.push(...(result.stored ?? []));
    for (const { path, why } of result.refused ?? []) {
      outcome.refused.push({ path: path.startsWith(prefix) ? path.slice(prefix.length) : path, why });
    }
  };
}

/** The imports that are running, and those whose summary has not been dismissed. */
class Imports extends Observable {
  /** @type {Set<Job>} */
  jobs = new Set();

  /** @param {Job} job */
  dismiss(job) {
    this.jobs.delete(job);
    this.notify();
  }
}

export const imports = new Imports();

/**
 * `importInto`, with its progress and summary in the files pane.
 * @param {Client} client
 * @param {string} directory
 * @param {(signal: AbortSignal) => Promise<Arrivals>} find is told of Stop too, which ends its walk
 */
export async function importWithProgress(client, directory, find) {
  const stopping = new AbortController();
  const { signal } = stopping;
  /** @type {Job} */
  const job = { directory, project: client.state.project?.id, stop: () => stopping.abort() };
  /** @param {Partial<Job>} change */
  const update = (change) => {
    Object.assign(job, change);
    imports.notify();
  };
  signal.addEventListener("abort", () => update({ stopping: true }));
  /** @param {Event} event */
  const askFirst = (event) => event.preventDefault();
  addEventListener("beforeunload", askFirst);
  for (const earlier of imports.jobs) if (earlier.outcome) imports.jobs.delete(earlier);
  imports.jobs.add(job);
  imports.notify();

  const arrivals = await find(signal);
  update({ arrivals });
  const outcome = await importInto(client, directory, arrivals, {
    signal,
    onProgress: (progress) => update({ progress }),
  });
  removeEventListener("beforeunload", askFirst);
  update({ outcome, project: job.project ?? client.state.project?.id });
  return outcome;
}
