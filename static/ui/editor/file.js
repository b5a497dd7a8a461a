// One open file: what is on disk, what has been typed, and how the two are kept from overwriting each other.
import { isDelimited, opensAsPreview } from "../files/paths.js";
import { workQueue } from "../scheduling.js";
import { Draft } from "./drafts.js";

/** @import { Call, CallError } from "../../host/core.js" */
/** @import { FileStat, OpenedFile } from "../../protocol.js" */
/** @import { Place } from "./editors.js" */

/**
 * @typedef {object} Host What a tab needs of the editor pane.
 * @property {string} project
 * @property {Call} call
 * @property {() => void} changed
 * @property {(from: string, to: string) => void} moved
 */

/** @type {typeof import("./buffer.js").TextBuffer} Set by `loadEditor`, without which there is no text to hold. */
let TextBuffer;

async function loadEditor() {
  const [buffer, { loadMonaco }] = await Promise.all([import("./buffer.js"), import("./monaco.js")]).catch((cause) => {
    throw new Error("The editor could not be loaded. Check the connection, then reload the page.", { cause });
  });
  TextBuffer = buffer.TextBuffer;
  await loadMonaco();
}

/** Copying a longer text for its draft at each key would make typing lag, so the copies are spaced out by size. */
const LONGEST_COPIED_AT_ONCE = 500_000;
const CHARACTERS_PER_MS_OF_DELAY = 5_000;

/** @type {(file: OpenedFile) => boolean} A scanned or encrypted document has none. */
const hasText = ({ kind, text }) => kind === "text" || (kind === "document" && Boolean(text));

export class OpenFile {
  id = crypto.randomUUID();
  /** @type {OpenedFile | null} The file as last read. It is kept when the file goes. */
  disk = null;
  gone = false;
  /** @type {InstanceType<typeof TextBuffer> | null} */
  buffer = null;
  dirty = false;
  /** @type {Draft | null} */
  draft = null;
  /** @type {Draft[]} Other unsaved texts of this file, left by browser tabs that have closed. */
  rivals = [];
  /** @type {Error | null} */
  readError = null;
  /** @type {Error | null} */
  saveError = null;
  /** @type {"source" | "preview" | "compare"} */
  mode = "source";
  /** @type {Place | null} Where it was last opened at, which stays highlighted. */
  place = null;
  /** Whether it has been asked for: a restored tab is not read until it is shown. */
  started = false;
  /** Whether its other form is on its way. */
  changingForm = false;
  /** Its view's redraw. A keystroke calls this, and not `Editors`, which would draw the whole workbench again. */
  redraw = () => {};

  /** The version that the buffer builds on. */
  #base = "";
  #closed = false;
  #queue = workQueue();
  #host;

  /**
   * @param {Host} host
   * @param {string} path
   */
  constructor(host, path) {
    this.#host = host;
    this.path = path;
    if (isDelimited(path) || opensAsPreview(path)) this.mode = "preview";
  }

  /** Whether the core gives it in two forms: a PDF for drawing or as text, and a mail as its words or its source. */
  get hasTwoForms() {
    return this.disk ? Boolean(this.disk.type) && this.disk.kind !== "image" : opensAsPreview(this.path);
  }

  /** @param {Place} place */
  goTo(place) {
    if (place.heading !== undefined) this.#change("preview");
    if (!(place.line || place.page || place.sheet || place.cell || place.passage)) return;
    this.place = place;
    const asPreview = this.hasTwoForms || (isDelimited(this.path) && place.cell);
    this.#change(asPreview && !this.dirty ? "preview" : "source");
  }

  /** Whether the file changed on disk under unsaved typing. */
  get conflict() {
    return this.dirty && !this.gone && this.disk !== null && this.#base !== this.#diskVersion;
  }

