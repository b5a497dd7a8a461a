// Starting the bridge, and pasting its code.
import { isLoopback } from "../../host/gate/addresses.js";
import { Advice, Failure, Field, Note } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { CallError } from "../../host/core.js" */
/** @import { EventOn } from "../preact.js" */

/** The pages that the bridge accepts without being told. */
const DEFAULT_ORIGINS = ["http://127.0.0.1:8321", "http://localhost:8321"];

/** A shell would take the brackets of an IPv6 address for a pattern. */
const originFlag = `--origin ${location.origin.includes("[") ? `"${location.origin}"` : location.origin}`;
const startLine = DEFAULT_ORIGINS.includes(location.origin) ? "alcove-bridge" : `alcove-bridge ${originFlag}`;

const ALLOW_LOOPBACK =
  "The browser keeps this page from reaching your machine. Open the site’s settings from the icon beside its address, allow local network access, and connect again.";

/** @type {Record<string, string>} */
const advice = {
  code: "That is not a pairing code. Paste the line from the bridge that starts with `ws://127.0.0.1`.",
  down: "No bridge answers at that address. See that it is still running in your terminal, and paste the line that it printed.",
  origin: `The bridge does not accept this page. Stop it, start it with \`alcove-bridge ${originFlag}\`, and paste its new code.`,
  token:
    "The bridge refused that code. It makes a new one each time it starts: paste the whole line that it printed last.",
  "local-network": ALLOW_LOOPBACK,
};

/** @param {{client: Client, virtual?: boolean}} props */
export function Pairing({ client, virtual }) {
  const where = virtual ? "in an empty folder" : "in the project’s folder";
  return html`<ol class="list stack pairing">
    <li class="stack tight">
      <h3>1. Start the bridge in a terminal, ${where}</h3>
      <${StartLine} />
      <p class="hint"><${Advice} text=${"It comes with Alcove’s native programs. In a checkout, `make build` leaves it in `bin`."} /></p>
    </li>
    <li class="stack tight">
      <h3>2. Paste the line that it prints</h3>
      <${LoopbackPrompt} />
      <${CodeForm} client=${client} />
    </li>
  </ol>`;
}

function StartLine() {
  const [label, setLabel] = useState("Copy");
  const copy = () =>
    navigator.clipboard.writeText(startLine).then(
      () => setLabel("Copied"),
      () => setLabel("Not copied"),
    );
  return html`<div class="row">
    <pre class="output grow">${startLine}</pre>
    <button class="button" onClick=${copy} onBlur=${() => setLabel("Copy")}>${label}</button>
  </div>`;
}

/** A page that is itself on this machine is not asked about, and neither is any in a browser without the permission. */
function LoopbackPrompt() {
  const name = /** @type {PermissionName} */ ("loopback-network");
  const { value: permission } = useLoaded(() => navigator.permissions.query({ name }), []);
  if (isLoopback(location.hostname) || !permission || permission.state === "granted") return null;
  if (permission.state === "denied") return html`<${Note} tone="warning"><p>${ALLOW_LOOPBACK}</p><//>`;
  return html`<${Note} tone="info">
    <p>The browser will then ask whether this site may reach other apps on this device, or your local network. Allow it: that is how the page reaches the bridge.</p>
  <//>`;
}

/** @param {{client: Client}} props */
function CodeForm({ client }) {
  const { run, pending, error } = useAction();
  const [code, setCode] = useState("");
  /** @type {(event: Event, text: string) => void} */
  const pair = (event, text) => {
    event.preventDefault();
    if (pending) return;
    setCode(text);
    run(() => client.bridge.pair(text).then(() => setCode("")));
  };
  /** @param {ClipboardEvent} event */
  const pasted = (event) => pair(event, event.clipboardData?.getData("text/plain").replace(/\s+/g, " ") ?? "");
  const cause = /** @type {CallError | null} */ (error)?.data?.cause ?? "";
  return html`<form class="row pairing-form" onSubmit=${(/** @type {Event} */ event) => pair(event, code)}>
      <${Field} label="Pairing code">
        <input class="input" name="code" autocomplete="off" spellcheck=${false} placeholder="ws://127.0.0.1:8765/#…" value=${code}
          onPaste=${pasted} onInput=${(/** @type {EventOn<HTMLInputElement>} */ event) => setCode(event.currentTarget.value)} />
      <//>
      <button class="button primary" aria-disabled=${pending}>${pending ? "Connecting…" : "Connect"}</button>
    </form>
    <${Failure} error=${advice[cause] ? { message: advice[cause] } : error} />
    <p class="hint">The code lets its holder run commands as you. Alcove keeps it in memory only, so paste it again after a reload.</p>`;
}
