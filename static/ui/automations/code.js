// The code that a watch would run, for the user to read before they approve it.
import { Advice } from "../controls.js";
import { useCounter, useLoaded } from "../hooks.js";
import { html } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Code } from "../../protocol.js" */

/**
 * `value` is missing until it is the code of this very name.
 * @param {Client} client
 * @param {string} script
 */
export function useCode(client, script) {
  const [loads, reload] = useCounter();
  const { value, error } = useLoaded(
    async () => ({ script, code: script ? await client.call("automations.code", { script }) : undefined }),
    [script, loads],
  );
  return { value: value?.script === script ? value.code : undefined, error, reload };
}

/** @param {{code?: Code, error?: Error}} props */
export function CodeReview({ code, error }) {
  const { value: exact } = useLoaded(() => import("../commands/exact.js"), []);
  const files = code?.files?.map(
    ({ path, text }) =>
      html`<strong>${path}</strong>${exact && html`<${exact.ExactText} label=${path} text=${text} />`}`,
  );
  const verdict =
    code && "This code will change files without asking. Each run can be undone, and other code needs a new yes.";
  return html`<div class="automation-code stack tight">
    ${files}
    <p class="hint ${error ? "unclear" : ""}" role="status"><${Advice} text=${error?.message ?? verdict} /></p>
  </div>`;
}
