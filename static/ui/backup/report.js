// What an import did, and what it left for the user to decide.
import { changedAnything } from "../../host/backup/index.js";
import { Failure, Field, Note } from "../controls.js";
import { formatCount } from "../format.js";
import { useAction } from "../hooks.js";
import { permissionModes } from "../permissions.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Report } from "../../host/backup/index.js" */
/** @import { Imported, Settings, State } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

const shownLines = 200;

/** @param {{label: string, lines: string[]}} props */
export function Details({ label, lines }) {
  if (lines.length === 0) return null;
  return html`<details>
    <summary>${label} (${lines.length.toLocaleString()})</summary>
    <ul>
      ${lines.slice(0, shownLines).map((line) => html`<li>${line}</li>`)}
      ${lines.length > shownLines && html`<li>and ${(lines.length - shownLines).toLocaleString()} more</li>`}
    </ul>
  </details>`;
}

/**
 * Splits settings into the choices that they stand for.
 * @param {Partial<Settings>} settings
 * @returns {{name: string, value: string, change: Partial<Settings>}[]}
 */
function choicesIn({ provider, baseUrl, model, permissionMode, context, guidance, localOnly }) {
  // The host comes first and as the browser reads it, so that no address can pass for another.
  const host = baseUrl && (URL.parse(baseUrl)?.origin ?? baseUrl);
  return [
    { name: "server", value: host && `${host} (${model})`, change: { provider, baseUrl, model } },
    { name: "mode", value: permissionMode && permissionModes[permissionMode].name, change: { permissionMode } },
    { name: "context size", value: context ? formatCount(context, "token") : "", change: { context } },
    { name: "guidance", value: guidance, change: { guidance } },
    { name: "“This machine only”", value: localOnly ? "on" : "", change: { localOnly } },
  ].flatMap(({ value, ...rest }) => (value ? [{ value, ...rest }] : []));
}

/** @param {Report} report */
function summarise(report) {
  if (!changedAnything(report)) return "There was nothing new to add.";
  const { conversations, notes, automations, drafts, files, directories, vaults } = report.added;
  const counts = {
    conversation: conversations,
    note: notes,
    automation: automations,
    "unsaved edit": drafts,
    "workspace file": files,
    "workspace folder": directories,
    setting: Object.keys(report.settings).length,
  };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [formatCount(count, noun)] : []));
  return `Imported ${new Intl.ListFormat("en-GB").format(vaults > 0 ? [...parts, "the vault"] : parts)}.`;
}

/** @param {{client: Client, state: State, report: Report}} props */
export function ImportReport({ client, state, report }) {
  const { added, renamedFiles, otherVault } = report;
  return html`<${Note} tone="success" role="status">
      <p>${summarise(report)}</p>
      ${added.automations > 0 && html`<p>The automations are paused. Read each in the Automations panel, then resume it.</p>`}
      ${added.drafts > 0 && html`<p>Unsaved edits appear when their folder is next opened.</p>`}
      <${Details} label="Settings taken over" lines=${choicesIn(report.settings).map(({ name, value }) => `${name}: ${value}`)} />
      <${Details} label="Conversations that differ, kept twice" lines=${report.copiedConversations} />
      <${Details} label="Files that differ, kept twice" lines=${renamedFiles.map(({ path, as }) => `${path} → ${as}`)} />
      <${Details} label="Notes left out, as a project keeps 20" lines=${report.notesLeftOut} />
    <//>
    <${Offers} client=${client} offered=${report.offered} />
    ${otherVault && html`<${OtherVault} client=${client} locked=${state.vault.status === "locked"} text=${otherVault} />`}`;
}

/** @param {{client: Client, offered: Partial<Settings>}} props */
function Offers({ client, offered }) {
  const { run, error } = useAction();
  const [used, setUsed] = useState(/** @type {string[]} */ ([]));
  const rows = choicesIn(offered).map(({ name, value, change }) => {
    const use = () => run(() => client.configure(change).then(() => setUsed((names) => [...names, name])));
    const done = used.includes(name);
    return html`<li key=${name} class="option">
      <div class="grow"><span class="hint">The backup's ${name}</span>${value}</div>
      <button class="button small" aria-disabled=${done} onClick=${use}>${done ? "In use" : `Use this ${name}`}</button>
    </li>`;
  });
  return rows.length > 0 && html`<ul class="list options">${rows}</ul><${Failure} error=${error} />`;
}

/** @param {{client: Client, locked: boolean, text: string}} props */
function OtherVault({ client, locked, text }) {
  const { run, pending, error } = useAction();
  const [merged, setMerged] = useState(/** @type {Imported | null} */ (null));
  /** @param {EventOn<HTMLFormElement>} event */
  function submit(event) {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    if (pending) return;
    run(async () => {
      if (locked) await client.call("vault.unlock", { password: String(typed.get("ours")) });
      setMerged(await client.call("vault.import", { text, password: String(typed.get("theirs")) }));
    });
  }
  if (merged) {
    return html`<${Note} tone="success" role="status">
      <p>Your vault now holds the backup's secrets too.</p>
      <${Details} label="Added" lines=${merged.added ?? []} />
      <${Details} label="Secrets that differ, kept twice" lines=${(merged.renamed ?? []).map(({ name, as }) => `${name} → ${as}`)} />
    <//>`;
  }
  /** @type {(name: string, label: string) => unknown} */
  const password = (name, label) => html`<${Field} key=${name} label=${label}>
    <input class="input" type="password" name=${name} autocomplete="off" required />
  <//>`;
  return html`<form class="backup-vault stack tight" onSubmit=${submit}>
    <p>The backup's vault differs from yours, which stays as it is. Its secrets can be added to yours.</p>
    ${locked && password("ours", "Password of your vault")}
    ${password("theirs", "Password of the backup's vault")}
    <${Failure} error=${error} />
    <div class="row"><button class="button" aria-disabled=${pending}>Add its secrets</button></div>
  </form>`;
}
