// The client of docs/protocol.md. The page is built on this alone.
import { Core } from "./host/core.js";
import * as known from "./host/folders.js";
import { announcer } from "./host/gate/announce.js";
import { Pairing } from "./host/gate/pairing.js";
import { Servers } from "./host/gate/servers.js";
import { forgetKey, noteKey } from "./host/keyed-server.js";
import { createModels } from "./host/model/client.js";

/** @import { Params } from "./host/core.js" */
/** @import { Events as CoreEvents, Methods, Selection, SettingsChange, State } from "./protocol.js" */
/** @typedef {CoreEvents & {crash: {message: string}}} Events */
/** @typedef {{project: string, conversation?: string}} Place By their ids. Without a conversation it is the latest. */

/**
 * Starts the core in a worker, and resolves once it answers and `place`, or else the folder left open, is open again.
 * @param {{onReminder?: (reminder: Events["reminder"]) => void, place?: Place}} [options] A missed reminder can fire before then.
 */
export async function start({ onReminder, place } = {}) {
  if (!isSecureContext) throw new Error("Browsers let Alcove run only over HTTPS or on localhost. Open it there.");
  const client = new Client(place);
  if (onReminder) client.on("reminder", onReminder);
  await client.restart();
  return client;
}

/**
 * A project mounts its folders as it opens, so the core needs their handles first.
 * @param {Core} core
 */
async function lendMounts(core) {
  // Those that are missing show as lapsed.
  for (const folder of await known.attached().catch(() => [])) core.lend(folder);
}

/** @type {(core: Core, conversation?: string) => Promise<State>} */
const reopenWorkspace = (core, conversation) =>
  core.call("project.open", { location: known.workspace, name: "", conversation });

export class Client {
  /** The latest state. `start` resolves only once there is one. */
  state = /** @type {State} */ (/** @type {unknown} */ (null));
  models = createModels(undefined, announcer(this));
  folders = {
    recent: known.recent,
    forget: known.forget,
    label: known.setLabel,
    /** @type {(id: string, conversation?: string) => Promise<State>} The open project stays in its conversation. */
    reconnect: async (id, conversation = id === this.state.project?.id ? this.state.conversation : undefined) => {
      const folder = await known.find(id);
      if (!folder) throw new Error("That folder is no longer remembered. Open it again.");
      return this.openFolder(folder.handle, conversation);
    },
    close: () => this.call("project.close"),
    /** @param {FileSystemDirectoryHandle} handle */
    attach: (handle) => this.#attach(handle),
    /** @param {string} path */
    detach: (path) => this.call("mount.remove", { path }),
    /** @param {string} path */
    reconnectMount: async (path) => {
      const folder = await known.find(this.state.mounts?.find((mount) => mount.path === path)?.location ?? "");
      if (!folder) throw new Error("That folder is no longer remembered. Attach it again.");
      return this.#attach(folder.handle);
    },
  };

  bridge = {
    /** @param {string} code */
    pair: (code) => this.call("bridge.pair", { code }),
    unpair: () => this.call("bridge.unpair"),
  };

  #events = new EventTarget();
  #servers = new Servers();
  #pairing = new Pairing();
  /** @type {Core | null} */
  #core = null;
  /** @type {Promise<Core>} Calls wait here while a core starts. */
  #ready = new Promise(() => {});
  /** @type {known.Known | null} */
  #folder = null;
  #apiKey = "";
  #warmed = false;
  /** The core obeys the stored settings by itself. This only has the other tabs show a change at once. */
  #settingsNews = new BroadcastChannel("alcove-settings");
  #firstPlace;

