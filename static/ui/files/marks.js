// The marks at the end of a row. Each source gives a map by path, and a row shows what all of them say.
import { useLatest } from "./follow.js";
import { ancestorsOf } from "./paths.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Diff, State } from "../../protocol.js" */

/** @typedef {{symbol: string, label: string, tone: "accent" | "added" | "new" | "warning" | "danger"}} Mark */
/** @typedef {Map<string, Mark>} Marks */

/** @type {Record<Diff["status"] | "inside", Mark>} */
const agentMarks = {
  added: { symbol: "+", label: "Added in this conversation", tone: "added" },
  changed: { symbol: "●", label: "Changed in this conversation", tone: "accent" },
  deleted: { symbol: "●", label: "Deleted in this conversation", tone: "accent" },
  inside: { symbol: "○", label: "Holds changes from this conversation", tone: "accent" },
};

/**
 * @param {Client} client
 * @param {State} state
 * @param {number} epoch
 * @returns {Marks}
 */
export function useAgentMarks(client, state, epoch) {
  const { value } = useLatest(async () => {
    const changes = (await client.call("conversation.changes")) ?? [];
    /** @type {Marks} */
    const marks = new Map();
    for (const { path, status } of changes) {
      marks.set(path, agentMarks[status]);
      for (const directory of ancestorsOf(path)) marks.set(directory, agentMarks.inside);
    }
    return marks;
  }, [state.conversation, state.busy, epoch]);
  return value ?? new Map();
}
