// What a backup holds, checked item by item. Nothing that is not named here can come out of one.
import { workspace } from "../folders.js";
import { parentOf } from "../virtual.js";
import { damaged, maxBody, newer, parse, textOf } from "./format.js";
import * as shapes from "./shapes.js";
import { decode, recordVersion } from "./storage.js";

/** @import { Settings } from "../../protocol.js" */
/** @import { Likeness } from "./awaited.js" */
/** @import { Bytes, Item } from "./format.js" */
/** @typedef {Item["load"]} Load */
/** @typedef {{id: string, title?: string, updatedAt?: number}} Summary */
/** @typedef {{summary: Summary, entries: Load[], images: Map<string, Load>}} Conversation */
/** @typedef {{item: Record<string, any>, seen: Map<string, Load>}} Automation */
/** @typedef {{conversations: Map<string, Conversation>, notes: string[], automations: Automation[], drafts: Load[]}} Project */
/** @typedef {{modified: number, size: number, load: Load}} WorkspaceFile */

/** @returns {Project} */
const emptyProject = () => ({ conversations: new Map(), notes: [], automations: [], drafts: [] });

/**
 * @template T
 * @param {T | undefined} owner
 */
function listed(owner) {
  if (!owner) throw damaged("a record belongs to nothing");
  return owner;
}

/** @type {(value: any, shape: shapes.Shape) => any} */
function checked(value, shape) {
  if (!shape(value)) throw damaged("a record has the wrong form");
  return value;
}

export class Contents {
  /** @type {Likeness[]} */
  folders = [];
  projects = new Map([[workspace, emptyProject()]]);
  /** @type {Map<string, WorkspaceFile | null>} null is a directory, which comes before what it holds */
  workspace = new Map();
  /** @type {Partial<Settings> | null} */
  settings = null;
  /** @type {string | null} The encrypted record. */
  vault = null;
  /** @type {Map<string, Automation>} */
  #automations = new Map();

  /** @param {Item} item refused with a Refusal */
  add(item) {
    if (item.body.length > maxBody) throw damaged("a record is too large");
    switch (item.head?.kind) {
      case "folder":
        return this.#addFolder(checked(item.head, shapes.folder));
      case "record":
        return this.#addRecord(checked(item.head.key, shapes.text), item);
      case "draft":
        return this.#addDraft(item);
      case "directory":
      case "file":
        return this.#addToWorkspace(item);
      default:
        throw damaged("a record is of an unknown kind");
    }
  }

  /** @param {Likeness} folder */
  #addFolder({ id, name, names }) {
    if (this.projects.has(id)) throw damaged("a folder is listed twice");
    this.folders.push({ id, name, names });
    this.projects.set(id, emptyProject());
  }

  /** @param {Item} item */
  #addDraft({ head, body, load }) {
    const draft = parse(body);
    if (draft?.format > recordVersion) throw newer();
    checked(draft, shapes.draft);
    listed(this.projects.get(head.project)).drafts.push(load);
  }

  /** @param {Item} item */
  #addToWorkspace({ head, body, load }) {
    const { path, modified } = checked(head, shapes.workspaceEntry);
    const parent = parentOf(path);
    if (this.workspace.has(path) || (parent !== "." && this.workspace.get(parent) !== null)) {
      throw damaged("a file is out of place");
    }
    this.workspace.set(path, head.kind === "file" ? { modified: modified ?? 0, size: body.length, load } : null);
  }

  /** @type {(key: string, item: Item) => void} */
  #addRecord(key, { body, load }) {
    const [area, ...parts] = key.split("/");
    if (!/^[a-z0-9_-]+(\/[a-z0-9_-]+)*$/.test(key)) throw damaged("a record has an impossible name");
    if (key === "vault") this.vault = vaultText(body);
    else if (key === "settings") this.settings = checked(decode(body), shapes.settings);
    else if (area === "conversations") this.#addToConversation(parts, body, load);
    else if (area === "automations" && parts.length === 3) this.#addToAutomation(parts, decode(body), load);
    else if (area === "notes") listed(this.projects.get(parts[0])).notes.push(checked(decode(body), shapes.note).text);
    else throw damaged("it holds a record that no backup has");
  }

  /** @type {(parts: string[], body: Bytes, load: Load) => void} */
  #addToConversation([project, part, id, name = ""], body, load) {
    const data = decode(body);
    const { conversations } = listed(this.projects.get(project));
    if (part === "summaries") {
      checked(data, (summary) => shapes.summary(summary) && summary.id === id && !conversations.has(id));
      conversations.set(id, { summary: data, entries: [], images: new Map() });
      return;
    }
    const { entries, images } = listed(conversations.get(id));
    if (part === "entries") {
      checked(data, (entry) => shapes.entry(entry) && entry.conversation === id && entry.seq === entries.length + 1);
      checked(textOf(body), shapes.entryText);
      entries.push(load);
    } else {
      checked(data, (image) => part === "images" && name !== "" && shapes.text(image));
      images.set(name, load);
    }
  }

  /** @type {(parts: string[], data: any, load: Load) => void} */
  #addToAutomation([part, owner, name], data, load) {
    if (part === "items") {
      const automation = { item: checked(data, shapes.automation), seen: new Map() };
      listed(this.projects.get(owner)).automations.push(automation);
      this.#automations.set(name, automation);
    } else {
      checked(data, (page) => part === "seen" && shapes.seenPage(page));
      listed(this.#automations.get(owner)).seen.set(name, load);
    }
  }
}

/** @param {Bytes} body */
function vaultText(body) {
  const record = checked(parse(body), (value) => Number.isInteger(value?.v));
  if (record.v > recordVersion) throw newer();
  return textOf(body);
}
