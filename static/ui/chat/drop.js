import { useListener } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useRef, useState } from "../preact.js";

/**
 * Takes files dropped on its parent, and covers that while they are dragged over it.
 * @param {{onDrop: (transfer: DataTransfer) => void}} props
 */
export function DropOverlay({ onDrop }) {
  const overlay = useRef(/** @type {HTMLElement | null} */ (null));
  const [over, setOver] = useState(false);
  const entered = useRef(/** @type {EventTarget | null} */ (null));
  /** @param {DragEvent} event */
  function follow(event) {
    const { type, target, dataTransfer } = event;
    if (!dataTransfer?.types.includes("Files")) return;
    // The next element is entered before the last is left, so only leaving the newest one ends the drag.
    if (type === "dragleave") return target === entered.current && setOver(false);
    entered.current = target;
    const inside = target instanceof Node && Boolean(overlay.current?.parentElement?.contains(target));
    setOver(inside && type !== "drop");
    if (!inside) return;
    event.preventDefault();
    if (type === "drop") onDrop(dataTransfer);
  }
  const options = { capture: true };
  for (const type of ["dragenter", "dragover", "dragleave", "drop"]) useListener(window, type, follow, options);
  // An element that is redrawn under the pointer is never left. These come only once the drag is over.
  for (const type of ["pointermove", "keydown"]) useListener(window, type, () => setOver(false), options);
  return html`<div ref=${overlay} class="drop-cover chat-drop" hidden=${!over}>
    <${Icon} name="upload" /><strong>Drop files to attach</strong>
    <span class="hint">Up to 100 MB each. Nothing is added to your folder.</span>
  </div>`;
}
