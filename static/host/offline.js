// What the page knows of its offline copy: how much is stored, whether an update waits, and whether it can be installed.
import { Observable } from "../observable.js";
import { ask, ownRegistration, reloadFor } from "../ui/service-worker.js";

/** @import { Client } from "../alcove.js" */
/** @import { ReleaseFile } from "../sw/cache.js" */

/**
 * @typedef {object} OfflineState
 * @property {{version: string, total: number, missing: ReleaseFile[]} | null} copy null where nothing can be stored
 * @property {"none" | "installing" | "ready" | "failed"} update
 * @property {boolean} replaced The host or the worker has moved on from this page's version.
 * @property {(Event & {prompt(): Promise<unknown>}) | null} installer the browser's offer to install the app
 */

const settlesMs = 3000;
const checkEveryMs = 60 * 60 * 1000;
const downloadsAtOnce = 3;
/** The locks that a turn holds, attended or not, and so does any write to a project. */
const workLock = /:(journal\/.*\/lock$|automations\/conversation\/)/;

class Offline extends Observable {
  /** @type {OfflineState} */
  state = { copy: null, update: "none", replaced: false, installer: null };

  /** @type {ServiceWorkerRegistration | undefined} */
  #registration;

  /** Follows the service worker and the browser from now on. */
  async watch() {
    addEventListener("beforeinstallprompt", (event) => this.#set({ installer: /** @type {any} */ (event) }));
    addEventListener("appinstalled", () => this.#set({ installer: null }));
    const workers = navigator.serviceWorker;
    if (!workers) return;
    workers.onmessage = ({ data }) => data.replaced && this.#set({ replaced: true });
    workers.oncontrollerchange = () => {
      if (this.state.copy) this.#set({ replaced: true, update: "none" });
      else this.#connect();
    };
    // Browsers look for an update only as a page loads, and this one may stay open for weeks.
    setInterval(() => this.checkForUpdate().catch(() => {}), checkEveryMs);
    await this.#connect();
  }

  /**
   * Once the page has settled, stores what it needs to start offline, and the model's runtime if a model is stored.
   * @param {Client["models"]} models
   */
  async keepEssentials(models) {
    await new Promise((resolve) => setTimeout(resolve, settlesMs));
    if ("requestIdleCallback" in window) await new Promise((idle) => requestIdleCallback(idle, { timeout: settlesMs }));
    const keep = async () => {
      const hasModel = (await models.stored().catch(() => [])).some(({ complete }) => complete);
      // Settings shows what is missing, and its button says why.
      await this.#keep(({ tier }) => tier !== "extra" && (hasModel || tier !== "model")).catch(() => {});
    };
    addEventListener("online", keep);
    navigator.serviceWorker?.addEventListener("controllerchange", keep);
    models.subscribe(({ phase }) => (phase === "ready" || phase === "error") && keep());
    await keep();
  }

  /** @param {AbortSignal} signal stops it, and what has arrived stays */
  keepEverything(signal) {
    return this.#keep(() => true, signal);
  }

  /** Files are also stored as they pass, which the page does not hear of. */
  async refresh() {
    const worker = this.#registration?.active;
    const copy = worker && (await ask(worker, "status"));
    this.#set({ copy: copy?.total ? copy : null });
  }

  async checkForUpdate() {
    await this.#registration?.update().catch((cause) => {
      throw new Error("The host could not be asked for updates. Check the connection, then try again.", { cause });
    });
  }

  /**
   * Reloads into the version that waits.
   * @param {Client | null} client
   */
  async applyUpdate(client) {
    const waiting = this.#registration?.waiting;
    if (waiting) await ask(waiting, "checkAlone");
    const { held = [] } = await navigator.locks.query();
    if (client?.state.busy || held.some(({ name = "" }) => workLock.test(name))) {
      throw new Error("A turn or an automation is running. Update when it has finished.");
    }
    reloadFor("update");
  }

  /** The browser's offer can be used once. */
  async install() {
    const { installer } = this.state;
    this.#set({ installer: null });
    await installer?.prompt();
  }

  async #connect() {
    // It fails where the browser blocks storage, and then there is no copy to follow.
    const registration = await ownRegistration().catch(() => undefined);
    this.#registration = registration;
    if (!registration) return;
    registration.onupdatefound = () => this.#follow(registration);
    this.#follow(registration);
    await this.refresh();
  }

  /** @param {ServiceWorkerRegistration} registration */
  #follow(registration) {
    const next = registration.installing ?? registration.waiting;
    if (!next || !registration.active) return;
    const report = () => {
      const failed = next.state === "redundant" ? "failed" : "none";
      const settled = registration.installing && registration.installing.state !== "redundant" ? "installing" : failed;
      this.#set({ update: registration.waiting?.state === "installed" ? "ready" : settled });
    };
    next.onstatechange = report;
    report();
  }

  /**
   * @param {(file: ReleaseFile) => boolean} wanted
   * @param {AbortSignal} [signal]
   */
  async #keep(wanted, signal) {
    await this.refresh();
    const worker = this.#registration?.active;
    const queue = this.state.copy?.missing.filter(wanted).values();
    if (!worker || !queue) return;
    const download = async () => {
      for (const { path } of queue) {
        if (signal?.aborted) return;
        await ask(worker, "keep", path);
        const { copy } = this.state;
        this.#set({ copy: copy && { ...copy, missing: copy.missing.filter((file) => file.path !== path) } });
      }
    };
    await Promise.all(Array.from({ length: downloadsAtOnce }, download));
  }

  /** @param {Partial<OfflineState>} change */
  #set(change) {
    this.state = { ...this.state, ...change };
    this.notify();
  }
}

export const offline = new Offline();
