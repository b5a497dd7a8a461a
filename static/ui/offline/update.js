// Offers a new version once all of it has arrived.
import { offline } from "../../host/offline.js";
import { Note } from "../controls.js";
import { useAction, useObservable } from "../hooks.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */
/** @typedef {{client: Client | null, state?: State | null}} Props */

export const useOffline = () => useObservable(offline).state;

/** @param {Props} props */
export function UpdateOffer({ client, state }) {
  const { update, replaced } = useOffline();
  const [putOff, setPutOff] = useState("");
  const news = `${update === "ready"} ${replaced}`;
  if ((update !== "ready" && !replaced) || putOff === news) return null;
  return html`<aside class="update-offer" aria-label="Update">
    <${UpdateNote} client=${client} state=${state}>
      <button class="button small quiet" onClick=${() => setPutOff(news)}>Later</button>
    <//>
  </aside>`;
}

/** @param {Props & {children?: Children}} props */
export function UpdateNote({ client, state, children }) {
  const { update, replaced } = useOffline();
  const { run, pending, error } = useAction();
  const text = replaced
    ? "Alcove has changed on its host, so this version cannot load the parts that it has not stored."
    : "A new version of Alcove is ready.";
  const advice = state?.busy ? "You can update when this turn has finished." : (error?.message ?? progressOf[update]);
  return html`<${Note} tone=${replaced ? "warning" : "info"} role="status">
    <div class="row wrap">
      <p class="update-text">${text}${advice && html`<br /><strong>${advice}</strong>`}</p>
      <button class="button small primary" disabled=${pending || state?.busy || update === "installing"}
        onClick=${() => run(() => offline.applyUpdate(client))}>${update === "ready" ? "Update and reload" : "Reload"}</button>
      ${children}
    </div>
  <//>`;
}

/** @type {Partial<Record<typeof offline.state.update, string>>} */
export const progressOf = {
  installing: "A new version is being fetched.",
  failed: "A new version could not be fetched whole, so nothing has changed. Alcove will try again.",
};
