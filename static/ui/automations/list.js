// The open project's automations, as the core reports them.
import { useLatest } from "../files/follow.js";
import { useCounter } from "../hooks.js";
import { useLayoutEffect } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ListedAutomation } from "../../protocol.js" */

/**
 * `items` is missing until the first answer.
 * @param {Client} client
 * @returns {{items?: ListedAutomation[], leader?: boolean, error?: Error}}
 */
export function useAutomations(client) {
  const [changes, reload] = useCounter();
  useLayoutEffect(() => client.on("automations", reload), [client]);
  const { value, error } = useLatest(() => client.call("automations.list"), [changes]);
  return { items: value && (value.items ?? []), leader: value?.leader, error };
}
