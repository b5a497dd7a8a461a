// How each kind of entry is drawn.
import { Advice, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { Markdown } from "../markdown.js";
import { html, useMemo } from "../preact.js";
import { ToolCall } from "./call.js";
import { ChangesCard } from "./changes.js";
import { Fold } from "./fold.js";
import { pairResults } from "./transcript.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */

/** @param {{client: Client, entries: Entry[]}} props */
export function Entries({ client, entries }) {
  return useMemo(() => {
    const results = pairResults(entries);
    const paired = new Set(results.values());
    const newestCard = entries.findLast((entry) => entry.changes?.length);
    return entries
      .filter((entry) => !paired.has(entry))
      .map((entry) => {
        const answers = entry.calls?.map((call) => results.get(call)) ?? [];
        const key = `${entry.conversation}/${entry.seq}`;
        return html`<${EntryView} key=${key} entry=${entry} results=${answers} />
          ${entry.changes && html`<${ChangesCard} key="${key}/card" client=${client} end=${entry} newest=${entry === newestCard} />`}`;
      });
  }, [entries]);
}

/**
 * An entry never changes, so it is drawn again only when one of its calls gets a result.
 * @param {{entry: Entry, results: (Entry | undefined)[]}} props
 */
function EntryView({ entry, results }) {
  return useMemo(() => views[entry.kind]?.(entry, results), [results.filter(Boolean).length]);
}

/** @type {Record<string, (entry: Entry, results: (Entry | undefined)[]) => Children>} */
const views = {
  user: ({ text, included }) => html`<div class="message-user">${text}</div>
    ${!!included?.length && html`<${Included} paths=${included} />`}`,
  assistant: ({ text, thinking, calls }, results) => html`<${Reply} text=${text} thinking=${thinking} />
    ${calls?.map(({ name, args }, index) => html`<${ToolCall} name=${name} args=${args} result=${results[index]} />`)}`,
  result: (entry) => html`<${ToolCall} name=${entry.name} result=${entry} />`,
  nudge: ({ text }) =>
    html`<${Fold} icon="info" summary="Alcove prompted the model"><p class="plain-text">${text}</p><//>`,
  notice: ({ text }) => html`<${Note} tone="info"><p>${text}</p><//>`,
  undo: ({ text }) => html`<${Note} tone="info">${text?.split("\n").map((line) => html`<p>${line}</p>`)}<//>`,
  end: (entry) => html`<${End} entry=${entry} />`,
};

/** @param {{text?: string, thinking?: string}} props */
export function Reply({ text, thinking }) {
  return html`${
    thinking?.trim() &&
    html`<${Fold} icon="thought" summary="Thinking"><p class="plain-text">${thinking.trim()}</p><//>`
  }${text?.trim() && html`<${Markdown} text=${text} />`}`;
}

/** @param {{paths: string[]}} props */
function Included({ paths }) {
  const summary = html`<strong>Included</strong>
    <code class="truncate">${paths.length > 3 ? formatCount(paths.length, "file") : paths.join(", ")}</code>`;
  return html`<${Fold} icon="file" summary=${summary}>
    <p class="hint">Sent to the model along with your message:</p>
    <pre class="output" tabindex="0">${paths.join("\n")}</pre>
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
