// Turns files and folders from outside into a draft's pills. Copies go to the workspace, never to the user's folder.

import { gather } from "../files/gather.js";
import { importInto } from "../files/import.js";
import { formatBytes, formatCount } from "../format.js";
import { statAll } from "../links.js";
import { workQueue } from "../scheduling.js";
import { scaledCopy } from "./scale.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Arrivals } from "../files/import.js" */
/** @import { Draft, Pill } from "./draft.js" */

const DIRECTORY = "workspace:/attachments";
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

/** @type {WeakMap<Pill, AbortController>} */
const arriving = new WeakMap();
/** Copies are made and removed one at a time, so that each can tell what was there before it. */
const inTurn = workQueue();

/** @type {Promise<Arrivals>[]} Files that were dropped before there was a chat. The next one attaches them. */
export const earlyDrops = [];

export class Attacher {
  #client;
  #draft;

  /**
   * @param {Client} client
   * @param {Draft} draft
   */
  constructor(client, draft) {
    this.#client = client;
    this.#draft = draft;
  }

  /**
   * Call it while the drop or paste is being handled: its items are gone afterwards.
   * @param {DataTransfer} transfer
   */
  addTransfer(transfer) {
    if (!("getAsFileSystemHandle" in DataTransferItem.prototype)) return this.addArrivals(gather(transfer));
    /** @type {File[]} */
    const files = [];
    for (const item of transfer.items) {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      if (entry?.isDirectory) this.addFolder(entry.name, item.getAsFileSystemHandle());
      else if (file) files.push(file);
    }
    this.addArrivals(gather(files));
  }

  /**
   * Mounts a folder in place.
   * @param {string} name
   * @param {Promise<FileSystemHandle | null> | FileSystemHandle} handle
   */
  addFolder(name, handle) {
    this.#add({ name, kind: "folder" }, (pill) => inTurn(async () => this.#mount(pill, await handle)));
  }

