import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";

/**
 * Takes files dropped on its parent, and covers that while they are dragged over it.
 * @param {{onDrop: (transfer: DataTransfer) => void}} props
 */
export function DropOverlay({ onDrop }) {
  const overlay = useRef(/** @type {HTMLElement | null} */ (null));
  const [over, setOver] = useState(false);
  useLayoutEffect(() => {
    /** @type {EventTarget | null} */
    let entered = null;
    /** @param {DragEvent} event */
    function follow(event) {
      const { type, target, dataTransfer } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      // The next element is entered before the last is left, so only leaving the newest one ends the drag.
      if (type === "dragleave") return target === entered && setOver(false);
      entered = target;
      const inside = target instanceof Node && Boolean(overlay.current?.parentElement?.contains(target));
      setOver(inside && type !== "drop");
      if (!inside) return;
      event.preventDefault();
      if (type === "drop") onDrop(dataTransfer);
    }
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
      window.addEventListener(type, follow, options);
    }
    // An element that is redrawn under the pointer is never left. These come only once the drag is over.
    for (const type of ["pointermove", "keydown"]) window.addEventListener(type, () => setOver(false), options);
    return () => listening.abort();
  }, []);
  return html`<div ref=${overlay} class="chat-drop" hidden=${!over}>
    <${Icon} name="upload" /><strong>Drop files to attach</strong>
    <span class="hint">Up to 100 MB each. Nothing is added to your folder.</span>
  </div>`;
}
