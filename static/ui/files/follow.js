// Keeps what the pane shows in step with the files.
import { useCounter, useListener, useRedraw } from "../hooks.js";
import { useLayoutEffect, useMemo, useState } from "../preact.js";
import { coalesce } from "../scheduling.js";
import { Outline } from "./outline.js";
import { reveals } from "./reveal.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */

const POLL_MS = 3000;
/** A poll is followed by a rest this many times as long, so that a huge directory cannot keep the core busy. */
const POLL_REST = 10;
/** Sizes wait for the view to rest this long, since rows that fly past are never read. */
const SETTLE_MS = 100;

/**
 * `epoch` grows whenever a file may have changed.
 * @param {Client} client
 * @param {State} state
 */
export function useOutline(client, state) {
  const redraw = useRedraw();
  const outline = useMemo(() => new Outline(client, redraw), [client]);
  const [epoch, nextEpoch] = useCounter();
  /** @param {string[]} [paths] */
  const refresh = (paths) => {
    nextEpoch();
    return outline.refresh(paths);
  };

  useLayoutEffect(() => {
    outline.setMounts(state.mounts ?? []);
    refresh();
  }, [JSON.stringify(state.mounts)]);
  useLayoutEffect(() => client.on("files", ({ paths }) => refresh(paths)), [outline]);
  useLayoutEffect(() => reveals.subscribe((path) => outline.reveal(path)), [outline]);
  // Reconnecting a folder and restarting the core both show as a new state.
  useLayoutEffect(() => client.on("status", () => outline.root.error && refresh()), [outline]);
  useListener(window, "focus", () => refresh());
  const unobserved = !("FileSystemObserver" in window) && (!state.project?.virtual || Boolean(state.mounts?.length));
  useLayoutEffect(() => (unobserved ? poll(refresh) : undefined), [outline, unobserved]);
  return { outline, epoch, refresh };
}

/**
 * @param {() => Promise<void>} look
 * @returns {() => void} stops it
 */
function poll(look) {
  let stopped = false;
  async function tick() {
    const start = performance.now();
    if (stopped) return;
    if (!document.hidden) await look();
    setTimeout(tick, Math.max(POLL_MS, POLL_REST * (performance.now() - start)));
  }
  setTimeout(tick, POLL_MS);
  return () => {
    stopped = true;
  };
}

/**
 * Like `useLoaded`, for inputs that change in bursts: one load runs at a time, the latest is always run,
 * and a failure keeps the last value beside it.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @returns {{value?: T, error?: Error}}
 */
export function useLatest(load, inputs) {
  const [outcome, setOutcome] = useState({});
  const latest = useMemo(() => {
    const run = coalesce(() =>
      latest.load().then(
        (value) => setOutcome({ value }),
        (error) => setOutcome((last) => ({ ...last, error })),
      ),
    );
    return { load, run };
  }, []);
  latest.load = load;
  useLayoutEffect(() => void latest.run(), inputs);
  return outcome;
}

/**
 * The sizes of the files in view. A size that cannot be had is left out; the listing says what is wrong.
 * @param {Client} client
 * @param {string[]} paths
 * @param {number} epoch
 */
export function useSizes(client, paths, epoch) {
  /** @type {Map<string, {size?: number, epoch: number}>} */
  const known = useMemo(() => new Map(), [client]);
  const [rests, rested] = useCounter();
  useLayoutEffect(() => {
    const timer = setTimeout(rested, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [paths.join("\0")]);
  useLatest(async () => {
    const stale = paths.filter((path) => known.get(path)?.epoch !== epoch);
    if (stale.length === 0) return;
    const found = await client.call("files.stat", { paths: stale });
    for (const { path, kind, size } of found ?? [])
      known.set(path, { size: kind === "file" ? size : undefined, epoch });
  }, [rests, epoch]);
  return known;
}
