import { hadKey } from "../../host/keyed-server.js";
import { useModelState } from "../hooks.js";
import { presetAt } from "./presets.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

/**
 * Whether the chosen server is known to want a key, and this tab has none, as after a reload.
 * @param {State} state
 */
export function lacksKey(state) {
  const { provider, baseUrl } = state.settings;
  if (state.hasKey || provider === "tab" || !baseUrl) return false;
  return hadKey(state) || Boolean(presetAt(baseUrl).recipient);
}

/**
 * The model that would answer now. One that is `chosen` but not `ready` is on its way, and a message waits for it, or
 * else lacks its key.
 * @param {Client} client
 * @param {State} state
 */
export function useModelSummary(client, state) {
  const { phase, name } = useModelState(client.models);
  const { provider, baseUrl, model } = state.settings;
  if (provider !== "tab") {
    const chosen = Boolean(baseUrl);
    const needsKey = lacksKey(state);
    return { chosen, ready: chosen && !needsKey, needsKey, name: model || baseUrl };
  }
  return { chosen: phase !== "idle" && phase !== "error", ready: phase === "ready", needsKey: false, name };
}
