// The views that an empty chat does not need. Markdown's libraries come with them.
import { lazy } from "../lazy.js";

export const Entries = lazy(() => import("./entries.js").then((m) => m.Entries));
export const Reply = lazy(() => import("./entries.js").then((m) => m.Reply));
export const ApprovalCard = lazy(() => import("./approval.js").then((m) => m.ApprovalCard));
export const LiveRun = lazy(() => import("../commands/output.js").then((m) => m.LiveRun));
export const FinishedRun = lazy(() => import("../commands/output.js").then((m) => m.FinishedRun));
export const CommandHint = lazy(() => import("../commands/status.js").then((m) => m.CommandHint));

/** Fetches them while the first message is being typed. */
export function prepareForTurn() {
  for (const view of [Entries, Reply, ApprovalCard]) view.preload();
}
