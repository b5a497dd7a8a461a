// What is open in the editor pane. The rest of the page shows a file or a diff by asking `Editors`.
import { Observable } from "../../observable.js";
import { isWithin } from "../files/paths.js";
import { useObservable } from "../hooks.js";
import { createContext, useContext } from "../preact.js";
import { Draft } from "./drafts.js";
import { OpenFile } from "./file.js";
import { recallTabs, rememberTabs } from "./remembered.js";
import { approvalSource, conversationSource, Review } from "./review.js";
import { TextSelection } from "./selection.js";
import { watch } from "./watch.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Question as Approval } from "../../protocol.js" */
/** @import { Host } from "./file.js" */
/** @import { Source } from "./review.js" */

/** @typedef {OpenFile | Review} Tab */
/**
 * @typedef {object} Place Where to go in a file. Each viewer uses the parts that mean something to it.
 * @property {number} [line] in a document, of its extracted text
 * @property {number} [column]
 * @property {number} [length]
 * @property {number} [page] or slide
 * @property {string} [sheet]
 * @property {string} [cell] such as "B2"
 * @property {string} [passage] words to highlight, which are looked for nearest to the line or the page
 * @property {string} [heading] of a Markdown file's preview, as a link names it; "" is the top
 * @property {boolean} [focus]
 */
/** @typedef {{about: "overwrite" | "close", file: OpenFile, version?: string, closing?: boolean}} Question */

/** @type {(event: KeyboardEvent) => boolean} A shortcut such as Ctrl+S is not a move elsewhere; Ctrl+Shift+F is. */
const staysPut = ({ ctrlKey, metaKey, shiftKey }) => (ctrlKey || metaKey) && !shiftKey;

export class Editors extends Observable {
  /** @type {Tab[]} */
  tabs = [];
  /** @type {Tab | null} */
  current = null;
  /** @type {Place | null} Where the current tab's editor is to go once it is there. */
  destination = null;
  /** @type {Question | null} */
  question = null;
  /** @type {Error | null} Why drafts could not be looked for. */
  error = null;
  /** Tells when something asks to be shown. */
  reveals = new Observable();
  selection = new TextSelection();
  /** Tells when a file is run, which the chat shows. */
  runs = new Observable();

  #life = new AbortController();
  /** @type {Review | null} */
  #approval = null;

  /**
   * @param {Client} client
   * @param {string} projectId
   */
  constructor(client, projectId) {
    super();
    this.client = client;
    /** @type {Host} */
    this.host = {
      project: projectId,
      call: async (method, ...params) => {
        if (client.state.project?.id !== projectId) throw new Error("This file's project is no longer open.");
        return client.call(method, ...params);
      },
      changed: () => this.notify(),
      moved: (from, to) => this.moved(from, to),
    };
    const { paths, active } = recallTabs(projectId);
    for (const path of paths) this.#fileAt(path);
    if (!this.isEmpty) this.select(this.files.find(({ path }) => path === active) ?? this.tabs[0]);
    this.#listen(client, this.#life.signal);
    this.#recoverDrafts();
  }

