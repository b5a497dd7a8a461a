// The size at which pages are shown, and the controls for it.
import { useRedraw } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useState } from "../preact.js";

/** @import { OpenFile } from "../editor/file.js" */
/** @typedef {ReturnType<typeof useZoom>} Zoom */

const STEPS = [0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];
const LARGEST_FIT = 1.5;
/** Around and between pages, in pixels. */
export const GAP = 16;

/** @type {WeakMap<OpenFile, number | undefined>} Without one, the pages fit the pane's width. */
const chosen = new WeakMap();

/**
 * @param {OpenFile} file
 * @param {number} room the pane's width
 * @param {number} pageWidth in pixels at 100%
 */
export function useZoom(file, room, pageWidth) {
  const redraw = useRedraw();
  const fitting = Math.min(Math.max((room - 2 * GAP) / pageWidth || 1, 0.05), LARGEST_FIT);
  const scale = chosen.get(file) ?? fitting;
  /** @param {number} [to] */
  function set(to) {
    chosen.set(file, to);
    redraw();
  }
  const larger = STEPS.find((step) => step > scale * 1.02);
  const smaller = STEPS.findLast((step) => step < scale / 1.02);

  /**
   * Takes + and − with or without Ctrl, and 0 to fit.
   * @param {KeyboardEvent} event
   */
  function onKey(event) {
    const to = { "+": larger ?? scale, "=": larger ?? scale, "-": smaller ?? scale, 0: 0 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    set(to || undefined);
  }

  /**
   * A pinch comes as the wheel with Ctrl.
   * @param {WheelEvent} event
   */
  function onWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const factor = Math.exp(-Math.min(Math.max(event.deltaY, -20), 20) / 100);
    set(Math.min(Math.max(scale * factor, STEPS[0]), STEPS[STEPS.length - 1]));
  }
  return { scale, fits: !chosen.get(file), larger, smaller, set, onKey, onWheel };
}

/** @param {{zoom: Zoom}} props */
export function ZoomButtons({ zoom: { scale, fits, larger, smaller, set } }) {
  return html`<button class="button quiet small" aria-label="Zoom out" title="Zoom out (−)" disabled=${!smaller}
      onClick=${() => set(smaller)}><${Icon} name="minus" /></button>
    <button class="button quiet small zoom-level" title=${fits ? "Show at the actual size" : "Fit the width (0)"}
      onClick=${() => set(fits ? 1 : undefined)}>${Math.round(scale * 100)}%</button>
    <button class="button quiet small" aria-label="Zoom in" title="Zoom in (+)" disabled=${!larger}
      onClick=${() => set(larger)}><${Icon} name="plus" /></button>`;
}

/**
 * The inner size of an element, which is nothing while its pane is hidden.
 * @param {{current: HTMLElement | null}} element
 */
export function useSize(element) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const watched = /** @type {HTMLElement} */ (element.current);
    const resizes = new ResizeObserver(() => setSize({ width: watched.clientWidth, height: watched.clientHeight }));
    resizes.observe(watched);
    return () => resizes.disconnect();
  }, []);
  return size;
}
