// Links to the project's files. A path is a link only for as long as it names a real file.
import { createContext, html, useContext, useLayoutEffect, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { FileInfo } from "../protocol.js" */
/** @import { Desk } from "./editor/desk.js" */
/** @import { Children } from "./preact.js" */
/** @typedef {{path: string, line?: number, column?: number}} Place */

const BATCH_DELAY_MS = 20;
const PATHS_PER_CALL = 500;

/**
 * Says what is at each path, in the same order.
 * @param {Client} client
 * @param {string[]} paths
 */
export async function statAll(client, paths) {
  /** @type {FileInfo[]} */
  const found = [];
  for (let from = 0; from < paths.length; from += PATHS_PER_CALL) {
    found.push(...(await client.call("files.stat", { paths: paths.slice(from, from + PATHS_PER_CALL) })));
  }
  return found;
}

/** Knows which paths are files, asking the core about many at once and again only when they change. */
export class Links {
  /** @type {Map<string, {file: string | null, listeners: Set<(isFile: boolean) => void>}>} by the path as written */
  #known = new Map();
  /** @type {Set<string>} */
  #unchecked = new Set();
  #client;

  /**
   * @param {Client} client
   * @param {Desk} desk
   */
  constructor(client, desk) {
    this.#client = client;
    this.desk = desk;
  }

  /**
   * Tells whether the path is a file, now and whenever that changes. Returns a function that stops it.
   * @param {string} path
   * @param {(isFile: boolean) => void} listener
   */
  watch(path, listener) {
    const entry = this.#known.get(path) ?? { file: null, listeners: new Set() };
    if (!this.#known.has(path)) this.#schedule(path);
    this.#known.set(path, entry);
    entry.listeners.add(listener);
    listener(entry.file !== null);
    return () => void entry.listeners.delete(listener);
  }

  /** @param {string[]} [changed] files or directories; without them, anything may have changed */
  refresh(changed) {
    const names = changed && new Set(changed.map((path) => path.split("/").at(-1)));
    for (const [path, { listeners }] of this.#known) {
      // Comparing names alone spares us the many ways to spell one path.
      if (names && !path.split(/\/|(?<=:)/).some((name) => names.has(name)) && !names.has(".")) continue;
      if (listeners.size > 0) this.#schedule(path);
      else this.#known.delete(path);
    }
  }

  /**
   * The properties of an anchor that opens a place in the editor.
   * @param {Place} place
   */
  anchor({ path, line, column }) {
    return {
      href: "#",
      className: "file-link",
      title: `Open ${path}${line ? ` at line ${line}` : ""}`,
      onclick: (/** @type {Event} */ event) => {
        event.preventDefault();
        this.desk.open(this.#known.get(path)?.file ?? path, { line, column });
      },
    };
  }

  /** @param {string} path */
  #schedule(path) {
    if (this.#unchecked.size === 0) setTimeout(() => this.#check(), BATCH_DELAY_MS);
    this.#unchecked.add(path);
  }

  async #check() {
    const paths = [...this.#unchecked];
    this.#unchecked.clear();
    // With no project, asking would open the virtual workspace. A path that cannot be checked stays text.
    const found = this.#client.state.project ? await statAll(this.#client, paths).catch(() => []) : [];
    for (const [index, { path, kind }] of found.entries()) {
      const entry = this.#known.get(paths[index]);
      const file = kind === "file" ? path : null;
      if (!entry || entry.file === file) continue;
      entry.file = file;
      for (const listener of entry.listeners) listener(file !== null);
    }
  }
}

export const LinksContext = createContext(/** @type {Links | null} */ (null));

/**
 * The means to link to `path`, or null unless it is a file.
 * @param {string | undefined} path
 */
export function useLinksTo(path) {
  const links = useContext(LinksContext);
  const [isFile, setIsFile] = useState(false);
  useLayoutEffect(() => (path ? links?.watch(path, setIsFile) : undefined), [links, path]);
  return path && isFile ? links : null;
}

/** @param {{path?: string, line?: number, children: Children}} props */
export function FileLink({ path = "", line, children }) {
  const links = useLinksTo(path);
  return links ? html`<a ...${links.anchor({ path, line })}>${children}</a>` : children;
}

/**
 * A line's number. The keyboard goes by the file's own link, not through hundreds of these.
 * @param {Links | null} links
 * @param {string} path
 * @param {number | undefined} line
 */
export function lineLink(links, path, line) {
  return links && line ? html`<a ...${links.anchor({ path, line })} tabindex="-1">${line}</a>` : line;
}