  /** @param {Place} [place] */
  constructor(place) {
    this.#firstPlace = place;
    this.#settingsNews.onmessage = () => this.call("state").catch(() => {});
    this.models.subscribe(() => this.#warm());
    this.on("status", () => this.#warm());
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(detail: Events[Name]) => void} listener
   * @returns {() => void} stops listening
   */
  on(event, listener) {
    /** @param {Event} received */
    const forward = (received) => listener(/** @type {CustomEvent} */ (received).detail);
    this.#events.addEventListener(event, forward);
    return () => this.#events.removeEventListener(event, forward);
  }

  /**
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Params<Name>} parameters
   * @returns {Promise<Methods[Name]["result"]>}
   */
  async call(method, ...parameters) {
    const params = /** @type {Record<string, unknown> | undefined} */ (parameters[0]);
    // Another project may be opening already, and must not get a save that was meant for this one.
    const addressed = method.startsWith("files.") ? { project: this.state?.project?.id, ...params } : params;
    const core = await this.#ready;
    const closing = method === "project.close" && this.state.project;
    const send = () => core.call(method, .../** @type {Params<Name>} */ ([addressed]));
    const result = await this.#permitting(method, params, send);
    if (method === "configure" && typeof params?.apiKey === "string") this.#apiKey = params.apiKey;
    if (method === "configure" && params?.apiKey === "") this.#doWithoutKey();
    if (method === "configure") this.#settingsNews.postMessage(null);
    if (closing) {
      this.#folder = null;
      await known.markClosed(closing.id);
    }
    return result;
  }

  #doWithoutKey() {
    forgetKey();
    this.#emit("status", this.state);
  }

  /**
   * Lets the core reach an address that the call names.
   * @template T
   * @param {string} method
   * @param {Record<string, unknown> | undefined} params
   * @param {() => Promise<T>} send
   */
  #permitting(method, params, send) {
    if (method === "bridge.pair") return this.#pairing.pair(String(params?.code), send);
    const tried = method === "models.list" && String(params?.baseUrl ?? this.state.settings.baseUrl);
    return tried ? this.#servers.trying(tried, send) : send();
  }

  /**
   * @param {FileSystemDirectoryHandle} handle
   * @param {string} [conversation]
   */
  async openFolder(handle, conversation) {
    if (handle?.kind !== "directory") throw new Error("That is not a folder. Open the folder that holds it.");
    await known.requestAccess(handle);
    const folder = await known.identify(handle);
    const core = await this.#ready;
    await lendMounts(core);
    const state = await core.open(folder, true, conversation);
    this.#folder = folder;
    await known.markOpen(folder);
    return state;
  }

  /**
   * Goes to a place, unless its folder needs a question. A conversation that is not there becomes a new one.
   * @param {Place} place
   */
  async visit(place) {
    const { project, conversation: id } = place;
    if (project !== this.state.project?.id) {
      const core = await this.#ready;
      await lendMounts(core);
      await this.#enter(core, place);
    } else if (id && id !== this.state.conversation) {
      await this.call("conversation.open", { id }).catch(() => this.call("conversation.new"));
    }
  }

  openWorkspace = () => this.call("workspace.open");

