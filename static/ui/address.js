// Keeps the tab's address and the open conversation in step, so that Back, a bookmark, a second tab and a reload work.
import { Observable } from "../observable.js";
import { IconButton, Note } from "./controls.js";
import { useAction, useObservable } from "./hooks.js";
import { html } from "./preact.js";
import { coalesce } from "./scheduling.js";

/** @import { Client, Place } from "../alcove.js" */

/** Stands for a conversation of which nothing is stored yet. No stored one has this id. */
const BLANK = "new";

/**
 * It holds only ids, after the `#`, which a browser never sends to the host.
 * @type {(project: string, conversation: string) => string}
 */
export const addressOf = (project, conversation) => `#/${project}/${conversation}`;

/** @returns {Place | undefined} */
export function placeInAddress() {
  const [, project, conversation] = /^#\/([\w-]{1,100})(?:\/([\w-]{1,100}))?\/?$/.exec(location.hash) ?? [];
  return project ? { project, conversation } : undefined;
}

export class Address extends Observable {
  /** @type {{text: string, mend?: () => Promise<unknown>} | null} Why the tab is not where its address led. */
  trouble = null;
  #client;
  /** What was open when the address was last written. */
  #written = { address: "", conversation: "" };
  /** @type {Place | undefined} It stays in the address until its folder is opened. */
  #awaited;
  /** An entry is announced before the state says that its conversation is stored. */
  #stored = "";
  #moving = false;
  #go = coalesce(() => this.#move(() => this.#leave()));

  /** @param {Client} client one that was started at the place in the address */
  constructor(client) {
    super();
    this.#client = client;
    client.on("status", () => this.#follow());
    client.on("entry", ({ conversation }) => {
      if (conversation === client.state.conversation) this.#stored = conversation;
      this.#follow();
    });
    addEventListener("popstate", this.#go);
    this.#move(() => this.#arrive(placeInAddress()));
  }

  /** @param {Address["trouble"]} trouble */
  tell(trouble) {
    this.trouble = trouble;
    this.notify();
  }

  get #here() {
    const { project, conversation, blank } = this.#client.state;
    return project ? addressOf(project.id, blank && conversation !== this.#stored ? BLANK : conversation) : "";
  }

  /** @param {"pushState" | "replaceState"} how */
  #write(how) {
    if (location.hash !== this.#here) history[how](null, "", this.#here || location.pathname + location.search);
    this.#written = { address: this.#here, conversation: this.#client.state.conversation };
  }

  /** Writes down where the user has gone by the page's own controls. */
  #follow() {
    const { project, conversation } = this.#client.state;
    const stayed = conversation === this.#written.conversation;
    if (this.#moving || (stayed && this.#here === this.#written.address)) return;
    if (this.#awaited && this.#awaited.project === project?.id) return void this.#go();
    this.#awaited = undefined;
    this.tell(null);
    this.#write(stayed ? "replaceState" : "pushState");
  }

  /** @param {() => Promise<void>} work while it runs, the states on the way are not written down */
  async #move(work) {
    this.#moving = true;
    this.#awaited = undefined;
    this.tell(null);
    try {
      await work();
    } catch (error) {
      this.#write("pushState");
      this.tell({ text: /** @type {Error} */ (error).message });
    }
    this.#moving = false;
  }

  async #leave() {
    const [client, { hash }, wanted] = [this.#client, location, placeInAddress()];
    if (hash === this.#here || (hash && !wanted)) return this.#write("replaceState");
    if (client.state.busy) throw new Error("Alcove is still working in this conversation. Wait, or press Stop.");
    const failure = wanted && (await client.visit(wanted).catch((/** @type {Error} */ error) => error));
    // Under this address, a message must not reach another project.
    if (client.state.project && client.state.project.id !== wanted?.project) await client.folders.close();
    // Otherwise the user has gone on already, and another move follows.
    if (location.hash === hash) await this.#arrive(wanted, failure?.message);
  }

  /**
   * @param {Place | undefined} wanted
   * @param {string} [failure]
   */
  async #arrive(wanted, failure) {
    const { state, folders } = this.#client;
    if (!wanted || state.project) {
      this.#write("replaceState");
      const missing = ![undefined, BLANK, state.conversation].includes(wanted?.conversation);
      if (missing)
        this.tell({ text: failure ?? "This project no longer has that conversation, so this is a new one." });
      return;
    }
    this.#awaited = wanted;
    this.#written = { address: "", conversation: state.conversation };
    this.#moving = false;
    const folder = (await folders.recent()).find(({ id }) => id === wanted.project);
    if (this.#awaited !== wanted) return;
    if (!folder)
      return this.tell({ text: "That address is in a folder that this browser does not remember. Open the folder." });
    const why = folder.access === "lapsed" ? "needs your permission again" : "could not be opened";
    this.tell({
      text: `That conversation is in ${folder.name}, which ${why}.`,
      mend: () => folders.reconnect(folder.id, wanted.conversation),
    });
  }
}

/** @param {{address: Address}} props */
export function AddressNotice({ address }) {
  const { trouble } = useObservable(address);
  return trouble && html`<${Trouble} key=${trouble.text} ...${trouble} onDismiss=${() => address.tell(null)} />`;
}

/** @param {NonNullable<Address["trouble"]> & {onDismiss: () => void}} props */
function Trouble({ text, mend, onDismiss }) {
  const { run, error } = useAction();
  return html`<aside class="address-notice" aria-label="About this address">
    <${Note} tone="warning" role="alert">
      <div class="row">
        <p class="grow">${error?.message ?? text}</p>
        ${mend && html`<button class="button primary small" onClick=${() => run(mend)}>Go there</button>`}
        <${IconButton} icon="close" label="Dismiss" onClick=${onDismiss} />
      </div>
    <//>
  </aside>`;
}
