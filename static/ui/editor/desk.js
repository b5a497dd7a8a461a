// What is open in the editor pane.
import { createContext, useContext, useLayoutEffect, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Approval } from "../../protocol.js" */
/** @typedef {{line?: number, column?: number, length?: number}} Place */

export class Desk {
  /** @type {string | null} */
  active = null;
  #events = new EventTarget();
  /** @param {Client} client @param {string} projectId */
  constructor(client, projectId) {
    this.client = client;
    this.projectId = projectId;
  }
  get isEmpty() {
    return this.active === null;
  }
  /** @param {string} path @param {Place} [_place] */
  open(path, _place) {
    this.active = path;
    for (const type of ["change", "reveal"]) this.#events.dispatchEvent(new Event(type));
  }
  /** @param {string} [path] */
  showChanges(path = "") {
    this.open(path);
  }
  /** @param {Approval} _approval @param {string} [path] */
  showApproval(_approval, path = "") {
    this.open(path);
  }
  /** @param {string} from @param {string} to */
  moved(from, to) {
    if (this.active === from) this.open(to);
  }
  /** @param {() => void} listener */
  subscribe(listener) {
    this.#events.addEventListener("change", listener);
    return () => this.#events.removeEventListener("change", listener);
  }
  /** @param {() => void} listener */
  onReveal(listener) {
    this.#events.addEventListener("reveal", listener);
    return () => this.#events.removeEventListener("reveal", listener);
  }
  dispose() {}
}

export const DeskContext = createContext(/** @type {Desk | null} */ (null));

export function useDesk() {
  const desk = /** @type {Desk} */ (useContext(DeskContext));
  const [, setVersion] = useState(0);
  useLayoutEffect(() => desk.subscribe(() => setVersion((version) => version + 1)), [desk]);
  return desk;
}
