// The models that run in this tab: those on offer, those stored, and the user's own file.
import { recommend } from "../../host/model/fit.js";
import { Failure, FileChooser, IconButton, Note } from "../controls.js";
import { formatBytes, formatCount } from "../format.js";
import { useAction, useLoaded, useModelState } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useRef } from "../preact.js";
import { Measurement, Outlook, useMachine } from "./machine.js";
import { ModelProgress } from "./progress.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Machine } from "../../host/model/fit.js" */
/** @typedef {{id: string, name: string, bytes: number, note: string}} Offer */
/** @typedef {import("../../host/model/stored.js").StoredModel} Stored */

const slowAdvice = "A server on this computer, such as llama.cpp or Ollama, is much faster.";

/** @param {{client: Client, active: boolean, onServer: () => void}} props */
export function TabModels({ client, active, onServer }) {
  const { models } = client;
  const model = useModelState(models);
  const { run, pending, error } = useAction();
  const support = useLoaded(() => models.support(), []).value;
  const storedModels = useLoaded(() => models.stored(), [model.phase, pending]);
  const free = support?.problem === null && ["idle", "downloading", "error"].includes(model.phase);
  const onGpu = Boolean(support?.webgpu) && !models.cpuOnly && !(model.gpuFailure && model.phase === "ready");
  const machine = useMachine(onGpu, free);
  if (!support) return null;

  const serverButton = html`<div><button class="button small" onClick=${onServer}>Use a local server instead</button></div>`;
  if (support.problem) return html`<${Note} tone="warning"><p>${support.problem}</p>${serverButton}<//>`;

  /** @type {(name: string, load: () => unknown) => unknown} */
  const choose = (name, load) => run(() => Promise.all([load(), client.configure({ provider: "tab", model: name })]));
  const recommended = recommend(models.catalogue, machine)?.id;
  const rows = offers(models.catalogue, storedModels.value ?? []).map((offer) => {
    const mine = model.id === offer.id && model.phase !== "idle" && model.phase !== "error";
    return html`<${ModelRow} key=${offer.id} offer=${offer} stored=${storedModels.value?.find(({ id }) => id === offer.id)}
      status=${mine && active ? model.phase : null} machine=${machine} recommended=${offer.id === recommended}
      onUse=${() => choose(offer.name, () => mine || models.use(offer.id))}
      onRemove=${() => run(() => models.remove(offer.id))} />`;
  });

  return html`${
    support.webgpu
      ? html`<p class="hint">Downloaded once, then run on this computer. Your files never leave it.</p>`
      : html`<${Note} tone="warning">
          <p><strong>This browser has no WebGPU, so a model in the tab will be slow.</strong> ${slowAdvice}</p>
          ${serverButton}
        <//>`
  }
    <${ModelProgress} models=${models} />
    ${active && model.phase === "ready" && !model.wrongAnswer && html`<${Note} tone="success" role="status"><p>${readiness(model)}</p><//>`}
    <${Failure} error=${error ?? storedModels.error} />
    <ul class="list options">${rows}</ul>
    <${Measurement} machine=${machine} />
    <div class="row wrap">
      <div class="grow">
        <${OwnFile} onFile=${(/** @type {File} */ file) => choose(file.name, () => models.useFile(file))} />
      </div>
      ${
        support.webgpu &&
        html`<label class="row hint" title="Slower, but helps when a graphics driver makes the model write nonsense">
          <input type="checkbox" checked=${models.cpuOnly} onChange=${() => run(() => models.setCpuOnly(!models.cpuOnly))} />
          Use the CPU only (slow)
        </label>`
      }
    </div>`;
}

/**
 * The user's own files, then the catalogue.
 * @param {Offer[]} catalogue
 * @param {Stored[]} stored
 * @returns {Offer[]}
 */
function offers(catalogue, stored) {
  const own = stored.filter(({ id }) => !catalogue.some((listed) => listed.id === id));
  return [...own.map((file) => ({ ...file, note: "Your own file." })), ...catalogue];
}

/** @param {Client["models"]["state"]} model */
function readiness({ name, backend, threads }) {
  return `${name} is ready, on the ${backend === "webgpu" ? "GPU" : `CPU with ${formatCount(threads, "thread")}`}.`;
}

/**
 * @param {object} props
 * @param {Offer} props.offer
 * @param {Stored} [props.stored]
 * @param {string | null} props.status The phase of the model, if it is the chosen one.
 * @param {Machine} props.machine
 * @param {boolean} props.recommended
 * @param {() => void} props.onUse
 * @param {() => void} props.onRemove
 */
function ModelRow({ offer, stored, status, machine, recommended, onUse, onRemove }) {
  const { name, bytes, note } = offer;
  const partial = stored && !stored.complete;
  const verb = partial ? "Resume" : stored ? "Use" : "Download";
  const size = partial && !status ? `${formatBytes(stored.bytes)} of ${formatBytes(bytes)}` : formatBytes(bytes);
  const remove = () => confirm(`Delete the browser's copy of ${name}?`) && onRemove();
  return html`<li class="option item ${status ? "current" : ""}">
    <div class="grow">
      <div class="row wrap">
        <strong>${name}</strong><span class="hint">${size}</span>
        ${recommended && html`<span class="badge">Recommended</span>`}
      </div>
      <span class="hint">${note}</span>
      <${Outlook} bytes=${bytes} machine=${machine} />
    </div>
    ${stored && html`<${IconButton} icon="trash" label="Delete ${name}" onClick=${remove} />`}
    ${
      status
        ? html`<span class="hint">${status === "ready" ? "In use" : "Chosen"}</span>`
        : html`<button class="button small" aria-label="${verb} ${name}" onClick=${onUse}>${verb}</button>`
    }
  </li>`;
}

/** @param {{onFile: (file: File) => void}} props */
function OwnFile({ onFile }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const picked = (/** @type {File[]} */ [file]) => onFile(file);
  return html`<button class="button" onClick=${() => input.current?.click()}>
      <${Icon} name="file" />Open your own .gguf file
    </button>
    <${FileChooser} input=${input} accept=".gguf" onFiles=${picked} />`;
}
