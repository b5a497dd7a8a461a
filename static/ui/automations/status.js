import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { useAutomations } from "./list.js";

/** @import { Client } from "../../alcove.js" */

/**
 * The status line's count of automations, or its warning about them.
 * @param {{client: Client, onOpen: () => void}} props
 */
export function AutomationStatus({ client, onOpen }) {
  const { items = [] } = useAutomations(client);
  /** @param {string} wanted */
  const count = (wanted) => items.filter(({ state }) => state === wanted).length;
  const state = ["blocked", "active", "paused"].find(count);
  if (!state) return null;

  const label = `${formatCount(count(state), "automation")}${state === "active" ? "" : ` ${state}`}`;
  return html`<button class="status-item ${state === "blocked" ? "status-operation" : ""}" aria-label=${label}
    title="Show the automations" onClick=${onOpen}>
    <${Icon} name=${state === "blocked" ? "alert" : "bolt"} /><span class="when-wide">${label}</span>
    <span class="when-narrow">${count(state)}</span>
  </button>`;
}
