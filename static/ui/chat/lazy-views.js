// The views that an empty chat does not need. Markdown's libraries come with them.
import { lazy } from "../lazy.js";

export const Entries = lazy(() => import("./entries.js").then((m) => m.Entries));
export const Reply = lazy(() => import("./entries.js").then((m) => m.Reply));
export const AnswerTable = lazy(() => import("./answers.js").then((m) => m.AnswerTable));
export const ApprovalCard = lazy(() => import("./approval.js").then((m) => m.ApprovalCard));

/** Fetches them while the first message is being typed. */
export function prepareForTurn() {
  for (const view of [Entries, Reply, ApprovalCard]) view.preload();
}
