// What is done to the vault as a whole: a new password, export, import and erasing.
import { Failure, Field, Note } from "../controls.js";
import { download } from "../download.js";
import { formatBytes, formatCount } from "../format.js";
import { useAction } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { NewPassword, newPassword, Password, PrivateField, VaultForm } from "./form.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Fields } from "./form.js" */
/** @typedef {{client: Client, onDone: (report: string) => void, onCancel: () => void}} TaskProps */

/** Far above any vault. It keeps a wrongly chosen video from being read into memory. */
const MAX_FILE_BYTES = 64e6;

const forms = { password: ChangePassword, import: Import, erase: Erase };
/** @type {Record<string, Record<string, string>>} */
const offers = {
  none: { import: "Import a vault…" },
  locked: { erase: "Forgot the password?" },
  open: { import: "Import…", password: "Change password…", erase: "Erase…" },
};

/** @param {{client: Client, status: State["vault"]["status"], onImported: () => void}} props */
export function Upkeep({ client, status, onImported }) {
  const [task, setTask] = useState(/** @type {keyof typeof forms | null} */ (null));
  const [report, setReport] = useState("");
  const { run, error } = useAction();
  const row = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    setTask(null);
    // A report may name secrets.
    if (status === "locked") setReport("");
  }, [status]);

  /** @type {(next: typeof task, text?: string) => void} */
  function show(next, text = "") {
    if (!next)
      /** @type {HTMLElement | null | undefined} */ (row.current?.querySelector("[aria-expanded=true]"))?.focus();
    setTask(next);
    setReport(text);
  }
  /** @param {string} text */
  function done(text) {
    if (task === "import") onImported();
    show(null, text);
  }
  async function save() {
    const { name, text } = await client.call("vault.export");
    download(new File([text], name, { type: "application/json" }));
    setReport(`Exported as ${name}, still encrypted. It opens with the present password.`);
  }

  const buttons = Object.entries(offers[status]).map(
    ([name, label]) => html`<button key=${name} class="button small" aria-expanded=${name === task}
      onClick=${() => show(name === task ? null : /** @type {typeof task} */ (name))}>${label}</button>`,
  );
  return html`<div class="vault-upkeep stack">
    <div ref=${row} class="row wrap">
      ${status !== "none" && html`<button class="button small" onClick=${() => run(save)}>Export</button>`}
      ${buttons}
    </div>
    ${task && html`<${forms[task]} client=${client} onDone=${done} onCancel=${() => show(null)} />`}
    ${report && html`<${Note} tone="success" role="status"><p>${report}</p><//>`}
    <${Failure} error=${error} />
  </div>`;
}

/** @param {TaskProps} props */
function ChangePassword({ client, onDone, onCancel }) {
  /** @param {Fields} fields */
  async function change(fields) {
    await client.call("vault.changePassword", { password: fields.password, next: newPassword(fields) });
    onDone("The password is changed. Earlier exports and backups still open with the old one.");
  }
  return html`<${VaultForm} action="Set the password" onSubmit=${change} onCancel=${onCancel}>
    <${Password} label="Present password" />
    <${NewPassword} />
  <//>`;
}

/** @param {TaskProps} props */
function Import({ client, onDone, onCancel }) {
  /** @param {Fields} fields */
  async function take({ file, password }) {
    if (file.size > MAX_FILE_BYTES) {
      throw new Error(`At ${formatBytes(file.size)}, ${file.name} is no vault. Choose a file that Export made.`);
    }
    const { added, renamed } = await client.call("vault.import", { text: await file.text(), password });
    const count = new Set([...(added ?? []), ...(renamed ?? []).map(({ as }) => as)]).size;
    const renames = (renamed ?? []).map(({ name, as }) => `\n“${name}” was taken, so the file’s is now “${as}”.`);
    onDone(count ? `Imported ${formatCount(count, "secret")}.${renames.join("")}` : "The file held no new secret.");
  }
  return html`<${VaultForm} action="Import the file" onSubmit=${take} onCancel=${onCancel}>
    <${Field} label="Exported vault"><input type="file" name="file" required /><//>
    <${Password} label="That file’s password" />
  <//>`;
}

/** @param {TaskProps} props */
function Erase({ client, onCancel }) {
  /** @param {Fields} fields */
  async function erase({ word }) {
    if (word.trim().toLowerCase() !== "erase") throw new Error("Nothing was erased. Type the word “erase” to go on.");
    await client.call("vault.erase");
  }
  return html`<${VaultForm} action="Erase the vault" tone="danger" onSubmit=${erase} onCancel=${onCancel}>
    <${Note} tone="warning">
      <p>A password cannot be recovered. Erasing destroys every secret for good, and lets you start a new vault. Export it first if the password may come back to you.</p>
    <//>
    <${PrivateField} label="Type “erase” to confirm" name="word" />
  <//>`;
}
