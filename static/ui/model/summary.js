import { useModelState } from "../hooks.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

/**
 * The model that would answer now. One that is `chosen` but not `ready` is on its way, and a message waits for it.
 * @param {Client} client
 * @param {State} state
 */
export function useModelSummary(client, { settings }) {
  const { phase, name } = useModelState(client.models);
  if (settings.provider !== "tab") {
    const chosen = Boolean(settings.baseUrl);
    return { chosen, ready: chosen, name: settings.model || settings.baseUrl };
  }
  return { chosen: phase !== "idle" && phase !== "error", ready: phase === "ready", name };
}
