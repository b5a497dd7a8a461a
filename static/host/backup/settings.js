// Merging the settings and the vault. A backup may come from anywhere, so by itself it can only tighten them.
import { bytesOf, textOf } from "./format.js";
import { decode, encode, putAll, recordAt, withLock } from "./storage.js";

/** @import { Settings } from "../../protocol.js" */
/** @import { Report } from "./index.js" */

/** @type {Settings} */
const defaults = { provider: "tab", baseUrl: "", model: "", context: 0, permissionMode: "ask", guidance: "auto" };

/** @type {(theirs: Partial<Settings>, report: Report) => Promise<void>} */
export const mergeSettings = (theirs, report) => withLock("settings", () => tightenSettings(theirs, report));

/** @type {(theirs: Partial<Settings>, report: Report) => Promise<void>} */
async function tightenSettings(theirs, report) {
  const stored = await recordAt("settings");
  /** @type {Settings} */
  const ours = { ...defaults, ...(stored && decode(stored)) };
  /** @type {Partial<Settings>} */
  const taken = {};
  const { provider, baseUrl, model, context, guidance, permissionMode, localOnly } = theirs;

  if (localOnly && !ours.localOnly) taken.localOnly = true;
  if (context && context !== ours.context) (ours.context ? report.offered : taken).context = context;
  if (guidance && guidance !== ours.guidance) {
    (ours.guidance === defaults.guidance ? taken : report.offered).guidance = guidance;
  }
  if (permissionMode && permissionMode !== ours.permissionMode) {
    const tightensDefault = permissionMode === "read-only" && ours.permissionMode === defaults.permissionMode;
    (tightensDefault ? taken : report.offered).permissionMode = permissionMode;
  }
  const sameServer = provider === ours.provider && baseUrl === ours.baseUrl && model === ours.model;
  if (provider && provider !== "tab" && baseUrl && !sameServer) {
    Object.assign(report.offered, { provider, baseUrl, model: model ?? "" });
  }

  report.settings = taken;
  if (Object.keys(taken).length > 0) await putAll([["settings", encode({ ...ours, ...taken })]]);
}

/** @type {(theirs: string, report: Report) => Promise<void>} */
export function mergeVault(theirs, report) {
  return withLock("vault", async () => {
    const ours = await recordAt("vault");
    if (ours) {
      if (textOf(ours) !== theirs) report.otherVault = theirs;
      return;
    }
    await putAll([["vault", bytesOf(theirs)]]);
    report.added.vaults++;
  });
}
