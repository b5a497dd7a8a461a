// The project's paths, loaded when first wanted and kept until files change.
import { Observable } from "../../observable.js";
import { useLayoutEffect, useMemo, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { PathIndex } from "./fuzzy.js" */

class PathList extends Observable {
  /** @type {{index?: PathIndex, note?: string, error?: Error}} The latest answer, which serves while the next loads. */
  known = {};
  #client;
  #places = "";
  #stale = true;
  #loading = false;

  /** @param {Client} client */
  constructor(client) {
    super();
    this.#client = client;
    this.#followPlaces();
    client.on("status", () => this.#followPlaces());
    client.on("files", () => this.#expire());
    // Not every browser reports changes made in other programs.
    window.addEventListener("focus", () => this.#expire());
  }

  /** @param {() => void} listener */
  subscribe(listener) {
    const unsubscribe = super.subscribe(listener);
    this.#stale ||= Boolean(this.known.error);
    this.#load();
    return unsubscribe;
  }

  #followPlaces() {
    const { project, mounts } = this.#client.state;
    const places = JSON.stringify([project, mounts]);
    if (places === this.#places) return;
    this.#places = places;
    this.known = {};
    this.#expire();
  }

  #expire() {
    this.#stale = true;
    this.#load();
  }

  async #load() {
    // With no project, asking would open the workspace.
    if (this.#loading || !this.#stale || !this.hasListeners || !this.#client.state.project) return;
    const places = this.#places;
    this.#stale = false;
    this.#loading = true;
    const known = await Promise.all([this.#client.call("files.paths"), import("./fuzzy.js")]).then(
      ([{ paths, note }, { PathIndex }]) => ({ index: new PathIndex(paths ?? []), note }),
      (error) => ({ error }),
    );
    this.#loading = false;
    if (places === this.#places) this.known = known;
    this.notify();
    this.#load();
  }
}

/** @type {WeakMap<Client, PathList>} */
const lists = new WeakMap();

/**
 * The paths that best match a query. With a null query nothing is loaded. `note` says what the list leaves out.
 * @param {Client} client
 * @param {string | null} query
 * @param {number} limit
 */
export function usePathMatches(client, query, limit) {
  const list = lists.get(client) ?? new PathList(client);
  lists.set(client, list);
  const [, setKnown] = useState(list.known);
  const wanted = query !== null;
  useLayoutEffect(() => (wanted ? list.subscribe(() => setKnown(list.known)) : undefined), [list, wanted]);

  const { index, note, error = null } = wanted ? list.known : {};
  const matches = useMemo(() => index?.find(query ?? "", limit) ?? [], [index, query, limit]);
  return { matches, loading: wanted && !index && !error, error, note };
}
