// The core's way to the bridge: a gate for the loopback address that the user paired with, until that ends.
import { isLoopback, webOrigin } from "./addresses.js";
import { openGate } from "./open.js";

export class Pairing {
  /** @type {Map<string, Promise<import("./open.js").Gate>>} By origin. */
  #gates = new Map();
  /** @type {Set<{origin: string}>} The running calls of bridge.pair, each with the origin that it has dialled. */
  #attempts = new Set();
  /** @type {{origin: string, code: string} | null} */
  #paired = null;

  /** What pairs a new core with the same bridge. */
  get code() {
    return this.#paired?.code;
  }

  /**
   * Lets the core reach the address in a code, and keeps it so if the work succeeds.
   * @template T
   * @param {string} code
   * @param {() => Promise<T>} work
   */
  async pair(code, work) {
    const attempt = { origin: "" };
    this.#attempts.add(attempt);
    try {
      const result = await work();
      this.#paired = { origin: attempt.origin || (this.#paired?.origin ?? ""), code };
      return result;
    } finally {
      this.#attempts.delete(attempt);
      this.#closeUnused();
    }
  }

  /**
   * @param {import("../socket.js").Dial} dial
   * @param {MessagePort} port
   */
  async join({ address, ...rest }, port) {
    try {
      const origin = webOrigin(`http://${address.replace(/^\w+:\/\//, "")}`);
      if (!origin || !isLoopback(new URL(origin).hostname)) throw new Error("A bridge must be on this machine.");
      const attempts = [...this.#attempts];
      // A dial for the bridge that is paired already may be the core's own attempt to reconnect.
      const attempt = attempts.find((each) => !each.origin || each.origin === this.#paired?.origin);
      if (attempt) attempt.origin = origin === this.#paired?.origin ? attempt.origin || origin : origin;
      if (!this.#permits(origin)) throw new DOMException("", "Unreachable");
      (await this.#gateTo(origin)).port.postMessage({ ...rest, pairing: attempts.length > 0 }, [port]);
    } catch (error) {
      port.postMessage({ error });
    }
  }

  /** Ends the pairing. */
  forget() {
    this.#paired = null;
    this.#closeUnused();
  }

  /** Hangs up on behalf of a core that has ended. */
  disconnect() {
    for (const origin of this.#gates.keys()) this.#close(origin);
  }

  /** @param {string} origin */
  #permits(origin) {
    return [this.#paired, ...this.#attempts].some((each) => each?.origin === origin);
  }

  /** @param {string} origin */
  #gateTo(origin) {
    const sources = [{ address: origin }, { address: origin.replace("http", "ws") }];
    const gate = this.#gates.get(origin) ?? openGate(sources, new URL("socket-worker.js", import.meta.url));
    this.#gates.set(origin, gate);
    gate.catch(() => this.#gates.get(origin) === gate && this.#gates.delete(origin));
    return gate;
  }

  #closeUnused() {
    for (const origin of this.#gates.keys()) if (!this.#permits(origin)) this.#close(origin);
  }

  /** @param {string} origin */
  #close(origin) {
    const gate = this.#gates.get(origin);
    this.#gates.delete(origin);
    gate?.then(({ close }) => close()).catch(() => {});
  }
}
