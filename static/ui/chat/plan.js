// The checklist that a model keeps of a long task.
import { Icon } from "../icons.js";
import { html } from "../preact.js";

/** @import { Entry } from "../../protocol.js" */
/** @typedef {NonNullable<Entry["plan"]>} Tasks */

/**
 * The plan of the turn that is running. It stays in sight above the prompt box, and makes room for a question.
 * @param {{entries: Entry[] | null, asking: boolean}} props
 */
export function LivePlan({ entries, asking }) {
  const tasks = entries?.findLast(({ plan, kind }) => plan || kind === "end")?.plan;
  return tasks && html`<${Checklist} tasks=${tasks} open=${!asking} live />`;
}

/**
 * A step that was in progress when its turn ended is shown as not done.
 * @param {{tasks: Tasks, open?: boolean, live?: boolean}} props
 */
export function Checklist({ tasks, open = true, live }) {
  const done = tasks.filter(({ status }) => status === "done").length;
  const current = live ? tasks.find(({ status }) => status === "doing") : undefined;
  const rows = tasks.map(({ text, status }) => {
    const doing = live && status === "doing";
    const said = status === "done" ? "Done" : doing ? "In progress" : "Not done";
    return html`<li class=${doing ? "doing" : status === "done" && "done"}>
      <span class="plan-mark">${(doing || status === "done") && html`<${Icon} name=${doing ? "spinner" : "check"} />`}</span>
      <span><span class="visually-hidden">${said}: </span>${text}</span>
    </li>`;
  });
  return html`<details class="plan ${live ? "live" : ""}" open=${open}>
    <summary class="line">
      <strong>Plan</strong><span class="plan-count" role=${live ? "status" : undefined}>${done} of ${tasks.length} done</span>
      <span class="plan-current truncate">${current?.text}</span><${Icon} name="chevron" />
    </summary>
    <ol aria-label="Steps of the plan" tabindex=${live ? 0 : undefined}>${rows}</ol>
  </details>`;
}
