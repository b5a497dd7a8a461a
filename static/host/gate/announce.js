// Puts a request of the page's own in the ledger, and holds it to "this machine only".
import { isLoopback } from "./addresses.js";

/**
 * @typedef {object} Announcement
 * @property {AbortSignal} refused aborts if "this machine only" comes to forbid the request
 * @property {(received: number, outcome: "done" | "failed" | "stopped") => Promise<void>} end
 * @typedef {(url: string, purpose: "download" | "bridge") => Promise<Announcement>} Announce
 */

/**
 * @param {import("../../alcove.js").Client} client
 * @returns {Announce} It rejects if the host is refused.
 */
export const announcer = (client) => async (url, purpose) => {
  const { id } = await client.call("ledger.begin", { url, purpose });
  const { hostname } = new URL(url);
  const refusal = new AbortController();
  const judge = () => {
    if (!client.state.settings.localOnly || isLoopback(hostname)) return;
    refusal.abort(new Error(`“This machine only” stopped the ${purpose} from ${hostname}. Switch it off to go on.`));
  };
  const stopJudging = client.on("status", judge);
  judge();
  return {
    refused: refusal.signal,
    async end(received, outcome) {
      stopJudging();
      // The request is listed already, and what it fetched is good even if the core has crashed since.
      await client.call("ledger.end", { id, received, outcome }).catch(() => {});
    },
  };
};
