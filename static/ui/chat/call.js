import { NotificationOffer } from "../automations/notifications.js";
import { FinishedRun } from "../commands/lazy-views.js";
import { DiffStat, DiffView, firstChangedLine } from "../diff.js";
import { lazy } from "../lazy.js";
import { useLinksTo } from "../links.js";
import { html } from "../preact.js";
import { Fold, Output } from "./fold.js";
import { ResultText } from "./result.js";

/** @import { Entry } from "../../protocol.js" */

const FigureView = lazy(() => import("../figures/figure.js").then((m) => m.FigureView));

/** How a tool's line reads, and which argument is its subject; `file` goes by its action. Other tools show their own name. */
const looks = new Map([
  ["tree", { verb: "List", icon: "folder", subject: "path" }],
  ["read", { verb: "Read", icon: "file", subject: "path" }],
  ["search", { verb: "Search", icon: "search", subject: "query" }],
  ["git", { verb: "Git", icon: "branch", subject: "action" }],
  ["edit", { verb: "Edit", icon: "pencil", subject: "path" }],
  ["write", { verb: "Write", icon: "pencil", subject: "path" }],
  ["append", { verb: "Append to", icon: "pencil", subject: "path" }],
  ["replace_everywhere", { verb: "Replace everywhere", icon: "pencil", subject: "old_string" }],
  ["remember", { verb: "Remember", icon: "bookmark", subject: "note" }],
  ["watch", { verb: "Watch", icon: "eye", subject: "source" }],
  ["schedule", { verb: "Schedule", icon: "clock", subject: "when" }],
  ["query", { verb: "Query", icon: "table", subject: "path" }],
  ["chart", { verb: "Chart", icon: "chart", subject: "path" }],
  ["app", { verb: "Make an app", icon: "play", subject: "title" }],
  ["run", { verb: "Run", icon: "tool", subject: "command" }],
  ["move", { verb: "Move", icon: "file", subject: "path" }],
  ["copy", { verb: "Copy", icon: "file", subject: "path" }],
  ["delete", { verb: "Delete", icon: "trash", subject: "path" }],
]);

/**
 * A call that failed may still have changed files.
 * @param {Entry} result
 */
function shortfall({ diffs, text = "" }) {
  if (diffs?.length || text.startsWith("stopped part-way")) return "partly done";
  return text.startsWith("Interrupted:") ? "interrupted" : "not done";
}

/**
 * `args` is whatever the model wrote, which need not be an object.
 * @param {{name: string, args?: any, result?: Entry}} props
 */
export function ToolCall({ name, args, result }) {
  const { verb, icon, subject } = looks.get(name === "file" ? args?.action : name) ?? {
    verb: name,
    icon: "tool",
    subject: "path",
  };
  const diffs = result?.diffs ?? [];
  const target = args?.[subject] ?? diffs[0]?.path;
  const failed = result && !result.ok && !result.run;
  const summary = html`<strong>${verb}</strong>
    ${typeof target === "string" && html`<code class="truncate">${target}</code>`}
    ${failed ? html`<span class="failed">${shortfall(result)}</span>` : diffs.length > 0 && html`<${DiffStat} diffs=${diffs} />`}`;
  const path = (name !== "search" && [args?.to, args?.path].find((value) => typeof value === "string")) || "";
  const line = diffs[0] ? firstChangedLine(diffs[0]) : Number(args?.around ?? args?.start) || undefined;
  const anchor = useLinksTo(path)?.anchor({ path, line });
  const link = anchor && html`<a ...${anchor} aria-label=${anchor.title}>Open</a>`;
  return html`<${Fold} icon=${result ? icon : "spinner"} summary=${summary} link=${link}>
    ${diffs.map((diff) => html`<${DiffView} diff=${diff} />`)}
    ${args !== undefined && html`<${Output} label="Arguments" text=${JSON.stringify(args, null, 2)} />`}
    ${result && html`<${Output} label="Result" text=${html`<${ResultText} text=${result.text} path=${path} />`} />`}
  <//>
  ${result?.run && html`<${FinishedRun} run=${result.run} />`}
  ${result?.figure && html`<${FigureView} entry=${result} />`}
  ${name === "schedule" && result?.ok && html`<${NotificationOffer} />`}`;
}
