import { html, useRef } from "../preact.js";
import { clamp } from "./layout.js";

/** @import { EventOn } from "../preact.js" */

const STEP = 16;

/**
 * The draggable edge of a pane. Enter or a double click gives the pane its usual width, as `onResize(undefined)`.
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.pane the pane's id
 * @param {1 | -1} props.grows whether moving right makes the pane wider (1) or narrower (-1)
 * @param {import("./layout.js").Width} props.width
 * @param {(width: number | undefined) => void} props.onResize
 */
export function Separator({ label, pane, grows, width: { now, min, max }, onResize }) {
  const grip = useRef({ x: 0, width: 0 });

  /** @param {PointerEvent & EventOn<HTMLElement>} event */
  function take(event) {
    if (event.button !== 0) return;
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = { x: event.clientX, width: now };
  }

  /** @param {PointerEvent & EventOn<HTMLElement>} event */
  function drag({ currentTarget, pointerId, clientX }) {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    onResize(clamp(grip.current.width + grows * (clientX - grip.current.x), min, max));
  }

  /** @param {KeyboardEvent} event */
  function nudge(event) {
    const step = grows * STEP * (event.shiftKey ? 4 : 1);
    /** @type {Record<string, number | undefined>} */
    const widths = { ArrowLeft: now - step, ArrowRight: now + step, Home: min, End: max, Enter: undefined };
    if (!(event.key in widths) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const wanted = widths[event.key];
    onResize(wanted && clamp(wanted, min, max));
  }

  return html`<div class="separator" role="separator" tabindex="0" aria-label=${label} aria-controls=${pane}
    aria-orientation="vertical" aria-valuenow=${now} aria-valuemin=${min} aria-valuemax=${max}
    aria-valuetext="${now} pixels"
    onPointerDown=${take} onPointerMove=${drag} onKeyDown=${nudge} onDblClick=${() => onResize(undefined)} />`;
}
