// The settings dialog. A section is a component that takes `client` and `state`, and applies changes as they are made.
import { Dialog, Failure, Field } from "./controls.js";
import { Guidance } from "./guidance.js";
import { useAction } from "./hooks.js";
import { Icon } from "./icons.js";
import { lazy } from "./lazy.js";
import { ModelChooser } from "./model/chooser.js";
import { Notes } from "./notes.js";
import { Permissions } from "./permissions.js";
import { html, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { State } from "../protocol.js" */
/** @import { EventOn } from "./preact.js" */

const Scans = lazy(() => import("./ocr-languages.js").then((module) => module.OCRLanguages));
const Privacy = lazy(() => import("./privacy/section.js").then((module) => module.PrivacySection));
const Vault = lazy(() => import("./privacy/vault.js").then((module) => module.VaultSection));
const Offline = lazy(() => import("./offline/section.js").then((module) => module.OfflineSection));
const Backup = lazy(() => import("./backup/section.js").then((module) => module.BackupSection));
const Commands = lazy(() => import("./commands/section.js").then((module) => module.CommandsSection));
const Extensions = lazy(() => import("./commands/extensions.js").then((module) => module.ExtensionsSection));
const Connectors = lazy(() => import("./connectors/section.js").then((module) => module.ConnectorsSection));
const Web = lazy(() => import("./connectors/web.js").then((module) => module.WebSection));

const sections = {
  model: { title: "Model", icon: "chip", view: ModelChooser },
  guidance: { title: "Guidance", icon: "thought", view: Guidance },
  context: { title: "Context", icon: "file", view: Context },
  notes: { title: "Notes", icon: "bookmark", view: Notes },
  scans: { title: "Scans", icon: "image", view: Scans },
  permissions: { title: "Permissions", icon: "shield", view: Permissions },
  commands: { title: "Commands", icon: "tool", view: Commands },
  extensions: { title: "Extensions", icon: "plug", view: Extensions },
  connectors: { title: "Connectors", icon: "bolt", view: Connectors },
  web: { title: "Web", icon: "search", view: Web },
  privacy: { title: "Privacy", icon: "globe", view: Privacy },
  vault: { title: "Vault", icon: "lock", view: Vault },
  offline: { title: "Offline", icon: "download", view: Offline },
  backup: { title: "Backup", icon: "box", view: Backup },
};

/** @typedef {keyof typeof sections} Section */

/** @param {{client: Client, state: State, section: Section, onSection: (section: string | null) => void}} props */
export function SettingsDialog({ client, state, section, onSection }) {
  // Notes and extensions belong to a project, and the start screen has none.
  const offered = Object.entries(sections).filter(([name]) => state.project || !["notes", "extensions"].includes(name));
  const links = offered.map(
    ([name, { title, icon }]) => html`<button class="button quiet" aria-current=${name === section}
      autofocus=${name === section} onClick=${() => onSection(name)}><${Icon} name=${icon} />${title}</button>`,
  );
  const { title, view } = sections[section];
  return html`<${Dialog} title="Settings" className="settings" onClose=${() => onSection(null)}>
    <div class="settings-layout">
      <nav class="stack" aria-label="Settings sections">${links}</nav>
      <section class="dialog-body stack grow" aria-label=${title}><${view} client=${client} state=${state} /></section>
    </div>
  <//>`;
}

const contextHint =
  "How much the model can hold at once: the conversation and the files it has read. Leave it empty to ask the model's server, and set it if the server does not say.";

/** @param {{client: Client, state: State}} props */
function Context({ client, state }) {
  const { run, error } = useAction();
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  /** @param {EventOn<HTMLInputElement>} event */
  const apply = ({ currentTarget }) =>
    run(async () => {
      if (!currentTarget.validity.valid)
        throw new Error("Enter a whole number of tokens, such as 8192, or leave it empty.");
      await client.configure({ context: Number(currentTarget.value) });
      setTyped(null);
    });
  return html`<${Field} label="Context size in tokens" hint=${contextHint}>
      <input class="input" name="context" inputmode="numeric" pattern="[0-9]{1,9}" placeholder="Automatic"
        value=${typed ?? (state.settings.context || "")} onChange=${apply}
        onInput=${(/** @type {EventOn<HTMLInputElement>} */ event) => setTyped(event.currentTarget.value)} />
    <//>
    <${Failure} error=${error} />`;
}
