// The + button of the prompt box.
import { FileChooser, IconButton } from "../controls.js";
import { gather } from "../files/gather.js";
import { Menu } from "../files/menu.js";
import { obstacle, pickFolder } from "../folder/access.js";
import { html, useRef, useState } from "../preact.js";

/** @import { Point } from "../files/menu.js" */
/** @import { EventOn } from "../preact.js" */
/** @import { Attacher } from "./attach.js" */

/** How far above the button the menu starts, in pixels: room for its two rows. */
const RISE = 72;

/** @param {{attacher: Attacher, run: (work: () => unknown) => void, onChosen: () => void}} props */
export function AttachMenu({ attacher, run, onChosen }) {
  const [at, setAt] = useState(/** @type {Point | null} */ (null));
  const files = useRef(/** @type {HTMLInputElement | null} */ (null));
  const folder = useRef(/** @type {HTMLInputElement | null} */ (null));

  /** @param {EventOn<HTMLElement>} event */
  function open({ currentTarget }) {
    const { left, top } = currentTarget.getBoundingClientRect();
    setAt({ x: left, y: top - RISE });
  }
  async function attachFolder() {
    if (obstacle()) return folder.current?.click();
    const handle = await pickFolder();
    if (handle) attacher.addFolder(handle.name, handle);
    onChosen();
  }
  /** @param {File[]} chosen */
  function picked(chosen) {
    attacher.addArrivals(gather(chosen));
    onChosen();
  }

  const choices = [
    { label: "Attach folder", icon: "folder", run: () => run(attachFolder) },
    { label: "Attach file", icon: "file", run: () => files.current?.click() },
  ];
  return html`<${IconButton} icon="plus" label="Attach" aria-haspopup="menu" aria-expanded=${at !== null} onClick=${open} />
    ${at && html`<${Menu} label="Attach" at=${at} groups=${[choices]} onClose=${() => setAt(null)} />`}
    <${FileChooser} input=${files} name="attach-files" multiple onFiles=${picked} />
    <${FileChooser} input=${folder} name="attach-folder" webkitdirectory onFiles=${picked} />`;
}
