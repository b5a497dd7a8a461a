// A strip that says why the next message would fail or wait, before it is sent.
import { IconButton, Note } from "../controls.js";
import { lacksKey } from "../model/summary.js";
import { html, useRef, useState } from "../preact.js";

/** @import { State } from "../../protocol.js" */

/** @param {{state: State, onSettings: (section: "privacy" | "vault" | "model") => void}} props */
export function PrivacyNotice({ state, onSettings }) {
  const { host, refused } = state.destination;
  const keyLockedAway = useKeyLockedAway(state);
  const [dismissed, setDismissed] = useState(false);
  if (refused) {
    return html`<div class="privacy-notice"><${Note} tone="warning" role="status"><div class="row">
      <p class="grow">“This machine only” refuses ${host}. Choose a model on this machine, or turn that off.</p>
      <button class="button small" onClick=${() => onSettings("privacy")}>Review</button>
    </div><//></div>`;
  }
  if (state.vault.needed) {
    return html`<div class="privacy-notice"><${Note} tone="warning" role="status"><div class="row">
      <p class="grow">Unlock the vault so that its values can be masked. Messages, commands and automations wait until you do.</p>
      <button class="button small" onClick=${() => onSettings("vault")}>Unlock…</button>
    </div><//></div>`;
  }
  if (lacksKey(state) && (!keyLockedAway || dismissed)) {
    return html`<div class="privacy-notice"><${Note} tone="warning" role="status"><div class="row">
      <p class="grow">This tab has no key for ${host}. A key outlasts a reload only in the vault.</p>
      <button class="button small" onClick=${() => onSettings("model")}>Enter the key…</button>
    </div><//></div>`;
  }
  if (!keyLockedAway || dismissed) return null;
  return html`<div class="privacy-notice"><${Note} tone="info" role="status"><div class="row">
    <p class="grow">The vault is locked. If it holds the key for ${host}, unlock it before you send.</p>
    <button class="button small" onClick=${() => onSettings("vault")}>Unlock…</button>
    <${IconButton} icon="close" label="Hide this notice" onClick=${() => setDismissed(true)} />
  </div><//></div>`;
}

/**
 * A locked vault hides even its names, so it may hold the server's key unless it has been open and gave none.
 * @param {State} state
 */
function useKeyLockedAway({ vault, hasKey, keyName, destination }) {
  const seen = useRef({ open: false, key: false }).current;
  seen.open ||= vault.status === "open";
  seen.key ||= Boolean(keyName);
  return vault.status === "locked" && !hasKey && Boolean(destination.host) && (seen.key || !seen.open);
}
