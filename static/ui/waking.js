/** @import { Client } from "../alcove.js" */

/**
 * Timers stand still while a tab is frozen or the computer sleeps, so the automations and the vault look at the clock
 * whenever the page wakes. The chat then takes in what another tab has added to its conversation.
 * @param {Client} client
 */
export function checkOnWaking(client) {
  // What a check finds shows in its own view, and a core that has crashed has its own screen.
  const check = (/** @type {"vault.check" | "automations.check"} */ method) => client.call(method).catch(() => {});
  // Sending a message says what is wrong with its conversation.
  const catchUp = () => client.state.project && client.call("conversation.catchUp").catch(() => {});
  const wake = () => [check("vault.check"), check("automations.check"), catchUp()];
  check("automations.check");
  addEventListener("focus", wake);
  document.addEventListener("resume", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
}
