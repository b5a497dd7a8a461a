import { ExactText } from "../commands/exact.js";
import { Advice, Failure } from "../controls.js";
import { reveal } from "../diff.js";
import { DiffList } from "../diff-list.js";
import { EditorsContext } from "../editor/editors.js";
import { useAction } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useContext, useLayoutEffect, useRef, useState } from "../preact.js";
import { ProposedFiles, useChoice } from "./proposed-files.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Question as Approval } from "../../protocol.js" */

/**
 * The card never takes the focus: an Enter meant for the prompt box must not approve anything.
 * @param {{client: Client, approval: Approval, caller?: string, onAnswered: () => void}} props
 */
export function ApprovalCard({ client, approval, caller, onAnswered }) {
  const { id, title, why, always, command, note, diffs, moreDiffs, divisible } = approval;
  const choice = useChoice(client, approval);
  const [declining, setDeclining] = useState(false);
  const editors = useContext(EditorsContext);
  const { run, error } = useAction();

  /**
   * @param {"once" | "turn" | "always" | "decline"} answer
   * @param {string} [reason]
   */
  function reply(answer, reason) {
    const leaveOut = answer === "once" ? [...choice.out] : [];
    return run(() => client.call("approve", { id, answer, reason, leaveOut }).then(onAnswered));
  }
  /**
   * The second half of a double click could land on the next card, unread.
   * @param {"once" | "turn" | "always"} answer
   */
  const allow = (answer) => (/** @type {MouseEvent} */ event) => event.detail < 2 && reply(answer);

  const all = choice.files.length;
  const kept = choice.out.size > 0 ? choice.files.filter(choice.included).length : all;
  // After a wider yes the model could change a file that was left out, unasked.
  const wider = !!always && kept === all;
  const choices = html`<div class="row wrap">
    <button class="button primary" disabled=${choice.loading || (kept === 0 && all > 0)} onClick=${allow("once")}>
      ${kept === all ? "Allow once" : `Allow ${kept.toLocaleString()} of ${all.toLocaleString()}`}
    </button>
    ${wider && !caller && html`<button class="button" onClick=${allow("turn")}>Allow for this turn</button>`}
    ${wider && html`<button class="button" onClick=${allow("always")}>Allow always</button>`}
    <button class="button" onClick=${() => setDeclining(true)}>Decline…</button>
    ${wider && html`<span class="hint">${caller ? "“Always” lets" : "“For this turn” and “always” let"} Alcove ${always}.</span>`}
  </div>`;
  const reasonForm = html`<${Reason} onDecline=${(/** @type {string} */ reason) => reply("decline", reason)}
    onBack=${() => setDeclining(false)} />`;

  return html`<section class="approval stack tight" aria-label="Approval">
    <div class="row">
      <h2 class="row grow"><${Icon} name="shield" /><span role="alert">${title}</span></h2>
      ${!moreDiffs && diffs?.some((diff) => !diff.cells) && html`<button class="button small" onClick=${() => editors?.showApproval(approval)}>Side by side</button>`}
    </div>
    ${caller && html`<p class="hint">Asked by an agent outside this tab, which calls itself <strong><bdi>${reveal(caller)}</bdi></strong>.</p>`}
    ${command && html`<${ExactText} label="Command" text=${command} />`}
    ${why && html`<p class="hint">${why}</p>`}
    ${note && html`<p class="hint"><${Advice} text=${note} /></p>`}
    ${
      divisible
        ? html`<${ProposedFiles} client=${client} id=${id} choice=${choice} />`
        : !!diffs?.length &&
          html`<div class="approval-diffs stack tight" tabindex="0"><${DiffList} diffs=${diffs} side="before" /></div>`
    }
    <${Failure} error=${error} />
    ${declining ? reasonForm : choices}
  </section>`;
}

/** @param {{onDecline: (reason: string) => void, onBack: () => void}} props */
function Reason({ onDecline, onBack }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => input.current?.focus(), []);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    onDecline(input.current?.value.trim() ?? "");
  }
  /** @param {KeyboardEvent} event */
  function backOnEscape(event) {
    if (event.key !== "Escape" || event.isComposing) return;
    event.stopPropagation();
    onBack();
  }
  return html`<form class="row" onSubmit=${submit} onKeyDown=${backOnEscape}>
    <input ref=${input} class="input" name="reason" aria-label="Reason for declining" autocomplete="off"
      placeholder="What should it do instead? (optional)" />
    <button class="button primary">Decline</button>
    <button type="button" class="button quiet" onClick=${onBack}>Back</button>
  </form>`;
}
