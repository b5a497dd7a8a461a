import { html } from "../preact.js";

/** @import { Fill } from "../../protocol.js" */

/** A little below the three quarters at which the core starts to make room in a small window. */
const NEARLY_FULL_PERCENT = 70;

/**
 * How much of the model's window the conversation takes up.
 * @param {{context?: Fill | null, onClick: () => void}} props
 */
export function ContextMeter({ context, onClick }) {
  if (!context?.window) return null;
  const { used = 0, window: size } = context;
  const percent = Math.min(100, Math.round((100 * used) / size));
  const full = percent >= NEARLY_FULL_PERCENT;
  const advice = full ? " Alcove will shorten the earlier steps to make room." : "";
  const detail = `Context ${percent}% full: ${used.toLocaleString()} of ${size.toLocaleString()} tokens.${advice}`;
  return html`<button type="button" class="button quiet small meter ${full ? "nearly-full" : ""}"
    title=${detail} aria-label=${detail} onClick=${onClick}>
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="6.2" />
      <circle class="meter-used" cx="8" cy="8" r="3.1" pathLength="100" stroke-dasharray="${percent} 100" />
    </svg>
    <span><span class="meter-name">Context </span>${percent}%${full && " full"}</span>
  </button>`;
}
