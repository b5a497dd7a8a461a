// The open project's automations, as the core reports them.
import { useLatest } from "../files/follow.js";
import { useLayoutEffect, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ListedAutomation } from "../../protocol.js" */

/**
 * `items` is missing until the first answer.
 * @param {Client} client
 * @returns {{items?: ListedAutomation[], leader?: boolean, error?: Error}}
 */
export function useAutomations(client) {
  const [changes, setChanges] = useState(0);
  useLayoutEffect(() => client.on("automations", () => setChanges((count) => count + 1)), [client]);
  const { value, error } = useLatest(() => client.call("automations.list"), [changes]);
  return { items: value && (value.items ?? []), leader: value?.leader, error };
}
