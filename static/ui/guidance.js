import { Choices, Failure } from "./controls.js";
import { useAction } from "./hooks.js";
import { html } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { Settings, State } from "../protocol.js" */

const choices = {
  auto: {
    name: "Automatic",
    meaning: "On in this tab, and where llama.cpp or Ollama reports up to about 8 billion parameters.",
  },
  on: { name: "Always on", meaning: "For a small model on a server that does not report its size." },
  off: { name: "Always off", meaning: "The model finds its own way. Large models do well like this." },
};

/** @param {{client: Client, state: State}} props */
export function Guidance({ client, state }) {
  const { run, error } = useAction();
  return html`<div class="stack tight">
      <h3>Guidance for small models</h3>
      <p class="hint">
        Alcove splits your request into steps, and asks the model one narrow question at a time, with the lines that
        fit it. It checks each change, and you approve them together.
      </p>
      <${Choices} label="Guidance" choices=${choices} value=${state.settings.guidance}
        onChoose=${(/** @type {Settings["guidance"]} */ guidance) => run(() => client.configure({ guidance }))} />
    </div>
    <${Failure} error=${error} />`;
}