  /** @param {FileSystemDirectoryHandle} handle */
  async #attach(handle) {
    if (handle?.kind !== "directory") throw new Error("That is not a folder. Attach the folder that holds it.");
    await known.requestAccess(handle);
    const core = await this.#ready;
    // With no project the workspace becomes it, and may have folders attached already.
    if (!this.state.project) await this.openWorkspace();
    await known.refuseOverlap(handle, this.state);
    const folder = await known.identify(handle);
    await known.markAttached(folder);
    core.lend(folder);
    return core.call("mount.add", { location: folder.id, name: handle.name });
  }

  /** @param {SettingsChange} settings */
  configure = (settings) => this.call("configure", settings);

  /**
   * @param {string} text
   * @param {string[]} [attachments]
   * @param {import("./protocol.js").OpenFile} [open]
   * @param {import("./protocol.js").UnsavedText[]} [unsaved] the editor's texts of attached files
   * @param {string} [id] comes back in the entry of the message
   */
  prompt = (text, attachments, open, unsaved, id) => this.call("prompt", { text, attachments, open, unsaved, id });

  /** @param {string} name */
  tool = (name, args = {}) => this.call("tool", { name, args });

  /** @param {Selection} [what] */
  undo = (what) => this.call("undo", what);

  /** @param {Selection} [what] */
  redo = (what) => this.call("redo", what);

  /** It cannot fail: a core that has crashed has no turn to stop. */
  cancel = () => this.call("cancel").catch(() => {});

  /** Replaces the core with a new one on the same folder, conversation and bridge. */
  async restart() {
    this.#core?.stop("The core was restarted.");
    this.#pairing.disconnect();
    const { code } = this.#pairing;
    this.#warmed = false;
    let restored = false;
    /** @type {(event: string, detail: unknown) => void} */
    const heard = (event, detail) => {
      // The states on the way would show as the folder closing and opening again.
      if (restored || event !== "status") this.#emit(event, detail);
    };
    const serverPort = this.#servers.connect(() => core.call("state"));
    /** @type {Core} */
    const core = new Core(this.models.connect(), heard, serverPort, (dial, port) => this.#pairing.join(dial, port));
    this.#core = core;
    this.#ready = (async () => {
      await lendMounts(core);
      const resuming = Boolean(this.state);
      await (resuming ? this.#resume(core) : this.#reopen(core));
      const state = await core.call("state");
      restored = true;
      this.#emit("status", state);
      // Nobody was watching the files meanwhile.
      if (resuming) this.#emit("files", {});
      return core;
    })();
    await this.#ready;
    // A bridge that has gone must not keep the core from starting.
    if (code) await this.bridge.pair(code).catch(() => {});
  }

  /** Has the in-tab model read the start of the prompt, once each time it becomes the model that would answer. */
  #warm() {
    const ready = this.state?.settings.provider === "tab" && this.models.state.phase === "ready";
    // It only saves time: a turn reports whatever is wrong with the model.
    if (ready && !this.#warmed) this.call("warm").catch(() => {});
    this.#warmed = ready;
  }

  /** @param {Core} core */
  async #reopen(core) {
    try {
      await this.#enter(core, this.#firstPlace ?? { project: await known.leftOpen() });
    } catch {
      // The start screen lists the folder, and opening it there says what is wrong.
    }
  }

  /**
   * @param {Core} core
   * @param {Place} place
   */
  async #enter(core, { project, conversation }) {
    if (project === known.workspace) return void (await reopenWorkspace(core, conversation));
    const folder = await known.ready(project);
    if (!folder) return;
    await core.open(folder, false, conversation);
    this.#folder = folder;
    await known.markOpen(folder);
  }

  /** @param {Core} core */
  async #resume(core) {
    const { settings, project, conversation } = this.state;
    // Another tab may have chosen a different server since, and the key is not for that one.
    const sameServer = (await core.call("state")).settings.baseUrl === settings.baseUrl;
    if (this.#apiKey && sameServer) await core.call("configure", { apiKey: this.#apiKey });
    // A folder that has gone must not keep the core from starting.
    const opening = project?.virtual
      ? reopenWorkspace(core, conversation)
      : this.#folder && core.open(this.#folder, false, conversation);
    await opening?.catch(() => {});
  }

  /**
   * @param {string} event
   * @param {any} detail
   */
  #emit(event, detail) {
    if (event === "status") {
      // Many calls open the workspace, so only the state tells.
      if (detail.project?.virtual && !this.state?.project?.virtual) {
        this.#folder = null;
        known.markWorkspaceOpen();
      }
      // A key from the vault replaces a typed one, and is never the page's to give again.
      if (!detail.hasKey || detail.keyName) this.#apiKey = "";
      this.state = detail;
      noteKey(detail);
      this.#servers.follow(detail);
      this.#pairing.follow(detail);
    }
    if (event === "crash") {
      this.#servers.disconnect();
      this.#pairing.disconnect();
    }
    if (event === "crash" && this.state?.busy) {
      this.#emit("status", { ...this.state, busy: false, queued: null, activity: null, approval: null });
    }
    this.#events.dispatchEvent(new CustomEvent(event, { detail }));
  }
}
