// What the page knows of its offline copy: how much is stored, whether an update waits, and whether it can be installed.
import { Observable } from "../observable.js";
import { ask, ownRegistration, reloadFor } from "../ui/service-worker.js";
import { readLocal, writeLocal } from "./local-storage.js";
import { needsCompat } from "./model/builds.js";
import { settled } from "./settled.js";

/** @import { Client } from "../alcove.js" */
/** @import { ReleaseFile } from "../sw/cache.js" */

/**
 * @typedef {object} OfflineState
 * @property {{version: string, total: number, missing: ReleaseFile[]} | null} copy null where nothing can be stored
 * @property {boolean} fetching Missing files are on their way.
 * @property {string} failure why the last of them did not arrive
 * @property {"none" | "installing" | "ready" | "failed"} update
 * @property {boolean} replaced The host or the worker has moved on from this page's version.
 * @property {(Event & {prompt(): Promise<unknown>}) | null} installer the browser's offer to install the app
 */

const choiceKey = "alcove.offline";
const checkEveryMs = 60 * 60 * 1000;
const downloadsAtOnce = 3;
/** The locks that a turn holds, attended or not, and so does any write to a project. */
const workLock = /:(journal\/.*\/lock$|automations\/conversation\/)/;

/**
 * Leaves out the model's runtime for older browsers, unless this is one.
 * @param {NonNullable<OfflineState["copy"]>} copy
 */
function forThisBrowser(copy) {
  const needless = needsCompat() ? [] : copy.missing.filter(({ path }) => path.startsWith("vendor/wllama/compat/"));
  const total = needless.reduce((rest, { size }) => rest - size, copy.total);
  return { ...copy, total, missing: copy.missing.filter((file) => !needless.includes(file)) };
}

class Offline extends Observable {
  /** @type {OfflineState} */
  state = { copy: null, fetching: false, failure: "", update: "none", replaced: false, installer: null };

  /** @type {ServiceWorkerRegistration | undefined} */
  #registration;
  #stopper = new AbortController();
  #hasModel = async () => false;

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
   * Once the page has settled, stores the files that it has not needed yet.
   * @param {Client["models"]} models
   */
  async keepInBackground(models) {
    this.#hasModel = async () => (await models.stored().catch(() => [])).some(({ complete }) => complete);
    await settled();
    const keep = () => this.#keepWanted();
    addEventListener("online", keep);
    navigator.serviceWorker?.addEventListener("controllerchange", keep);
    models.subscribe(({ phase }) => (phase === "ready" || phase === "error") && keep());
    await keep();
  }

  /** Whether every feature is fetched. The user decides, and until then the browser's wish to save data. */
  get wantsEverything() {
    const { version, everything } = readLocal(choiceKey);
    return version === 1 ? Boolean(everything) : !(/** @type {any} */ (navigator).connection?.saveData);
  }

  /**
   * Starts or stops fetching every feature, for later visits too. What has arrived stays.
   * @param {boolean} everything
   */
  chooseEverything(everything) {
    writeLocal(choiceKey, { everything, version: 1 });
    return this.#keepWanted(everything);
  }

  /** Files are also stored as they pass, which the page does not hear of. */
  async refresh() {
    const worker = this.#registration?.active;
    const copy = worker && (await ask(worker, "status"));
    this.#set({ copy: copy?.total ? forThisBrowser(copy) : null });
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
      const otherwise =
        registration.installing && registration.installing.state !== "redundant" ? "installing" : failed;
      this.#set({ update: registration.waiting?.state === "installed" ? "ready" : otherwise });
    };
    next.onstatechange = report;
    report();
  }

  /** Takes over from the call before. The essentials come first, and the rest one by one, to leave the line free. */
  async #keepWanted(everything = this.wantsEverything) {
    this.#stopper.abort();
    this.#stopper = new AbortController();
    const { signal } = this.#stopper;
    this.#set({ fetching: everything, failure: "" });
    const work = async () => {
      await this.refresh();
      await this.#keep(["start", "essential"], downloadsAtOnce, signal);
      if (await this.#hasModel()) await this.#keep(["model"], 1, signal);
      if (everything) await this.#keep(["extra", "model"], 1, signal);
    };
    const failure = await work().catch((error) => error.message);
    if (!signal.aborted) this.#set({ fetching: false, failure: failure ?? "" });
  }

  /**
   * @param {string[]} tiers
   * @param {number} atOnce
   * @param {AbortSignal} signal
   */
  async #keep(tiers, atOnce, signal) {
    const worker = this.#registration?.active;
    const missing = this.state.copy?.missing ?? [];
    const queue = tiers.flatMap((tier) => missing.filter((file) => file.tier === tier)).values();
    const download = async () => {
      for (const { path } of queue) {
        if (!worker || signal.aborted) return;
        await ask(worker, "keep", path);
        const { copy } = this.state;
        this.#set({ copy: copy && { ...copy, missing: copy.missing.filter((file) => file.path !== path) } });
      }
    };
    await Promise.all(Array.from({ length: atOnce }, download));
  }

  /** @param {Partial<OfflineState>} change */
  #set(change) {
    this.state = { ...this.state, ...change };
    this.notify();
  }
}

export const offline = new Offline();