  get #diskVersion() {
    return this.disk?.version ?? "";
  }

  /** How the file stores its text, for a save to restore if the file has gone. */
  get #form() {
    const { encoding, endings } = this.disk ?? this.draft?.record ?? {};
    return { encoding, endings };
  }

  /** @param {FileStat} info */
  differsFrom({ kind, size = 0, modified = 0 }) {
    if (kind === "missing") return !this.gone;
    if (!this.disk) return this.gone;
    return this.gone || size !== (this.disk.size ?? 0) || modified !== (this.disk.modified ?? 0);
  }

  refresh() {
    this.started = true;
    return this.#inTurn(() => this.#read());
  }

  /**
   * Reads and saves take turns, so that an old read cannot land after a save.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    return this.#queue(() => work().finally(this.#host.changed));
  }

  async #read() {
    const { path } = this;
    try {
      const disk = await this.#fetch(path);
      if ((disk && hasText(disk)) || this.draft) await loadEditor();
      if (this.#closed || path !== this.path) return;
      this.readError = null;
      this.gone = !disk;
      if (disk) this.#follow(disk);
      if (this.draft?.record && !this.buffer) this.#resume(this.draft);
      if (disk && disk.path !== path) this.#host.moved(path, disk.path);
    } catch (error) {
      this.readError = /** @type {Error} */ (error);
    }
  }

  /**
   * @param {string} path
   * @returns {Promise<OpenedFile | null>} null if there is no such file
   */
  async #fetch(path) {
    try {
      // Unsaved text belongs to the source.
      const unsaved = this.#drafts.length > 0;
      if (unsaved && this.hasTwoForms && this.mode === "preview") this.mode = "source";
      return await this.#host.call("files.open", { path, preview: this.mode === "preview" && !unsaved });
    } catch (error) {
      const [info] = (await this.#host.call("files.stat", { paths: [path] }).catch(() => null)) ?? [];
      if (info?.kind === "missing") return null;
      throw error;
    }
  }

  /** @param {OpenedFile} disk */
  #follow(disk) {
    this.draft?.catchUp();
    const { text = "", kind } = disk;
    const onlyTouched = !this.conflict && kind === this.disk?.kind && text === (this.disk.text ?? "");
    // Undo must not lead from a mail's source back to its extracted text.
    if (!this.dirty && this.buffer && kind !== this.disk?.kind) {
      this.buffer.dispose();
      this.buffer = null;
    }
    this.disk = disk;
    if (this.dirty) {
      if (onlyTouched && this.#base !== "") this.#base = this.#diskVersion;
    } else if (!hasText(disk)) {
      this.buffer?.dispose();
      this.buffer = null;
    } else if (this.buffer) {
      this.buffer.replace(text, { highlight: true });
    } else {
      this.buffer = new TextBuffer(this.path, text, () => this.#typed());
    }
    if (this.buffer) this.#reckon();
  }

  #typed() {
    const length = this.buffer?.model.getValueLength() ?? 0;
    if (!this.draft || length <= LONGEST_COPIED_AT_ONCE) return this.#reckon();
    this.draft.postpone(() => this.#reckon(), length / CHARACTERS_PER_MS_OF_DELAY);
    this.redraw();
  }

  /** Works out whether anything is unsaved, and brings the draft into step. */
  #reckon() {
    if (!this.buffer || this.#closed) return;
    const { text } = this.buffer;
    const wasDirty = this.dirty;
    this.dirty = text !== (this.disk?.text ?? "");
    if (this.dirty) {
      this.draft ??= new Draft(this.#host.project);
      this.draft.write({ path: this.path, text, version: this.#base, ...this.#form }).then(() => this.redraw());
    } else {
      this.#base = this.#diskVersion;
      this.saveError = null;
      this.draft?.discard();
      this.draft = null;
    }
    if (this.mode === "compare" && !this.conflict) this.mode = "source";
    // The grid shows what is on disk.
    if (this.mode === "preview" && this.dirty && isDelimited(this.path)) this.mode = "source";
    if (this.dirty === wasDirty) this.redraw();
    else this.#host.changed();
  }

  /**
   * Takes in unsaved text from elsewhere. It waits as a rival if there is unsaved text here too.
   * @param {Draft} draft
   */
  async offer(draft) {
    if (draft.record && draft.record.path !== this.path) draft.write({ ...draft.record, path: this.path });
    this.rivals.push(draft);
    await this.refresh();
    if (this.#closed || this.draft || !this.rivals.includes(draft)) return;
    this.switchTo(draft);
    if (!this.buffer) await this.refresh();
  }

  /** @param {Draft} rival changes places with the text that is being typed */
  switchTo(rival) {
    this.draft?.catchUp();
    this.rivals = this.rivals.filter((other) => other !== rival);
    if (this.draft) this.rivals.push(this.draft);
    this.draft = rival;
    this.dirty = true;
    if (this.buffer) this.#resume(rival);
    this.#host.changed();
  }

  /** @param {Draft} draft */
  #resume({ record }) {
    if (!record) return;
    this.buffer ??= new TextBuffer(this.path, this.disk?.text ?? "", () => this.#typed());
    this.buffer.replace(record.text);
    this.#base = record.version;
    this.#reckon();
  }

  /** @param {Draft} rival */
  discardRival(rival) {
    this.rivals = this.rivals.filter((other) => other !== rival);
    rival.discard();
    this.#host.changed();
  }

  /** @returns {Promise<"saved" | "conflict" | "failed">} */
  save() {
    return this.#inTurn(async () => {
      if (!this.buffer) return this.dirty ? "failed" : "saved";
      if (!this.dirty && !(this.gone && this.disk?.kind === "text")) return "saved";
      this.saveError = null;
      try {
        await this.#write(this.buffer.text);
        return "saved";
      } catch (error) {
        if (/** @type {CallError} */ (error).data?.cause === "changed") await this.#read();
        if (this.conflict) return "conflict";
        if (!this.dirty && !this.gone) return "saved";
        this.saveError = /** @type {Error} */ (error);
        return "failed";
      }
    });
  }

  /** @param {string} text */
  async #write(text) {
    const { path } = this;
    const form = this.#form;
    const { version } = await this.#host.call("files.save", {
      path,
      text,
      version: this.gone ? "" : this.#base,
      ...form,
    });
    this.disk = { size: 0, ...this.disk, ...form, path, kind: "text", text, version };
    this.gone = false;
    this.#base = version;
    this.#reckon();
  }

  /** Lets the next save replace the given version. */
  keepMine(version = this.#diskVersion) {
    this.#base = version;
    this.#reckon();
  }

  /** It is one step of undo. */
  takeDisk() {
    this.buffer?.replace(this.disk?.text ?? "", { highlight: true });
    this.#reckon();
  }

  /** @param {OpenFile["mode"]} mode */
  show(mode) {
    // The other view goes to the same place.
    this.place &&= { ...this.place };
    this.#change(mode);
    this.#host.changed();
  }

  /** @param {OpenFile["mode"]} mode */
  #change(mode) {
    const otherForm = this.hasTwoForms && (mode === "preview") !== (this.mode === "preview");
    this.mode = mode;
    if (!otherForm || !this.started) return;
    this.changingForm = true;
    this.refresh().finally(() => {
      this.changingForm = false;
      this.#host.changed();
    });
  }

  /** @param {string} path */
  rename(path) {
    this.path = path;
    this.buffer?.colourAs(path);
    for (const draft of this.#drafts) if (draft.record) draft.write({ ...draft.record, path });
    if (this.started) this.refresh();
  }

  get #drafts() {
    return this.draft ? [this.draft, ...this.rivals] : this.rivals;
  }

  /** @returns {Draft[]} the drafts, which the caller now has to release, discard or pass on */
  close() {
    this.draft?.catchUp();
    this.#closed = true;
    // The editor that shows it is removed at the next redraw.
    setTimeout(() => this.buffer?.dispose());
    return this.#drafts;
  }
}