  /** @param {Promise<Arrivals>} gathering */
  addArrivals(gathering) {
    this.#add({ name: "Looking for files…", kind: "folder" }, async (placeholder, signal) => {
      for (const [name, part] of byTopName(await gathering)) if (!signal.aborted) this.#addPart(name, part);
      this.#drop(placeholder);
    });
  }

  /** @param {Pill} pill */
  remove(pill) {
    arriving.get(pill)?.abort();
    this.#drop(pill);
    return inTurn(async () => {
      const { path, copies = [], mounted } = pill;
      const twin = path && this.#draft.pills.find((other) => other.path === path);
      if (twin)
        return this.#draft.update(twin, {
          copies: [...(twin.copies ?? []), ...copies],
          mounted: twin.mounted || mounted,
        });
      if (path && mounted && this.#mounts().includes(path)) await this.#client.folders.detach(path);
      for (const copy of await statAll(this.#client, copies)) {
        if (copy.kind !== "missing") await this.#client.call("files.delete", { path: copy.path });
      }
    });
  }

  /**
   * @param {Pick<Pill, "name" | "kind"> & Partial<Pill>} look
   * @param {(pill: Pill, signal: AbortSignal) => Promise<void>} bring
   */
  async #add(look, bring) {
    /** @type {Pill} */
    const pill = { ...look, id: crypto.randomUUID(), status: "arriving" };
    const stopping = new AbortController();
    arriving.set(pill, stopping);
    this.#draft.set({ pills: [...this.#draft.pills, pill] });
    try {
      await bring(pill, stopping.signal);
      const repeats = this.#draft.pills.some(({ path, status }) => status === "ready" && path && path === pill.path);
      if (repeats && !stopping.signal.aborted) await this.remove(pill);
      this.#draft.update(pill, { status: "ready" });
    } catch (error) {
      this.#draft.update(pill, { status: "refused", note: /** @type {Error} */ (error).message });
    }
  }

  /** @param {Pill} pill */
  #drop(pill) {
    this.#draft.set({ pills: this.#draft.pills.filter((other) => other !== pill) });
  }

  /**
   * @param {string} name
   * @param {Arrivals} part what arrived under that name, with paths from there
   */
  #addPart(name, part) {
    const files = part.files.filter(({ path }) => !path);
    const skipped = part.skipped.includes("") ? [{ why: "Folders of this name are never copied." }] : [];
    for (const { why } of [...part.refused.filter(({ path }) => !path), ...skipped]) {
      this.#add({ name, kind: "file" }, () => Promise.reject(new Error(why)));
    }
    for (const { file } of files) {
      const picture = PICTURE.test(file.type) ? file : undefined;
      this.#add({ name, kind: picture ? "image" : "file", detail: formatBytes(file.size), picture }, (pill, signal) =>
        this.#bringFile(pill, file, signal),
      );
    }
    const inside = [...part.files, ...part.refused].some(({ path }) => path) || part.skipped.some(Boolean);
    if (inside || part.directories.length > 0) {
      this.#add({ name, kind: "folder" }, (pill, signal) => inTurn(() => this.#copyFolder(pill, part, signal)));
    }
  }

  /**
   * @param {Pill} pill
   * @param {File} file
   * @param {AbortSignal} signal
   */
  async #bringFile(pill, file, signal) {
    await inTurn(async () => {
      pill.path = await this.#copyFile(pill, file, signal);
      const smaller = pill.picture && (await scaledCopy(file));
      if (smaller) pill.sendAs = await this.#copyFile(pill, smaller, signal);
    });
    if (pill.picture) return;
    const { kind, text, note } = await this.#client.call("files.open", { path: pill.path ?? "" });
    if (!text && (kind === "document" || kind === "binary")) pill.note = note;
  }

  /**
   * @param {Pill} pill
   * @param {File} file
   * @param {AbortSignal} signal
   */
  async #copyFile(pill, file, signal) {
    const taken = await this.#takenNames();
    const arrivals = { files: [{ path: file.name, file }], directories: [], refused: [], skipped: [] };
    const { stored, refused } = await importInto(this.#client, DIRECTORY, arrivals, { signal });
    if (stored.length === 0) throw new Error(refused[0]?.why);
    const path = stored[0].as;
    // A secret whose name is taken gets a directory of its own.
    const name = path.replace(/^workspace:\//, "").split("/")[1];
    if (!taken.has(folded(name))) pill.copies = [...(pill.copies ?? []), `${DIRECTORY}/${name}`];
    return path;
  }

  /**
   * A folder gets a name of its own, so that two are never mixed.
   * @param {Pill} pill
   * @param {Arrivals} content
   * @param {AbortSignal} signal
   */
  async #copyFolder(pill, content, signal) {
    const taken = await this.#takenNames();
    let name = pill.name;
    for (let number = 2; taken.has(folded(name)); number++) name = `${pill.name}-${number}`;
    const { path } = await this.#client.call("files.create", { path: `${DIRECTORY}/${name}`, directory: true });
    Object.assign(pill, { path, copies: [`${DIRECTORY}/${name}`] });
    const { stored, refused, skipped } = await importInto(
      this.#client,
      path,
      { ...content, directories: content.directories.filter(Boolean) },
      { signal, onProgress: ({ done, total }) => this.#draft.update(pill, { progress: done / (total || 1) }) },
    );
    pill.detail = `Copy of ${formatCount(stored.length, "file")}`;
    const leftOut = [
      ...refused.map(({ path, why }) => `${path}: ${why}`),
      ...skipped.map((path) => `Skipped ${path}.`),
    ];
    pill.note = [...leftOut.slice(0, 3), ...(leftOut.length > 3 ? [`${leftOut.length - 3} more left out.`] : [])].join(
      "\n",
    );
  }

  /**
   * @param {Pill} pill
   * @param {FileSystemHandle | null} handle
   */
  async #mount(pill, handle) {
    if (!handle) throw new Error("The browser did not open that folder. Attach a folder inside it.");
    const before = this.#mounts();
    const { mounts = [] } = await this.#client.folders.attach(/** @type {FileSystemDirectoryHandle} */ (handle));
    const added = mounts.find(({ path }) => !before.includes(path));
    const path = (added ?? mounts.findLast(({ label }) => label === handle.name))?.path;
    if (!path) throw new Error("It is attached already. Type @ to name a file in it.");
    Object.assign(pill, { path, mounted: Boolean(added), detail: "Folder, in place" });
  }

  #mounts() {
    return this.#client.state.mounts?.map(({ path }) => path) ?? [];
  }

  async #takenNames() {
    const [{ kind }] = await statAll(this.#client, [DIRECTORY]);
    const listing = kind === "directory" ? await this.#client.call("files.list", { path: DIRECTORY }) : null;
    return new Set([...(listing?.files ?? []), ...(listing?.directories ?? [])].map(folded));
  }
}

/** @param {string} name */
const folded = (name) => name.normalize().toLowerCase();

/**
 * Splits arrivals by the first part of their paths, which is taken off.
 * @param {Arrivals} arrivals
 */
function byTopName({ files, directories, refused, skipped }) {
  /** @type {Map<string, Arrivals>} */
  const parts = new Map();
  /** @type {(path: string, add: (part: Arrivals, rest: string) => void) => void} */
  const place = (path, add) => {
    const [name, ...rest] = path.split("/");
    const part = parts.get(name) ?? { files: [], directories: [], refused: [], skipped: [] };
    parts.set(name, part);
    add(part, rest.join("/"));
  };
  for (const { path, file } of files) place(path, (part, rest) => part.files.push({ path: rest, file }));
  for (const { path, why } of refused) place(path, (part, rest) => part.refused.push({ path: rest, why }));
  for (const path of directories) place(path, (part, rest) => part.directories.push(rest));
  for (const path of skipped) place(path, (part, rest) => part.skipped.push(rest));
  return parts;
}
