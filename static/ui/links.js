// Links to the project's files. A path is a link only for as long as it names a real file.
import { Observable } from "../observable.js";
import { isBareName, loadNamesakes } from "./chat/namesakes.js";
import { EditorsContext } from "./editor/editors.js";
import { createContext, html, useContext, useLayoutEffect, useMemo, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { FileStat, State } from "../protocol.js" */
/** @import { Editors, Place as Within } from "./editor/editors.js" */
/** @import { Children } from "./preact.js" */
/** @typedef {Within & {path: string}} Place */

const BATCH_DELAY_MS = 20;
const PATHS_PER_CALL = 500;
/** Begins a key that stands for a file of that name in any directory. No path holds it. */
const ANYWHERE = "\0/";

/**
 * Lets a bare name, unless it is a path itself, mean the only file that has it.
 * @param {string} path
 */
export const loosely = (path) => (isBareName(path) ? ANYWHERE + path : path);
/** @param {string} key */
const asWritten = (key) => key.replace(ANYWHERE, "");

/** @param {Within} place */
function at({ line, page, sheet, cell }) {
  if (cell) return ` at ${sheet ? `${sheet}!` : ""}${cell}`;
  if (page) return ` at page ${page}`;
  return line ? ` at line ${line}` : "";
}

/**
 * Says what is at each path, in the same order.
 * @param {Client} client
 * @param {string[]} paths
 */
export async function statAll(client, paths) {
  /** @type {FileStat[]} */
  const found = [];
  for (let from = 0; from < paths.length; from += PATHS_PER_CALL) {
    found.push(...((await client.call("files.stat", { paths: paths.slice(from, from + PATHS_PER_CALL) })) ?? []));
  }
  return found;
}

/** Knows which paths are files, asking the core about many at once and again only when they change. */
export class Links {
  /** @type {Map<string, {file: string | null, isFile: Observable<boolean>}>} by the path as written */
  #known = new Map();
  /** @type {Set<string>} */
  #unchecked = new Set();
  /** @type {ReturnType<typeof loadNamesakes> | null} */
  #namesakes = null;
  #client;

  /**
   * @param {Client} client
   * @param {Editors} editors
   */
  constructor(client, editors) {
    this.#client = client;
    this.editors = editors;
  }

  /**
   * Tells whether the path is a file, now and whenever that changes. Returns a function that stops it.
   * @param {string} path
   * @param {(isFile: boolean) => void} listener
   */
  watch(path, listener) {
    const entry = this.#known.get(path) ?? { file: null, isFile: new Observable() };
    if (!this.#known.has(path)) this.#schedule(path);
    this.#known.set(path, entry);
    listener(entry.file !== null);
    return entry.isFile.subscribe(listener);
  }

  /** @param {string[]} [changed] files or directories; without them, anything may have changed */
  refresh(changed) {
    const names = changed && new Set(changed.map((path) => path.split("/").at(-1)));
    this.#namesakes = null;
    for (const [path, { file, isFile }] of this.#known) {
      // Comparing names alone spares us the many ways to spell one path.
      if (names && !`${path}/${file ?? ""}`.split(/\/|(?<=:)/).some((name) => names.has(name)) && !names.has("."))
        continue;
      if (isFile.hasListeners) this.#schedule(path);
      else this.#known.delete(path);
    }
  }

  /**
   * The properties of an anchor that opens a place in the editor.
   * @param {Place} place
   */
  anchor({ path, ...place }) {
    const written = asWritten(path);
    return {
      href: "#",
      className: "file-link",
      title: `Open ${written}${at(place)}`,
      onclick: (/** @type {Event} */ event) => {
        event.preventDefault();
        this.editors.open(this.#known.get(path)?.file ?? written, place);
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
    const found = this.#client.state.project ? await statAll(this.#client, paths.map(asWritten)).catch(() => []) : [];
    for (const [index, { path, kind }] of found.entries()) {
      if (kind === "missing" && paths[index].startsWith(ANYWHERE)) this.#findByName(paths[index]);
      else this.#settle(paths[index], kind === "file" ? path : null);
    }
  }

  /** @param {string} key */
  async #findByName(key) {
    this.#namesakes ??= loadNamesakes(this.#client);
    this.#settle(key, (await this.#namesakes).get(asWritten(key)) ?? null);
  }

  /**
   * @param {string} key
   * @param {string | null} file
   */
  #settle(key, file) {
    const entry = this.#known.get(key);
    if (!entry || entry.file === file) return;
    entry.file = file;
    entry.isFile.notify(file !== null);
  }
}

export const LinksContext = createContext(/** @type {Links | null} */ (null));

/**
 * The value for a LinksContext, kept up with the files.
 * @param {Client} client
 * @param {State} state
 */
export function useLinks(client, { mounts }) {
  const editors = useContext(EditorsContext);
  const links = useMemo(() => editors && new Links(client, editors), [client, editors]);
  useLayoutEffect(() => client.on("files", ({ paths }) => links?.refresh(paths)), [client, links]);
  useLayoutEffect(() => links?.refresh(), [JSON.stringify(mounts)]);
  return links;
}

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

/** @param {Partial<Place> & {children: Children}} props */
export function FileLink({ path = "", children, ...place }) {
  const links = useLinksTo(path);
  return links ? html`<a ...${links.anchor({ path, ...place })}>${children}</a>` : children;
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
