// The side view that lists the project's watches and schedules.
import { Failure, Note } from "../controls.js";
import { Icon } from "../icons.js";
import { LinksContext, useLinks } from "../links.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { AutomationCard } from "./card.js";
import { ScheduleForm, WatchForm } from "./forms.js";
import { useAutomations } from "./list.js";

/** @import { ListedAutomation } from "../../protocol.js" */

const examples = [
  "Watch inbox and put CSVs in outbox",
  "Remind me in 20 minutes to send the report",
  "Every weekday at 9, summarise what changed",
];

/** @param {import("../frame/side.js").ViewProps} props */
export function AutomationsView({ client, state, onChat }) {
  const { items, leader, error } = useAutomations(client);
  const links = useLinks(client, state);
  const [form, setForm] = useState(/** @type {{kind: string, editing?: ListedAutomation} | null} */ (null));
  const firstButton = useRef(/** @type {HTMLElement | null} */ (null));
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  // An edit can replace the card, or clear its warning, and with it the button that has the focus.
  const hadFocus = section.current?.contains(document.activeElement);
  function closeForm() {
    setForm(null);
    if (!section.current?.contains(document.activeElement)) firstButton.current?.focus();
  }
  useLayoutEffect(() => {
    if (hadFocus && !form && document.activeElement === document.body) firstButton.current?.focus();
  });
  const elsewhere = !leader && items?.some((item) => item.state !== "done");

  const cards = items?.map(
    (item) => html`<${AutomationCard} key=${item.id} client=${client} state=${state} automation=${item}
      onChat=${onChat} onEdit=${() => setForm({ kind: item.kind, editing: item })} onDeleted=${() => firstButton.current?.focus()} />`,
  );
  return html`<section ref=${section} class="automations fill" aria-label="Automations">
    <div class="automations-new row wrap">
      <button ref=${firstButton} class="button small" aria-label="New watch" aria-haspopup="dialog"
        onClick=${() => setForm({ kind: "watch" })}><${Icon} name="plus" />Watch</button>
      <button class="button small" aria-label="New schedule" aria-haspopup="dialog"
        onClick=${() => setForm({ kind: "schedule" })}><${Icon} name="plus" />Schedule</button>
    </div>
    <div class="automations-list stack tight">
      <${Failure} error=${error} />
      ${elsewhere && html`<${Note} tone="info" role="status"><p>Another tab is running these. This one takes over if it closes.</p><//>`}
      ${items?.length === 0 && html`<${Empty} />`}
      <${LinksContext.Provider} value=${links}><ul class="list stack tight">${cards}</ul><//>
    </div>
    <p class="automations-footer">
      This tab must stay open, on this project, for them to run. What is missed runs once when you are back.
    </p>
  </section>
  ${form && html`<${form.kind === "watch" ? WatchForm : ScheduleForm} client=${client} editing=${form.editing} onClose=${closeForm} />`}`;
}

function Empty() {
  return html`<div class="automations-empty stack tight">
    <strong>No automations yet</strong>
    <p class="hint">Add one above, or ask in the chat:</p>
    ${examples.map((example) => html`<q>${example}</q>`)}
  </div>`;
}
