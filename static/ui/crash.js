import { Dialog, Failure } from "./controls.js";
import { useAction } from "./hooks.js";
import { html } from "./preact.js";

/**
 * Covers the page when there is no core to talk to. What is beneath stays, unsent typing included.
 * @param {{title: string, advice: string, detail: string, action: string, recover: () => unknown}} props
 */
export function Crash({ title, advice, detail, action, recover }) {
  const { run, pending, error } = useAction();
  return html`<${Dialog} title=${title}>
    <div class="dialog-body stack">
      <p>${advice}</p>
      <pre class="output" tabindex="0">${detail}</pre>
      <${Failure} error=${error} />
      <div><button class="button primary" disabled=${pending} onClick=${() => run(recover)}>${action}</button></div>
    </div>
  <//>`;
}
