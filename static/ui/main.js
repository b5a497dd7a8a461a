// Draws the page at once, then hands it the client when the core is ready.
import { start } from "../alcove.js";
import { offline } from "../host/offline.js";
import { Address, placeInAddress } from "./address.js";
import { App } from "./app.js";
import { receive } from "./automations/inbox.js";
import { Crash } from "./crash.js";
import { html, render } from "./preact.js";
import { reloadFor } from "./service-worker.js";
import { checkOnWaking } from "./waking.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const starting = start({ onReminder: receive, place: placeInAddress() });
offline.watch();

// Left to itself, the browser would navigate to a dropped file.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

render(html`<${App} starting=${starting} client=${null} />`, root);

starting.then(
  (client) => {
    if (client.state.settings.provider === "tab") client.models.restore();
    render(html`<${App} starting=${starting} client=${client} address=${new Address(client)} />`, root);
    checkOnWaking(client);
    offline.keepInBackground(client.models);
    Object.assign(window, { alcove: client });
  },
  (error) => {
    const advice = "Check your connection, and that the browser is up to date, then reload.";
    render(
      html`<${Crash} title="Alcove could not start" advice=${advice} detail=${error.message}
        action="Reload" recover=${() => (offline.state.update === "ready" ? reloadFor("update") : location.reload())} />`,
      root,
    );
  },
);
