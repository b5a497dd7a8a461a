// What has been set up, for the two sections that change it.
import { useAction, useCounter, useLoaded } from "../hooks.js";
import { loadStyles } from "../lazy.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

await loadStyles("connectors.css");

/** @typedef {(work: () => Promise<unknown>) => Promise<unknown>} Change It lists anew even after a failure, which may have changed a status. */

/**
 * @param {Client} client
 * @param {State} state
 */
export function useConnectors(client, state) {
  const [changes, changed] = useCounter();
  const { value, error } = useLoaded(() => client.call("connectors.list"), [changes, state.vault.status]);
  /** @type {Change} */
  const change = (work) => work().finally(changed);
  return { value, error, change };
}

/** @param {Change} change */
export function useChange(change) {
  const action = useAction();
  return { ...action, run: (/** @type {() => Promise<unknown>} */ work) => action.run(() => change(work)) };
}
