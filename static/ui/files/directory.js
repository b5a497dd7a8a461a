// One directory of the tree, as it was last listed.

import { coalesce } from "../scheduling.js";
import { join } from "./paths.js";

/** @import { Client } from "../../alcove.js" */
/** @import { DirectoryListing, Mount } from "../../protocol.js" */

/** @typedef {{path: string, name: string, kind: "directory" | "file" | "link", mount?: Mount}} Item */

export const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

export class Directory {
  /** @type {Item[] | null} Null until it has been listed, and after a failure: that is not "empty". */
  items = null;
  /** @type {Error | null} */
  error = null;
  open = false;
  #listing = "";

  /**
   * @param {Client} client
   * @param {string} path
   * @param {{onChange: () => void, beforeFailure: () => unknown}} hooks
   */
  constructor(client, path, { onChange, beforeFailure }) {
    this.path = path;
    this.load = coalesce(async () => {
      try {
        if (this.#take(await client.call("files.list", { path }))) onChange();
      } catch (error) {
        await beforeFailure();
        this.items = null;
        this.#listing = "";
        this.error = /** @type {Error} */ (error);
        onChange();
      }
    });
  }

  /**
   * Tells whether the listing differs from the last. Most refreshes find no change, and need no sorting.
   * @param {DirectoryListing} listing
   */
  #take(listing) {
    const text = JSON.stringify(listing);
    if (text === this.#listing) return false;
    /** @type {(names: string[] | null, kind: Item["kind"]) => Item[]} */
    const items = (names, kind) => (names ?? []).map((name) => ({ path: join(this.path, name), name, kind }));
    /** @param {Item[]} some */
    const sorted = (some) => some.sort((a, b) => naturally(a.name, b.name));
    const others = items(listing.files, "file").concat(items(listing.links, "link"));
    this.items = sorted(items(listing.directories, "directory")).concat(sorted(others));
    this.#listing = text;
    this.error = null;
    return true;
  }
}
