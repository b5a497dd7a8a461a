// Every request that has left the tab or was refused, kept up to date.
import { formatMoment } from "../automations/moment.js";
import { Failure } from "../controls.js";
import { useLatest } from "../files/follow.js";
import { formatBytes, formatCount } from "../format.js";
import { useAction, useCounter, useListener } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Request as LedgerRequest } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

/** @type {Record<string, string>} */
const purposes = {
  prompt: "Prompt",
  setup: "Asking about models",
  download: "Model download",
  bridge: "Bridge",
  connector: "Connector",
  web: "Web",
};
/** @type {Record<string, string>} */
const outcomes = {
  open: "Not finished",
  done: "",
  failed: "Failed",
  declined: "Declined",
  stopped: "Stopped",
  refused: "Refused",
};

/**
 * @param {Client} client
 * @param {number} pages
 */
async function newest(client, pages) {
  /** @type {LedgerRequest[]} */
  const requests = [];
  let more = true;
  for (let page = 0; page < pages && more; page++) {
    const answer = await client.call("ledger.list", { before: requests.at(-1)?.id });
    requests.push(...(answer.requests ?? []));
    more = answer.more;
  }
  return { requests, more };
}

/** @param {{client: Client}} props */
export function Ledger({ client }) {
  const [changes, reload] = useCounter();
  const [pages, setPages] = useState(1);
  const { run, error } = useAction();
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => client.on("ledger", reload), [client]);
  // Another tab writes to the same ledger.
  useListener(window, "focus", reload);
  const ledger = useLatest(() => newest(client, pages), [changes, pages]);
  async function clear() {
    if (!confirm("Clear the list of requests? This cannot be undone.")) return;
    await client.call("ledger.clear");
    heading.current?.focus();
  }

  const rows = ledger.value?.requests.map((request) => html`<${RequestRow} key=${request.id} request=${request} />`);
  return html`<div class="stack tight">
    <div class="row">
      <h3 ref=${heading} class="grow" tabindex="-1">What was sent</h3>
      ${!!rows?.length && html`<button class="button small" onClick=${() => run(clear)}>Clear the list</button>`}
    </div>
    <p class="hint">
      ${
        rows?.length === 0
          ? "No request is on record. Each one that leaves this tab is listed here, with the files it carried."
          : "The newest 2,000 requests from this browser. Open one to see the files it carried."
      }
    </p>
    <${Failure} error=${error ?? ledger.error} />
    ${!!rows?.length && html`<ul class="list options ledger" aria-label="Requests">${rows}</ul>`}
    ${ledger.value?.more && html`<div><button class="button small" onClick=${() => setPages(pages + 1)}>Show older</button></div>`}
  </div>`;
}

/** @param {{request: LedgerRequest}} props */
function RequestRow({ request }) {
  const { time, host, purpose, sent = 0, received = 0, outcome, files, moreFiles = 0 } = request;
  const [open, setOpen] = useState(false);
  const count = (files?.length ?? 0) + moreFiles;
  const traffic = [
    `${formatBytes(sent)} sent`,
    `${formatBytes(received)} received`,
    count && formatCount(count, "file"),
  ];
  // Alcove learns what kind a server is by asking questions that most servers turn down, which is no fault.
  const ending =
    outcome === "failed" && ["setup", "connector", "web"].includes(purpose) && received > 0 ? "declined" : outcome;
  const facts = [purposes[purpose] ?? purpose, ...(outcome === "refused" ? ["nothing sent"] : traffic)];
  return html`<li><details onToggle=${(/** @type {EventOn<HTMLDetailsElement>} */ event) => setOpen(event.currentTarget.open)}>
    <summary class="option">
      <${Icon} name="chevron" />
      <span class="grow"><strong>${host}</strong><span class="hint">${facts.filter(Boolean).join(" · ")}</span></span>
      ${outcomes[ending] && html`<span class="badge outcome-${ending}">${outcomes[ending]}</span>`}
      <span class="hint">${formatMoment(time)}</span>
    </summary>
    ${open && html`<${Carried} request=${request} />`}
  </details></li>`;
}

/** @param {{request: LedgerRequest}} props */
function Carried({ request: { time, outcome, project, files, moreFiles } }) {
  const verb = outcome === "refused" ? "It would have carried" : "It carried";
  const what = files?.length ? `content from these files${project ? ` in “${project}”` : ""}:` : "no file’s content.";
  return html`<div class="ledger-detail stack tight">
    <p class="hint">${new Date(time).toLocaleString()}. ${verb} ${what}</p>
    ${!!files?.length && html`<ul class="list">${files.map((path) => html`<li><code>${path}</code></li>`)}</ul>`}
    ${!!moreFiles && html`<p class="hint">And ${moreFiles.toLocaleString()} more, whose names were not kept.</p>`}
  </div>`;
}
