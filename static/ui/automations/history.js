// An automation's runs, newest first.
import { linkReferences } from "../chat/references.js";
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { LinksContext, useLinksTo } from "../links.js";
import { html, useContext, useLayoutEffect, useRef, useState } from "../preact.js";
import { formatMoment } from "./moment.js";
import { UndoRun } from "./undo-run.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Run as AutomationRun } from "../../protocol.js" */
/** @typedef {(conversation: string) => void} OnConversation */

const SHOWN_AT_FIRST = 3;
/** A watch’s report parts its paths with these, which is how one with spaces in it is found. */
const BETWEEN_PATHS = /( → |[,.:] |\n)/;

/** @param {{client: Client, runs: AutomationRun[], onConversation: OnConversation}} props */
export function History({ client, runs, onConversation }) {
  const [whole, setWhole] = useState(false);
  const earlier = runs.slice(SHOWN_AT_FIRST);
  const failed = earlier.filter(({ ok }) => !ok).length;
  const shown = whole ? runs : runs.slice(0, SHOWN_AT_FIRST);
  return html`<ol class="automation-history list" aria-label="History">
      ${shown.map((run) => html`<${Run} ...${run} client=${client} onConversation=${onConversation} />`)}
    </ol>
    ${
      earlier.length > 0 &&
      html`<button class="automation-link" aria-expanded=${whole} onClick=${() => setWhole(!whole)}>
        ${whole ? "Show fewer" : `${formatCount(earlier.length, "earlier run")}${failed ? `, ${failed} failed` : ""}`}
      </button>`
    }`;
}

/** @param {AutomationRun & {client: Client, onConversation: OnConversation}} props */
function Run({ client, time, ok, late, text, conversation, turn, onConversation }) {
  return html`<li class=${ok ? "" : "failure"}>
    <${Icon} name=${ok ? "check" : "alert"} />
    <div class="grow">
      <p class="row wrap hint">
        ${formatMoment(time)}
        ${!ok && html`<span class="badge failure">Failed</span>`}
        ${late && html`<span class="badge late">Late</span>`}
      </p>
      <p class="automation-text">${text?.split(BETWEEN_PATHS).map((piece) => html`<${Piece} text=${piece} />`)}</p>
      ${conversation && html`<button class="automation-link" onClick=${() => onConversation(conversation)}>Open the conversation</button>`}
      ${turn && html`<${UndoRun} key=${turn} client=${client} turn=${turn} />`}
    </div>
  </li>`;
}

/** @param {{text: string}} props */
function Piece({ text }) {
  const links = useLinksTo(/\.\w+$/.test(text) ? text : undefined);
  return links ? html`<a ...${links.anchor({ path: text })}>${text}</a>` : html`<${Prose} text=${text} />`;
}

/** @param {{text: string}} props */
function Prose({ text }) {
  const links = useContext(LinksContext);
  const span = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!span.current || !links) return;
    span.current.textContent = text;
    return linkReferences(span.current, links);
  }, [text, links]);
  return html`<span ref=${span} />`;
}
