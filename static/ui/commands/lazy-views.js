// The views of commands and scripts, which a first visit does not need.
import { lazy } from "../lazy.js";

export const LiveRun = lazy(() => import("./output.js").then((m) => m.LiveRun));
export const FinishedRun = lazy(() => import("./output.js").then((m) => m.FinishedRun));
export const CommandHint = lazy(() => import("./status.js").then((m) => m.CommandHint));
