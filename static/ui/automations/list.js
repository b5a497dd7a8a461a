// The open project's automations, as the core reports them.
import { useLatest } from "../files/follow.js";
import { useLayoutEffect, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Automation } from "../../protocol.js" */

/**
 * `items` is missing until the first answer.
 * @param {Client} client
 * @returns {{items?: Automation[], leader?: boolean, error?: Error}}
 */
export function useAutomations(client) {
  const [changes, setChanges] = useState(0);
  useLayoutEffect(() => client.on("automations", () => setChanges((count) => count + 1)), [client]);
  const { value, error } = useLatest(() => client.call("automations.list"), [changes]);
  return { items: value && (value.items ?? []), leader: value?.leader, error };
}

/**
 * Timers stand still while a tab is frozen or the computer sleeps, so the core is told now and whenever the page wakes.
 * @param {Client} client
 */
export function checkOnWaking(client) {
  // What a check finds shows in the list, and a core that has crashed has its own screen.
  const check = () => client.call("automations.check").catch(() => {});
  check();
  addEventListener("focus", check);
  document.addEventListener("resume", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}
