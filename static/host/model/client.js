// The in-tab model as the page sees it: choose, download, load, and lend to the core.
import { Observable } from "../../observable.js";
import { catalogue } from "./catalogue.js";
import { startEngine } from "./engine.js";
import { messageOf } from "./errors.js";
import { GpuFailure } from "./gpu-faults.js";
import { serveOverPort } from "./port.js";
import { prefer, preferences } from "./preferences.js";
import { answer } from "./server.js";
import { describe, list, weights } from "./stored.js";
import { support } from "./support.js";

/**
 * @typedef {object} ModelState
 * @property {"idle" | "downloading" | "verifying" | "loading" | "ready" | "error"} phase
 * @property {string | null} id
 * @property {string | null} name
 * @property {number} done bytes downloaded or verified
 * @property {number} total
 * @property {string | null} error what went wrong and what to do; with `ready`, why the file was not kept
 * @property {"webgpu" | "cpu" | null} backend
 * @property {number} threads
 * @property {string | null} gpuFailure why the processor has taken over from the GPU
 * @property {string | null} wrongAnswer how the model failed the check after its load, on the processor
 */

/** @type {ModelState} */
const idle = {
  phase: "idle",
  id: null,
  name: null,
  done: 0,
  total: 0,
  error: null,
  backend: null,
  threads: 0,
  gpuFailure: null,
  wrongAnswer: null,
};

/**
 * @param {import("./catalogue.js").Listing[]} [listings] the models on offer
 * @param {import("../gate/announce.js").Announce} [announce] is told of each download, and may refuse it
 */
export function createModels(listings = catalogue, announce) {
  return new Models(listings, announce);
}

/**
 * `use`, `useFile`, `restore` and `setCpuOnly` resolve to the state they end in, and report failure there rather
 * than by rejecting. A later choice stops an earlier one.
 * @extends {Observable<ModelState>}
 */
export class Models extends Observable {
  state = idle;
  /** Resolves to `{webgpu, problem}`. */
  support = support;
  /** Resolves to `[{id, name, bytes, complete}]`. */
  stored = list;

  /** @type {import("./engine.js").Engine | null} */
  #engine = null;
  /** @type {{stopper: AbortController, ended: Promise<unknown>} | null} The choice being carried out. */
  #job = null;
  /** @type {(() => Promise<ModelState>) | null} Makes the latest choice again. */
  #again = null;
  #connection = new AbortController();
  #announce;

  /**
   * @param {import("./catalogue.js").Listing[]} listings
   * @param {import("../gate/announce.js").Announce} [announce]
   */
  constructor(listings, announce) {
    super();
    this.catalogue = listings;
    this.#announce = announce;
  }