  /**
   * @param {Client} client
   * @param {AbortSignal} signal
   */
  #listen(client, signal) {
    watch(client, this, signal);
    const stop = client.on("status", ({ approval }) => {
      if (this.#approval && this.#approval.id !== `approval:${approval?.id}`) this.#remove(this.#approval);
    });
    signal.addEventListener("abort", stop);
    addEventListener("focus", () => this.#recoverDrafts(), { signal });
    // An editor that arrives late must not take the keyboard from someone who has moved on.
    const keepFocus = () => this.destination && Object.assign(this.destination, { focus: false });
    addEventListener("pointerdown", keepFocus, { signal, capture: true });
    addEventListener("keydown", (event) => staysPut(event) || keepFocus(), { signal, capture: true });
  }

  #recoverDrafts() {
    const found = (/** @type {Draft} */ draft) => {
      if (this.#life.signal.aborted || !draft.record) return draft.release();
      const file = this.#fileAt(draft.record.path);
      file.offer(draft);
      this.select(this.current ?? file);
    };
    Draft.recover(this.host.project, found)
      .then(
        () => null,
        (error) => new Error(`Unsaved text from earlier could not be looked for: ${error.message}`),
      )
      .then((error) => {
        this.error = error;
        this.host.changed();
      });
  }

  get files() {
    return this.tabs.filter((tab) => tab instanceof OpenFile);
  }

  /** The path of the file being shown, or null. */
  get active() {
    return this.current instanceof OpenFile ? this.current.path : null;
  }

  get isEmpty() {
    return this.tabs.length === 0;
  }

  /**
   * @param {string} path
   * @param {Place} [place] A tree keeps the focus unless this says otherwise, so that its keys go on working.
   */
  open(path, place = {}) {
    const file = this.#fileAt(path);
    file.goTo(place);
    if (file.readError || file.gone) file.refresh();
    this.select(file, { focus: !document.activeElement?.closest("[role=tree]"), ...place });
    this.reveals.notify();
  }

  /** @param {string} [path] */
  showChanges(path) {
    this.review(conversationSource(this.host), path);
  }

  /**
   * @param {Approval} approval
   * @param {string} [path]
   */
  showApproval(approval, path) {
    this.#approval = this.review(approvalSource(this.host, approval), path);
  }

  /**
   * @param {Source} source
   * @param {string} [path]
   */
  review(source, path) {
    const review = this.tabs.filter((tab) => tab instanceof Review).find(({ id }) => id === source.id);
    const shown = review ?? this.#add(new Review(source));
    shown.selected = path ?? shown.selected;
    this.select(shown);
    this.reveals.notify();
    return shown;
  }

  /**
   * @param {Tab | null} tab
   * @param {Place | null} [destination]
   */
  select(tab, destination = tab === this.current ? this.destination : null) {
    if (this.#life.signal.aborted) return;
    this.current = tab;
    this.destination = destination;
    if (tab instanceof OpenFile && !tab.started) tab.refresh();
    const paths = this.files.map(({ path }) => path);
    rememberTabs(this.host.project, paths, this.active);
    this.host.changed();
  }

  /**
   * Lets tabs follow a file or a directory to its new name.
   * @param {string} from
   * @param {string} to
   */
  moved(from, to) {
    const following = this.files.filter(({ path }) => isWithin(path, from));
    if (from === to || following.length === 0) return;
    for (const file of following) {
      const path = to + file.path.slice(from.length);
      const twin = this.files.find((other) => other.path === path);
      if (twin) {
        if (file === this.current) this.select(twin, this.destination);
        for (const draft of file.close()) twin.offer(draft);
        this.#remove(file);
      } else {
        file.rename(path);
      }
    }
    this.select(this.current);
  }

  /**
   * @param {OpenFile} file
   * @param {boolean} [closing] whether to close it once it is saved
   */
  async save(file, closing = false) {
    const outcome = await file.save();
    if (outcome === "conflict") this.ask({ about: "overwrite", file, version: file.disk?.version, closing });
    else if (outcome === "saved" && closing) this.close(file);
  }

  /** @param {Question | null} question */
  ask(question) {
    this.question = question;
    this.select(question?.file ?? this.current);
    if (question) this.reveals.notify();
  }

  /** @param {Tab} tab */
  close(tab) {
    if (tab instanceof Review) this.#remove(tab);
    else if (tab.dirty) this.ask({ about: "close", file: tab });
    else this.discard(tab);
  }

  /**
   * Closes a file and drops what was typed in it. Rival drafts are kept, and come back later.
   * @param {OpenFile} file
   */
  discard(file) {
    for (const draft of file.close()) {
      if (draft === file.draft) draft.discard();
      else draft.release();
    }
    this.#remove(file);
  }

  /** @param {string} path */
  #fileAt(path) {
    return this.files.find((file) => file.path === path) ?? this.#add(new OpenFile(this.host, path));
  }

  /**
   * @template {Tab} T
   * @param {T} tab
   */
  #add(tab) {
    this.tabs = [...this.tabs, tab];
    return tab;
  }

  /** @param {Tab} tab */
  #remove(tab) {
    const index = this.tabs.indexOf(tab);
    this.tabs = this.tabs.filter((other) => other !== tab);
    if (tab === this.#approval) this.#approval = null;
    this.select(tab === this.current ? (this.tabs[index] ?? this.tabs.at(-1) ?? null) : this.current);
  }

  /** Unsaved text stays stored, for the next time that this project is opened. */
  dispose() {
    this.#life.abort();
    for (const draft of this.files.flatMap((file) => file.close())) draft.release();
  }
}

export const EditorsContext = createContext(/** @type {Editors | null} */ (null));

/** The open editors, drawing the component again whenever they change. */
export const useEditors = () => useObservable(/** @type {Editors} */ (useContext(EditorsContext)));
