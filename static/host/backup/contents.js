// What a backup holds, checked item by item. The core's records are only collected here; the core checks them.
import { workspace } from "../folders.js";
import { parentOf } from "../virtual.js";
import { maxNames } from "./awaited.js";
import { damaged, maxBody, newer, parse } from "./format.js";
import { draftFormat } from "./storage.js";

/** @import { Likeness } from "./awaited.js" */
/** @import { Item } from "./format.js" */
/** @typedef {Item["load"]} Load */
/** @typedef {{modified: number, size: number, load: Load}} WorkspaceFile */

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {any} value */
const isTime = (value) => Number.isInteger(value) && value >= 0 && value <= 8.64e15;

/** @param {unknown} path A top-level name that ends in a colon would read as a mount. */
const isPath = (path) =>
  isText(path) &&
  !/[\p{Cc}\\]|^(workspace:|[^/]*:(\/|$))/iu.test(path) &&
  path.split("/").every((part) => !["", ".", ".."].includes(part));

/** @param {boolean} valid */
function expect(valid) {
  if (!valid) throw damaged("a record has the wrong form");
}

export class Contents {
  /** @type {Likeness[]} */
  folders = [];
  /** @type {Map<string, Load>} The core's, by key. */
  records = new Map();
  /** @type {{project: string, load: Load}[]} */
  drafts = [];
  /** @type {Map<string, WorkspaceFile | null>} null is a directory, which comes before what it holds */
  workspace = new Map();
  #projects = new Set([workspace]);

  /** @param {Item} item refused with a Refusal */
  add(item) {
    if (item.body.length > maxBody) throw damaged("a record is too large");
    switch (item.head?.kind) {
      case "folder":
        return this.#addFolder(item);
      case "record":
        return this.#addRecord(item);
      case "draft":
        return this.#addDraft(item);
      case "directory":
      case "file":
        return this.#addToWorkspace(item);
      default:
        throw damaged("a record is of an unknown kind");
    }
  }

  /** @param {string} project */
  expectProject(project) {
    if (!this.#projects.has(project)) throw damaged("a record belongs to nothing");
  }

  /** @param {Item} item */
  #addFolder({ head: { id, name, names } }) {
    expect(isText(id) && /^[a-z0-9_-]{1,100}$/.test(id) && isText(name));
    expect(Array.isArray(names) && names.length <= maxNames && names.every(isText));
    if (this.#projects.has(id)) throw damaged("a folder is listed twice");
    this.folders.push({ id, name, names });
    this.#projects.add(id);
  }

  /** @param {Item} item */
  #addRecord({ head: { key }, load }) {
    expect(isText(key));
    if (this.records.has(key)) throw damaged("a record is listed twice");
    this.records.set(key, load);
  }

  /** @param {Item} item */
  #addDraft({ head: { project }, body, load }) {
    const { format, path, text, version, encoding, endings, time } = parse(body) ?? {};
    if (format > draftFormat) throw newer();
    expect([path, text, version, encoding ?? "", endings ?? ""].every(isText) && isTime(time ?? 0));
    this.expectProject(project);
    this.drafts.push({ project, load });
  }

  /** @param {Item} item */
  #addToWorkspace({ head: { kind, path, modified }, body, load }) {
    expect(isPath(path) && isTime(modified ?? 0));
    const parent = parentOf(path);
    if (this.workspace.has(path) || (parent !== "." && this.workspace.get(parent) !== null)) {
      throw damaged("a file is out of place");
    }
    this.workspace.set(path, kind === "file" ? { modified: modified ?? 0, size: body.length, load } : null);
  }
}
