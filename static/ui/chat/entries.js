// How each kind of entry is drawn.

import { FinishedRun } from "../commands/lazy-views.js";
import { Advice, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { FileLink, LinksContext } from "../links.js";
import { Markdown } from "../markdown.js";
import { html, useContext, useMemo } from "../preact.js";
import { ToolCall } from "./call.js";
import { ChangesCard } from "./changes.js";
import { drawCitations, withTokens } from "./citations.js";
import { Fold, Output } from "./fold.js";
import { Found } from "./found.js";
import { Revisable } from "./message-controls.js";
import { SentAttachments } from "./pills.js";
import { linkReferences } from "./references.js";
import { pairResults } from "./transcript.js";
import { TurnFoot, turnFacts } from "./turn-foot.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Citation, Entry } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */

/** @param {{client: Client, entries: Entry[]}} props */
export function Entries({ client, entries }) {
  return useMemo(() => {
    const results = pairResults(entries);
    const paired = new Set(results.values());
    const facts = turnFacts(entries);
    const newestCard = entries.findLast((entry) => entry.changes?.length);
    return entries
      .filter((entry) => !paired.has(entry))
      .map((entry) => {
        const answers = entry.calls?.map((call) => results.get(call)) ?? [];
        const key = `${entry.conversation}/${entry.seq}`;
        return html`<${Found} key="${key}/found" entry=${entry} /><${EntryView} key=${key} client=${client} entry=${entry} results=${answers} />
          ${entry.changes && html`<${ChangesCard} key="${key}/card" client=${client} end=${entry} newest=${entry === newestCard} />`}
          ${entry.kind === "end" && html`<${TurnFoot} key="${key}/foot" client=${client} end=${entry} facts=${facts.get(entry)} />`}`;
      });
  }, [entries]);
}

/**
 * An entry never changes, so it is drawn again only when one of its calls gets a result.
 * @param {{client: Client, entry: Entry, results: (Entry | undefined)[]}} props
 */
function EntryView({ client, entry, results }) {
  return useMemo(() => views[entry.kind]?.(entry, results, client), [results.filter(Boolean).length]);
}

/** @type {Record<string, (entry: Entry, results: (Entry | undefined)[], client: Client) => Children>} */
const views = {
  user: (
    entry,
  ) => html`<${Revisable} entry=${entry}>${entry.text?.trim() && html`<div class="message-user">${entry.text}</div>`}<//>
    <${SentAlong} entry=${entry} />`,
  assistant: (
    { text, thinking, calls, displays, citations },
    results,
    client,
  ) => html`<${Reply} text=${text} thinking=${thinking} citations=${citations} whole />
    ${calls?.map(({ args }, index) => html`<${ToolCall} client=${client} display=${displays?.[index]} args=${args} result=${results[index]} />`)}`,
  result: (entry, _, client) => html`<${ToolCall} client=${client} display=${entry.displays?.[0]} result=${entry} />`,
  command: (entry, _, client) =>
    entry.name === "script"
      ? html`<${OwnScript} client=${client} entry=${entry} />`
      : entry.run && html`<${FinishedRun} run=${entry.run} byHand />`,
  nudge: ({ text }) =>
    html`<${Fold} icon="info" summary="Alcove prompted the model"><p class="plain-text">${text}</p><//>`,
  notice: (entry) => html`<${Notice} entry=${entry} />`,
  compaction: ({ text }) => html`<${Compaction} summary=${text} />`,
  undo: ({ text }) => html`<${Note} tone="info">${text?.split("\n").map((line) => html`<p>${line}</p>`)}<//>`,
  end: (entry) => html`<${End} entry=${entry} />`,
};

/** @param {{client: Client, entry: Entry}} props a script that the user ran */
function OwnScript({ client, entry }) {
  const { ok, run, text = "" } = entry;
  const display = { verb: "You ran", icon: "play", subject: run?.command, path: run?.command };
  const changesRefused = !ok && !entry.refusal && !run?.status && !run?.killed;
  return html`<${ToolCall} client=${client} display=${display} result=${entry} />
    ${changesRefused && html`<${Note} tone="warning"><p>${text.split("\n")[0]}</p><//>`}`;
}

/** @param {{entry: Entry}} props */
function SentAlong({ entry: { attachments, included, context, skill } }) {
  return html`${skill && html`<${UsedSkill} skill=${skill} />`}
    ${!!attachments?.length && html`<${SentAttachments} attachments=${attachments} />`}
    ${!!(context || included?.length) && html`<${Included} paths=${included ?? []} context=${context} />`}`;
}

/** @param {{skill: NonNullable<Entry["skill"]>}} props */
function UsedSkill({ skill: { name, path, instructions } }) {
  return html`<${Fold} icon="bookmark" summary=${html`<strong>Skill</strong><code class="truncate">${name}</code>`}>
    <p class="plain-text">From <${FileLink} path=${path}>${path}<//></p>
    <${Output} label="Sent to the model in the place of your message" text=${instructions} />
  <//>`;
}

/** @param {{entry: Entry}} props */
function Notice({ entry }) {
  const { text, about } = entry;
  if (about === "retry")
    return html`<p class="line"><${Icon} name="reload" />${text}</p><${SentAlong} entry=${entry} />`;
  if (about === "claim")
    return html`<${Note} tone="warning"><p><strong>Do not rely on this reply</strong><br />${text}</p><//>`;
  return html`<${Note} tone=${about === "damage" ? "warning" : "info"}><p>${text}</p><//>`;
}

/**
 * Paths become links only once the reply is whole.
 * @param {{text?: string, thinking?: string, citations?: Citation[], whole?: boolean}} props
 */
export function Reply({ text, thinking, citations = [], whole }) {
  const links = useContext(LinksContext);
  /** @param {HTMLElement} drawn */
  function link(drawn) {
    const stops = [drawCitations(drawn, citations, links), links && linkReferences(drawn, links)];
    return () => {
      for (const stop of stops) stop?.();
    };
  }
  return html`${
    thinking?.trim() &&
    html`<${Fold} icon="thought" summary="Thinking"><p class="plain-text">${thinking.trim()}</p><//>`
  }${text?.trim() && html`<${Markdown} text=${withTokens(text, citations)} onDrawn=${whole ? link : undefined} />`}`;
}

/** @param {{paths: string[], context?: string}} props */
function Included({ paths, context }) {
  const files = paths.length > 3 ? formatCount(paths.length, "file") : paths.join(", ");
  const summary = html`<strong>Included</strong>
    ${files ? html`<code class="truncate">${files}</code>` : html`<span class="truncate">context from Alcove</span>`}`;
  return html`<${Fold} icon="file" summary=${summary}>
    ${files && html`<${Output} label="Files, whole or in part" text=${paths.map((path) => html`<${FileLink} path=${path}>${path}<//>${"\n"}`)} />`}
    ${context && html`<${Output} label="Sent to the model along with your message" text=${context} />`}
  <//>`;
}

/** @param {{summary?: string}} props */
function Compaction({ summary }) {
  return html`<${Fold} icon="compress" summary="Earlier steps were ${summary ? "summarised" : "shortened"} to make room">
    ${
      summary
        ? html`<${Output} label="What the model now reads in their place" text=${summary} />`
        : html`<p class="hint">The model no longer sees the older tool results. It can read those files again.</p>`
    }
  <//>`;
}

/** @type {Record<string, string>} */
const endings = {
  error: "The turn failed",
  interrupted: "The turn was interrupted",
  loop: "The model was repeating itself",
  steps: "The turn reached its step limit",
  length: "The reply was cut off",
};

/** @param {{entry: Entry}} props */
function End({ entry: { reason = "error", text } }) {
  if (reason === "done") return null;
  if (reason === "cancelled") return html`<p class="line"><${Icon} name="stop" />Stopped</p>`;
  return html`<${Note} tone=${reason === "error" ? "error" : "warning"}>
    <p><strong>${endings[reason] ?? "The turn ended early"}</strong><br /><${Advice} text=${text} /></p>
  <//>`;
}
