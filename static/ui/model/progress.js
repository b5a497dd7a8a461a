import { Failure } from "../controls.js";
import { formatBytes } from "../format.js";
import { useModelState } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";

/** @import { Client } from "../../alcove.js" */

/** @type {Record<string, string>} */
const verbs = { downloading: "Downloading", verifying: "Checking", loading: "Loading" };

/**
 * What the in-tab model is busy with, or why it failed.
 * @param {{models: Client["models"]}} props
 */
export function ModelProgress({ models }) {
  const { phase, name, done, total, error } = useModelState(models);
  if (error) return html`<${Failure} error=${{ message: error }} />`;
  if (!verbs[phase]) return null;
  const label = `${verbs[phase]} ${name}`;
  return html`<div class="model-progress stack tight">
    <div class="row">
      <${Icon} name="spinner" />
      <span class="grow truncate" role="status">${label}</span>
      ${total > 0 && html`<span class="hint">${formatBytes(done)} of ${formatBytes(total)}</span>`}
      <button class="button small" aria-label="Stop ${label}" onClick=${() => models.stop()}>Stop</button>
    </div>
    ${total > 0 && html`<progress value=${done} max=${total} aria-label=${label} />`}
  </div>`;
}
