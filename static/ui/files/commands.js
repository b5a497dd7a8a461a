// What the user can do to files, from the toolbar, a menu or a key.
import { download } from "../download.js";
import { useAction } from "../hooks.js";
import { useState } from "../preact.js";
import { gather } from "./gather.js";
import { importWithProgress } from "./import.js";
import { Moves } from "./moves.js";
import { join, nameOf, parentOf } from "./paths.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Editors } from "../editor/editors.js" */
/** @import { Item } from "./directory.js" */
/** @import { Outline } from "./outline.js" */

/** @typedef {{text: string, working?: boolean, undo?: () => void}} Report */
/** @typedef {{path: string, remark?: string}} Named */
/** @typedef {{client: Client, editors: Editors, outline: Outline}} Subjects */

/** @param {Subjects} subjects */
export function useCommands(subjects) {
  const { run, error, dismiss } = useAction();
  const [report, setReport] = useState(/** @type {Report | null} */ (null));
  /** @type {Commands["attempt"]} */
  const attempt = (text, work) =>
    run(async () => {
      const working = text ? { text, working: true } : null;
      if (working) setReport(working);
      try {
        const result = await work();
        if (result) setReport(result);
      } finally {
        setReport((shown) => (shown === working ? null : shown));
      }
    });
  return {
    commands: new Commands(subjects, attempt),
    error,
    dismissError: dismiss,
    report,
    dismissReport: () => setReport(null),
  };
}

export class Commands {
  /**
   * @param {Subjects} subjects
   * @param {(doing: string, work: () => Promise<Report | unknown & void>) => Promise<void>} attempt
   *   runs `work`, and shows `doing` meanwhile, then its report or its failure
   */
  constructor({ client, editors, outline }, attempt) {
    this.client = client;
    this.editors = editors;
    this.outline = outline;
    this.attempt = attempt;
    this.moves = new Moves(this);
  }

  /** @param {Item} item */
  activate({ path, kind, mount }) {
    if (mount?.lapsed) this.reconnect(path);
    else if (kind === "directory") this.outline.setOpen(path, !this.outline.opened(path));
    else this.editors.open(path);
  }

  /**
   * @param {string} directory
   * @param {"file" | "directory"} kind
   */
  create(directory, kind) {
    this.outline.startNaming({ item: { path: `${directory}/`, name: "", kind }, createIn: directory });
  }

  /** @param {Item} item */
  rename(item) {
    this.outline.startNaming({ item });
  }

  /**
   * Ends `create` or `rename`. An empty name changes nothing.
   * @param {Item} item
   * @param {string} typed
   */
  async name(item, typed) {
    const { outline } = this;
    const { naming } = outline;
    if (naming?.item.path !== item.path) return;
    const name = typed.trim();
    const to = join(parentOf(item.path), name);
    await this.attempt("", async () => {
      if (!name || typed === item.name) return outline.endNaming(naming.createIn ?? item.path);
      const { path, remark } = await (item.name ? this.#move(item.path, to) : this.#make(to, item.kind));
      // The listing may have come first, and taken the field away with the old name.
      if ((outline.naming ?? naming) === naming) outline.endNaming(path);
      await outline.refresh([item.path, path]);
      return remark ? { text: remark } : undefined;
    });
  }

  /** @type {(from: string, to: string) => Promise<Named>} */
  #move = async (from, to) => {
    const { path, note, partial, copied } = await this.client.call("files.move", { path: from, to });
    this.outline.moved(from, path);
    return { path, remark: partial || copied ? note : undefined };
  };

  /** @type {(wanted: string, kind: Item["kind"]) => Promise<Named>} */
  #make = async (wanted, kind) => {
    const { path } = await this.client.call("files.create", { path: wanted, directory: kind === "directory" });
    if (kind === "file") this.editors.open(path, { focus: true });
    return { path };
  };

  /** @param {string} action what cannot be done to several at once */
  askForOne(action) {
    this.attempt("", async () => ({ text: `Select one file or folder to ${action}.` }));
  }

  /** @param {Item} item */
  remove({ path, name, kind }) {
    if (!confirm(`Delete “${name}”${kind === "directory" ? " and everything in it" : ""}?`)) return;
    const { outline } = this;
    const { index } = outline;
    this.attempt(`Deleting ${name}…`, async () => {
      const { turn, note, partial } = await this.client.call("files.delete", { path });
      await outline.refresh([path]);
      if (outline.cursor === path) outline.select(Math.min(index, outline.rows.length - 1));
      return { text: partial ? note : `Deleted ${name}.`, undo: turn ? () => this.#restore(path, turn) : undefined };
    });
  }

  /** @type {(path: string, turn: string) => void} A failure leaves the offer to undo in place. */
  #restore = (path, turn) =>
    this.attempt("", async () => {
      const { left, text, modeless } = await this.client.undo({ turn });
      if (left?.length) throw new Error(text);
      this.outline.reveal(path);
      return { text: `Restored ${nameOf(path)}. ${modeless ? text.split("\n").at(-1) : ""}`.trim() };
    });

  /** @param {Pick<Item, "path" | "kind">} item */
  download({ path, kind }) {
    const zipped = kind === "directory";
    this.attempt(zipped ? "Making the zip…" : `Reading ${nameOf(path)}…`, async () => {
      const { name, data, note } = zipped
        ? await this.client.call("files.archive", { path })
        : { name: nameOf(path), note: "", ...(await this.client.call("files.read", { path })) };
      download(new File([data], name, { type: "application/octet-stream" }));
      return note ? { text: `Made ${name}. ${note}` } : undefined;
    });
  }

  /** @param {string} path */
  copyPath(path) {
    this.attempt("", async () => {
      await navigator.clipboard.writeText(path);
      return { text: `Copied ${path}` };
    });
  }

  /**
   * @param {string} directory
   * @param {DataTransfer | FileList | File[]} source
   */
  async receive(directory, source) {
    if (directory) this.outline.setOpen(directory, true);
    await importWithProgress(this.client, directory, (signal) => gather(source, signal));
  }

  /** @param {string} path */
  reconnect(path) {
    this.attempt("", async () => void (await this.client.folders.reconnectMount(path)));
  }

  /** @param {string} path */
  detach(path) {
    this.attempt("", async () => void (await this.client.folders.detach(path)));
  }

  clearWorkspace() {
    if (
      !confirm("Erase every file in the workspace? This cannot be undone. Download it as a zip first to keep a copy.")
    )
      return;
    this.attempt("Clearing the workspace…", async () => {
      await this.client.call("workspace.clear");
      return { text: "The workspace was cleared." };
    });
  }
}
