// Keeps the editor's tabs in step with the disk and the conversation.
import { isWithin } from "../files/paths.js";
import { throttle } from "../scheduling.js";
import { Review } from "./review.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Editors } from "./editors.js" */

const POLL_MILLISECONDS = 3000;
/** A burst of changes, as from a checkout, is looked at once. */
const BURST_MILLISECONDS = 50;

/**
 * @param {Client} client
 * @param {Editors} editors
 * @param {AbortSignal} signal
 */
export function watch(client, editors, signal) {
  const loaded = () => editors.files.filter((file) => file.started);
  const reviseSoon = throttle(BURST_MILLISECONDS, () => {
    for (const tab of editors.tabs) if (tab instanceof Review && tab.source.live) tab.revision++;
    editors.host.changed();
  });
  const checkSoon = throttle(BURST_MILLISECONDS, async () => {
    const files = loaded();
    if (files.length === 0) return;
    // A failure is left to the next check, or to a save, which says why.
    const infos = await editors.host.call("files.stat", { paths: files.map(({ path }) => path) }).catch(() => []);
    const stale = files.filter((file, i) => infos?.[i] && file.differsFrom(infos[i]));
    for (const file of stale) file.refresh();
    if (stale.length > 0) reviseSoon();
  });

  let { conversation, busy } = client.state;
  const stops = [
    client.on("files", ({ paths }) => {
      for (const file of loaded()) if (paths?.some((path) => isWithin(file.path, path))) file.refresh();
      checkSoon();
      reviseSoon();
    }),
    client.on("moved", ({ moves }) => {
      for (const { from, to } of moves ?? []) editors.moved(from, to);
    }),
    client.on("entry", ({ kind, diffs }) => (diffs || kind === "undo") && reviseSoon()),
    client.on("status", (state) => {
      if (state.conversation !== conversation || state.busy !== busy) reviseSoon();
      ({ conversation, busy } = state);
    }),
  ];
  for (const look of [checkSoon, reviseSoon]) addEventListener("focus", look, { signal });
  if (!("FileSystemObserver" in globalThis)) {
    const timer = setInterval(() => document.hidden || checkSoon(), POLL_MILLISECONDS);
    stops.push(() => clearInterval(timer));
  }
  for (const stop of stops) signal.addEventListener("abort", stop);
}