  /**
   * Loads a listed or stored model, after downloading what is missing of it.
   * @param {string} id
   * @returns {Promise<ModelState>}
   */
  use(id) {
    this.#again = () => this.use(id);
    return this.#start(async (signal, update) => {
      const listing = this.catalogue.find((model) => model.id === id);
      const { name, bytes, complete } = await describe(id);
      update({ id, name: listing?.name ?? name });
      const webgpu = await this.#useWebGPU();
      if (!complete) {
        if (!listing) throw new Error("That model is no longer stored. Open its file again, or choose another.");
        update({ phase: "downloading", done: bytes, total: listing.bytes });
        navigator.storage.persist().catch(reportError);
        const { store } = await import("./storage.js");
        await store(listing, signal, update, this.#announce);
      }
      await this.#load({ name: listing?.name ?? name, file: await weights(id), webgpu }, signal, update);
      prefer({ last: id });
    });
  }

  /**
   * Loads the user's own file. Once it has proved to be a model, a copy is kept for next time.
   * @param {File} file
   * @returns {Promise<ModelState>}
   */
  useFile(file) {
    this.#again = () => this.useFile(file);
    return this.#start(async (signal, update) => {
      const { name, size: bytes } = file;
      const { ownFileId, store } = await import("./storage.js");
      const id = await ownFileId(file);
      update({ id, name });
      await this.#load({ name, file, webgpu: await this.#useWebGPU() }, signal, update);
      prefer({ last: id });
      await store({ id, name, bytes, file }, signal, () => {}).catch((error) => {
        update({ error: `The model works, but was not kept for next time. ${messageOf(error)}` });
      });
    });
  }

  /** Loads the last used model if it is stored whole and nothing else has been chosen. Never downloads. */
  async restore() {
    const { last } = preferences();
    if (!last || this.#job || this.#engine) return this.state;
    this.#again = () => this.use(last);
    return this.#start(async (signal, update) => {
      const { name, complete } = await describe(last);
      if (!complete) return;
      update({ id: last, name });
      await this.#load({ name, file: await weights(last), webgpu: await this.#useWebGPU() }, signal, update);
    });
  }

  /** Stops a download or a load. What was downloaded is kept. */
  async stop() {
    this.#job?.stopper.abort();
    await this.#job?.ended;
  }

  /**
   * Deletes a stored model, and unloads it if it is in use.
   * @param {string} id
   */
  async remove(id) {
    if (this.state.id === id) await this.#start(async () => {});
    const { unstore } = await import("./storage.js");
    await unstore(id);
    this.#update({});
  }

  get cpuOnly() {
    return preferences().cpuOnly;
  }

  /**
   * Keeps the model off the GPU, for a driver whose faults the check after a load misses. Reloads the model if this affects it.
   * @param {boolean} cpuOnly
   */
  async setCpuOnly(cpuOnly) {
    const changed = cpuOnly !== this.cpuOnly;
    prefer({ cpuOnly });
    this.#update({});
    const affected = changed && (await support()).webgpu && this.state.phase !== "idle";
    return affected ? this.reload() : this.state;
  }

  /** Makes the latest choice again, which gives a GPU that has failed another try. */
  async reload() {
    return this.#again?.() ?? this.state;
  }

  /** Returns a port for `fetchOverPort`. A new core replaces the old, whose unfinished requests are dropped. */
  connect() {
    this.#connection.abort();
    this.#connection = new AbortController();
    const { port1, port2 } = new MessageChannel();
    serveOverPort(port1, (request) => {
      const signal = AbortSignal.any([request.signal, this.#connection.signal]);
      return answer({ ...request, signal }, () => this.#whenReady(signal));
    });
    return port2;
  }

  /** @param {Partial<ModelState>} change */
  #update(change) {
    this.state = { ...this.state, ...change };
    this.notify(this.state);
  }

  /**
   * Stops the job before, unloads the model, and does the work.
   * @param {(signal: AbortSignal, update: (change: Partial<ModelState>) => void) => Promise<void>} work
   */
  #start(work) {
    const stopper = new AbortController();
    const { signal } = stopper;
    /** @param {Partial<ModelState>} change */
    const update = (change) => {
      if (!signal.aborted) this.#update(change);
    };
    this.#engine?.close();
    this.#engine = null;
    const ended = this.stop()
      .then(() => {
        this.state = idle;
        return work(signal, update);
      })
      .catch((error) => update({ phase: this.#engine ? "ready" : "error", error: messageOf(error) }))
      .then(() => {
        if (this.#job?.stopper === stopper) this.#job = null;
        this.#update(signal.aborted && !this.#engine ? idle : {});
        return this.state;
      });
    this.#job = { stopper, ended };
    return ended;
  }

  /** Throws if the browser cannot run a model at all, so that nothing is downloaded in vain. */
  async #useWebGPU() {
    const { webgpu, problem } = await support();
    if (problem) throw new Error(problem);
    return webgpu && !this.cpuOnly;
  }

  /**
   * Where the GPU fails, in the load or later, the processor takes over.
   * @param {import("./load.js").Model} model
   * @param {AbortSignal} signal
   * @param {(change: Partial<ModelState>) => void} update
   * @param {string | null} [gpuFailure] why the model is not meant for the GPU
   * @returns {Promise<void>}
   */
  async #load(model, signal, update, gpuFailure = null) {
    update({ phase: "loading", done: 0, total: 0, gpuFailure });
    try {
      this.#engine = await startEngine(model, signal, (error) => this.#crashed(model, error));
    } catch (error) {
      signal.throwIfAborted();
      const reason = messageOf(error);
      if (model.webgpu) return this.#load({ ...model, webgpu: false }, signal, update, reason);
      throw gpuFailure && !reason.includes(gpuFailure)
        ? new Error(`${reason} The GPU failed first: ${gpuFailure}`)
        : error;
    }
    const { backend, threads, wrongAnswer } = this.#engine.info;
    this.#update({ phase: "ready", backend, threads, wrongAnswer });
  }

  /**
   * @param {import("./load.js").Model} model
   * @param {Error} error
   */
  #crashed(model, error) {
    this.#engine = null;
    if (!(error instanceof GpuFailure)) {
      this.#update({ phase: "error", error: error.message, backend: null, threads: 0 });
      return;
    }
    const { id, name } = this.state;
    // The user's own file may still be on its way into storage, which stopping the job would end.
    const copying = this.#job;
    this.#job = null;
    this.#start(async (signal, update) => {
      signal.addEventListener("abort", () => copying?.stopper.abort());
      update({ id, name, phase: "loading", gpuFailure: error.message });
      await this.#load({ ...model, webgpu: false }, signal, update, error.message);
      await copying?.ended;
    });
  }

  /** @param {AbortSignal} signal */
  async #whenReady(signal) {
    while (this.#job && !this.#engine) {
      signal.throwIfAborted();
      await this.nextChange();
    }
    if (this.#engine) return this.#engine;
    throw new Error(this.state.error ?? "No model is loaded. Choose a model in Settings.");
  }
}
