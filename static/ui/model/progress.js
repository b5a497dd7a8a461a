import { Failure, Note } from "../controls.js";
import { formatBytes } from "../format.js";
import { useModelState } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */

/** @type {Record<string, string>} */
const verbs = { downloading: "Downloading", verifying: "Checking", loading: "Loading" };

/**
 * What the in-tab model is busy with, or what went wrong.
 * @param {{models: Client["models"]}} props
 */
export function ModelProgress({ models }) {
  const { phase, name, done, total, error, gpuFailure, wrongAnswer } = useModelState(models);
  if (error) return html`<${Failure} error=${{ message: error }} />`;
  if (phase === "ready" && (gpuFailure || wrongAnswer)) return html`<${Trouble} models=${models} />`;
  if (!verbs[phase]) return null;
  const label = `${verbs[phase]} ${name}${gpuFailure ? " on the CPU" : ""}`;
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

/**
 * A model that runs, but not as it should.
 * @param {{models: Client["models"]}} props
 */
function Trouble({ models }) {
  const { name, gpuFailure, wrongAnswer } = models.state;
  const [hidden, setHidden] = useState(false);
  if (hidden) return null;
  // A model that is wrong on the processor too is at fault itself.
  const [title, detail] = wrongAnswer
    ? [
        `${name} failed a simple check.`,
        `${wrongAnswer} Its file may be damaged. If it writes nonsense, choose another.`,
      ]
    : [`${name} now runs on the CPU, which is slower.`, `The GPU failed: ${gpuFailure}`];
  return html`<${Note} tone="warning" role="status">
    <p class="model-trouble"><strong>${title}</strong> ${detail}</p>
    <div class="row wrap">
      ${!wrongAnswer && html`<button class="button small" onClick=${() => models.reload()}>Try the GPU again</button>`}
      <button class="button small quiet" onClick=${() => setHidden(true)}>Hide this notice</button>
    </div>
  <//>`;
}
