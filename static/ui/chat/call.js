import { NotificationOffer } from "../automations/notifications.js";
import { FinishedRun } from "../commands/lazy-views.js";
import { DiffStat, firstChangedLine } from "../diff.js";
import { DiffList } from "../diff-list.js";
import { formatCount } from "../format.js";
import { lazy } from "../lazy.js";
import { useLinksTo } from "../links.js";
import { html } from "../preact.js";
import { Fold, Output } from "./fold.js";
import { ResultText } from "./result.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Display, Entry } from "../../protocol.js" */

const AnswerTable = lazy(() => import("./answers.js").then((m) => m.AnswerTable));
const ResultPicture = lazy(() => import("./picture.js").then((m) => m.ResultPicture));
const FigureView = lazy(() => import("../figures/figure.js").then((m) => m.FigureView));

/**
 * A call that failed may still have changed files.
 * @param {Entry} result
 */
function shortfall({ diffs, table, text = "" }) {
  if (diffs?.length || table?.rows?.length || text.startsWith("stopped part-way")) return "partly done";
  return text.startsWith("Interrupted:") ? "interrupted" : "not done";
}

/**
 * `args` is whatever the model wrote, which need not be an object.
 * @param {{client: Client, display: Display, args?: any, result?: Entry}} props
 */
export function ToolCall({ client, display, args, result }) {
  const { verb, icon, subject, path = "", notifies } = display;
  const anchors = useLinksTo(path);
  if (result?.plan) return null; // the turn shows its latest checklist
  const diffs = result?.diffs ?? [];
  const target = subject ?? diffs[0]?.path;
  const failed = result && !result.run && (!result.ok || result.text?.startsWith("Only partly done"));
  const summary = html`<strong>${verb}</strong>
    ${target && html`<code class="truncate">${target}</code>`}
    ${failed ? html`<span class="failed">${shortfall(result)}</span>` : diffs.length > 0 && !result?.moreDiffs && html`<${DiffStat} diffs=${diffs} />`}`;
  const line = diffs[0] ? firstChangedLine(diffs[0]) : display.line;
  const anchor = anchors?.anchor({ path, line, page: display.page });
  const link = anchor && html`<a ...${anchor} aria-label=${anchor.title}>Open</a>`;
  return html`<${Fold} icon=${result ? icon : "spinner"} summary=${summary} link=${link}>
    <${DiffList} diffs=${diffs} />
    ${!!result?.moreDiffs && html`<p class="hint">The card at the end of the turn lists ${formatCount(result.moreDiffs, "more file")}.</p>`}
    ${args !== undefined && html`<${Output} label="Arguments" text=${JSON.stringify(args, null, 2)} />`}
    ${result && !result.refusal && html`<${Output} label=${failed ? "What the model was told" : "Result"} text=${html`<${ResultText} text=${result.text} path=${path} />`} />`}
    ${result?.picture && html`<${ResultPicture} client=${client} picture=${result.picture} label=${target} />`}
  <//>
  ${result?.refusal && html`<p class="refusal plain-text">${result.refusal}</p>`}
  ${result?.run && html`<${FinishedRun} run=${result.run} />`}
  ${result?.table && html`<${AnswerTable} table=${result.table} />`}
  ${result?.figure && html`<${FigureView} entry=${result} />`}
  ${notifies && result?.ok && html`<${NotificationOffer} />`}`;
}
