// What closes a turn in the log: its plan as it was left, what it took, and the offer to keep it as a skill.
import { IconButton } from "../controls.js";
import { formatCount } from "../format.js";
import { lazy } from "../lazy.js";
import { html, useState } from "../preact.js";
import { RetryButton } from "./message-controls.js";
import { Checklist } from "./plan.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry } from "../../protocol.js" */

const SaveSkill = lazy(() => import("./save-skill.js").then((m) => m.SaveSkill));

/** @typedef {{plan?: Entry["plan"], worked?: boolean, bySkill?: boolean, spent: number}} TurnFacts */

/**
 * What each `end` entry's turn did. `spent` is the conversation's cost up to there.
 * @param {Entry[]} entries
 */
export function turnFacts(entries) {
  /** @type {Map<Entry, TurnFacts>} */
  const facts = new Map();
  /** @type {TurnFacts} */
  let turn = { spent: 0 };
  for (const entry of entries) {
    if (entry.skill) turn.bySkill = true;
    if (entry.plan) turn.plan = entry.plan;
    else if (entry.kind === "result" && entry.ok) turn.worked = true;
    if (entry.kind !== "end") continue;
    turn.spent += entry.usage?.cost ?? 0;
    facts.set(entry, turn);
    turn = { spent: turn.spent };
  }
  return facts;
}

/** @param {{client: Client, end: Entry, facts: TurnFacts}} props */
export function TurnFoot({ client, end, facts: { plan, worked, bySkill, spent } }) {
  const [saving, setSaving] = useState(false);
  const usage = describeUsage(end, spent);
  const worthKeeping = end.reason === "done" && worked && !bySkill;
  return html`${plan && html`<${Checklist} tasks=${plan} />`}
    <div class="row wrap turn-foot">
      <${RetryButton} end=${end} />
      ${worthKeeping && html`<${IconButton} icon="bookmark" label="Save as skill" aria-haspopup="dialog" onClick=${() => setSaving(true)} />`}
      ${usage && html`<p class="hint usage">${usage}</p>`}
    </div>
    ${saving && html`<${SaveSkill} client=${client} turn=${end.turn} onClose=${() => setSaving(false)} />`}`;
}

/**
 * @param {Entry} end
 * @param {number} spent
 */
function describeUsage({ usage, reason }, spent) {
  const { prompt = 0, cached = 0, output = 0, cost = 0 } = usage ?? {};
  const reused = cached ? ` (${cached.toLocaleString()} cached)` : "";
  const parts =
    prompt || output ? [`${formatCount(prompt, "token")} in${reused}`, `${output.toLocaleString()} out`] : [];
  // A server names the price at the end of a reply, so one that broke off is missing from the sum.
  if (cost) parts.push(`${reason === "done" ? "" : "at least "}${formatCost(cost)}`);
  if (cost && formatCost(spent) !== formatCost(cost)) parts.push(`${formatCost(spent)} so far`);
  return parts.join(" · ");
}

/** @param {number} dollars */
function formatCost(dollars) {
  const digits = dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString(undefined, { style: "currency", currency: "USD", ...digits });
}
