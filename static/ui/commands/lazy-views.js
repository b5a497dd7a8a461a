// The views of commands, which a chat without a bridge never needs.
import { lazy } from "../lazy.js";

export const LiveRun = lazy(() => import("./output.js").then((m) => m.LiveRun));
export const FinishedRun = lazy(() => import("./output.js").then((m) => m.FinishedRun));
export const CommandHint = lazy(() => import("./status.js").then((m) => m.CommandHint));
