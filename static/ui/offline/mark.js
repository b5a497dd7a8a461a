// Says on the start screen whether Alcove would work without a network.
import { Icon } from "../icons.js";
import { html } from "../preact.js";
import { sizeOf } from "./features.js";
import { useOffline } from "./update.js";

/** @param {{onClick: () => void}} props */
export function OfflineMark({ onClick }) {
  const { copy } = useOffline();
  if (!copy) return null;
  const whole = copy.missing.length === 0;
  const percent = Math.floor(100 * (1 - sizeOf(copy.missing) / copy.total));
  return html`<button class="button quiet small offline-mark" aria-haspopup="dialog" title="See what works offline"
    onClick=${onClick}>
    <${Icon} name=${whole ? "check" : "download"} />${whole ? "Works offline" : `Offline: ${percent}%`}
  </button>`;
}
