// The open conversation as data: its stored entries, and the reply in progress.
import { useCrash, useLoaded } from "../hooks.js";
import { useLayoutEffect, useMemo, useState } from "../preact.js";
import { throttle } from "../scheduling.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Call, Entry } from "../../protocol.js" */

/** A reply is drawn at most this often, however fast its pieces come. */
const DRAFT_INTERVAL_MS = 50;

/** @type {WeakSet<Entry>} The entries that were announced to the open chat, as opposed to loaded. */
export const justMade = new WeakSet();

/**
 * Joins the entries that were stored with those announced since. `entries` is null until they have loaded.
 * @param {Client} client
 * @param {string | undefined} conversation
 */
export function useEntries(client, conversation) {
  const crash = useCrash(client);
  const [announced, setAnnounced] = useState(/** @type {Entry[]} */ ([]));
  useLayoutEffect(() => {
    setAnnounced([]);
    return client.on("entry", (entry) => {
      justMade.add(entry);
      setAnnounced((earlier) => [...earlier, entry]);
    });
  }, [client, conversation]);

  // A restarted core may have closed the interrupted turn, so the end of a crash loads them again.
  const { value: stored, error } = useLoaded(
    async () => ({ conversation, entries: (await client.call("conversation.entries")) ?? [] }),
    [client, conversation, crash],
  );

  const entries = useMemo(() => {
    if (!stored || stored.conversation !== conversation) return null;
    const own = [...stored.entries, ...announced].filter((entry) => entry.conversation === conversation);
    return [...new Map(own.map((entry) => [entry.seq, entry])).values()].sort((a, b) => a.seq - b.seq);
  }, [stored, announced, conversation]);
  return { entries, error: crash ? undefined : error };
}

/**
 * Finds each call's result. Models reuse call ids, so a result goes to the nearest call before it that has none.
 * @param {Entry[]} entries
 */
export function pairResults(entries) {
  /** @type {Map<Call, Entry>} */
  const results = new Map();
  /** @type {Call[]} */
  let calls = [];
  for (const entry of entries) {
    if (entry.kind === "assistant") calls = entry.calls ?? [];
    const call = entry.kind === "result" && calls.find((open) => open.id === entry.callId && !results.has(open));
    if (call) results.set(call, entry);
  }
  return results;
}

const noDraft = { text: "", thinking: "" };

/**
 * The rows that a run of `each` has given so far, until its result has them.
 * @param {Client} client
 */
export function useArrivingRows(client) {
  const [shown, setShown] = useState(/** @type {Entry["table"]} */ (undefined));
  useLayoutEffect(() => {
    /** @type {Entry["table"]} */
    let arrived;
    const showSoon = throttle(DRAFT_INTERVAL_MS, () => setShown(arrived));
    const discard = () => {
      arrived = undefined;
      setShown(arrived);
    };
    const subscriptions = [
      client.on("delta", ({ table }) => {
        if (!table) return;
        arrived = { ...table, rows: table.rows?.length ? [...(arrived?.rows ?? []), ...table.rows] : [] };
        showSoon();
      }),
      client.on("entry", discard),
      client.on("status", ({ busy }) => busy || discard()),
    ];
    return () => {
      for (const stop of subscriptions) stop();
    };
  }, [client]);
  return shown;
}

/** @param {Client} client */
export function useDraft(client) {
  const [shown, setShown] = useState(noDraft);
  useLayoutEffect(() => {
    let draft = noDraft;
    const showSoon = throttle(DRAFT_INTERVAL_MS, () => setShown(draft));
    const discard = () => {
      draft = noDraft;
      setShown(draft);
    };
    const subscriptions = [
      client.on("delta", ({ text = "", thinking = "", reset }) => {
        if (reset) discard();
        draft = { text: draft.text + text, thinking: draft.thinking + thinking };
        showSoon();
      }),
      client.on("entry", ({ kind }) => (kind === "assistant" || kind === "end") && discard()),
      client.on("crash", discard),
    ];
    return () => {
      for (const stop of subscriptions) stop();
    };
  }, [client]);
  return shown;
}
