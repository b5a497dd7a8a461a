// The core's way to the bridge: a gate for one loopback address, for as long as the user is paired with it.
import { isLoopback, webOrigin } from "./addresses.js";
import { Gates, openGate } from "./open.js";

/** @param {string} address with or without its scheme */
const originOf = (address) => webOrigin(`http://${address.replace(/^\w+:\/\//, "")}`);

export class Pairing {
  #gates = new Gates((origin) => {
    const sources = [{ address: origin }, { address: origin.replace("http", "ws") }];
    return openGate(sources, new URL("socket-worker.js", import.meta.url));
  });
  #attempts = 0;
  #origin = "";
  #code = "";

  /** What pairs a new core with the same bridge, if it should be. */
  get code() {
    return this.#origin && this.#code;
  }

  /**
   * Lets the core reach the loopback address that it finds in a code.
   * @param {string} code
   * @param {() => Promise<any>} work gives the new state
   */
  async pair(code, work) {
    this.#attempts++;
    try {
      const state = await work();
      this.#code = code;
      this.follow(state);
      return state;
    } finally {
      this.#attempts--;
      this.#closeUnused();
    }
  }

  /** @param {import("../../protocol.js").State} state */
  follow({ bridge }) {
    // A bridge that another tab has taken stays with that tab.
    this.#origin = bridge && bridge.status !== "refused" ? originOf(bridge.address) : "";
    this.#closeUnused();
  }

  /**
   * @param {import("../socket.js").Dial} dial
   * @param {MessagePort} port
   */
  async join({ address, ...rest }, port) {
    const origin = originOf(address);
    try {
      if (!this.#permits(origin)) throw new DOMException("", "Unreachable");
      (await this.#gates.to(origin)).port.postMessage({ ...rest, pairing: this.#attempts > 0 }, [port]);
    } catch (error) {
      port.postMessage({ error });
    }
  }

  /** Hangs up on behalf of a core that has ended. */
  disconnect() {
    this.#gates.closeUnless(() => false);
  }

  /** @param {string} origin */
  #permits(origin) {
    return origin && isLoopback(new URL(origin).hostname) && (this.#attempts > 0 || origin === this.#origin);
  }

  #closeUnused() {
    this.#gates.closeUnless((origin) => this.#permits(origin));
  }
}
