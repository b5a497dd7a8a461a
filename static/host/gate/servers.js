// The core's way to model servers and connectors: a gate for each origin that it may reach, for as long as it may.
import { fetchOverPort, serveOverPort } from "../model/port.js";
import { isLoopback, webOrigin } from "./addresses.js";
import { Gates, openFetchGate } from "./open.js";

/** @import { State } from "../../protocol.js" */

export class Servers {
  #gates = new Gates(openFetchGate);
  /** @type {Set<{url: string}>} The requests that are under way, each of which keeps its gate open. */
  #running = new Set();
  /** @type {Set<string>} The chosen origin and, until a turn ends, those that were chosen while it ran. */
  #chosen = new Set();
  /** @type {Set<string[]>} The origins that each running connection test may mean. */
  #tried = new Set();
  /** @type {string[]} The origins that a connector or a search is using at this moment. */
  #reaching = [];
  #localOnly = false;
  #connection = new AbortController();

  /**
   * Returns a port for `fetchOverPort`.
   * @param {() => Promise<State>} currentState for a request that has overtaken the news of a choice
   */
  connect(currentState) {
    this.disconnect();
    this.#connection = new AbortController();
    const connection = this.#connection.signal;
    const { port1, port2 } = new MessageChannel();
    serveOverPort(port1, async (request) => {
      const origin = webOrigin(request.url);
      if (!origin) throw new DOMException("", "Malformed");
      if (!this.#permits(origin)) this.follow(await currentState());
      if (!this.#permits(origin)) throw new Error(`${origin} is not the chosen server, so nothing was sent to it.`);
      return this.#send(origin, { ...request, signal: AbortSignal.any([request.signal, connection]) });
    });
    return port2;
  }

  /** Hangs up on behalf of a core that has ended. */
  disconnect() {
    this.#connection.abort();
  }

  /** @param {State} state */
  follow({ settings, busy, reaching }) {
    this.#reaching = (reaching ?? []).map(webOrigin);
    const origin = settings.provider === "tab" ? "" : webOrigin(settings.baseUrl);
    const isNew = !this.#permits(origin);
    this.#localOnly = settings.localOnly === true;
    if (!busy) this.#chosen.clear();
    if (origin) this.#chosen.add(origin);
    // Opened ahead, so that a prompt neither waits for the gate nor needs Alcove's own host.
    if (isNew && this.#permits(origin)) this.#gates.to(origin);
    this.#closeUnused();
  }

  /**
   * Lets the core reach an address until the work is done.
   * @template T
   * @param {string} typed the core chooses a scheme if it has none
   * @param {() => Promise<T>} work
   */
  async trying(typed, work) {
    const schemes = typed.includes("://") ? [""] : ["http://", "https://"];
    const origins = schemes.map((scheme) => webOrigin(scheme + typed.trim()));
    this.#tried.add(origins);
    try {
      return await work();
    } finally {
      this.#tried.delete(origins);
      this.#closeUnused();
    }
  }

  /** @param {string} origin */
  #permits(origin) {
    if (!origin || (this.#localOnly && !isLoopback(new URL(origin).hostname))) return false;
    return this.#chosen.has(origin) || [this.#reaching, ...this.#tried].flat().includes(origin);
  }

  /**
   * @param {string} origin
   * @param {import("../model/port.js").PortRequest} request
   */
  async #send(origin, request) {
    request.signal.throwIfAborted();
    this.#running.add(request);
    request.signal.addEventListener("abort", () => {
      this.#running.delete(request);
      this.#closeUnused();
    });
    return fetchOverPort((await this.#gates.to(origin)).port)(request.url, request);
  }

  #closeUnused() {
    const inUse = [...this.#running].map(({ url }) => webOrigin(url));
    this.#gates.closeUnless((origin) => inUse.includes(origin) || this.#permits(origin));
  }
}
