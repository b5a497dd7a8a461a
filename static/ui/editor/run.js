// The editor's Run button. The run itself is shown in the chat.
import { useCoreState } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { useEditors } from "./editors.js";

/** @import { OpenFile } from "./file.js" */

/** @param {OpenFile} file */
export const isScript = ({ path, buffer }) => Boolean(buffer) && /\.(py|[cm]?js)$/i.test(path);

/** @param {{file: OpenFile, action: ReturnType<typeof import("../hooks.js").useAction>}} props */
export function RunButton({ file, action }) {
  const editors = useEditors();
  const { client, host } = editors;
  const busy = useCoreState(client)?.busy;
  async function run() {
    if (file.dirty || file.gone) await editors.save(file);
    // The editor says why it was not saved, and the text on disk is not what the user means.
    if (file.dirty) return;
    editors.runs.notify();
    const result = await host.call("script.run", { path: file.path });
    if (!result.run) throw new Error(result.text);
  }
  const running = action.pending;
  return html`<button class="button quiet small" disabled=${busy && !running}
    aria-label="${running ? "Stop" : "Run"} ${file.path}" onClick=${running ? client.cancel : () => action.run(run)}>
    <${Icon} name=${running ? "stop" : "play"} />${running ? "Stop" : file.dirty ? "Save and run" : "Run"}
  </button>`;
}
