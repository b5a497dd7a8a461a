// A pop-up menu of commands.
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

/** @import { IconName } from "../icons.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{label: string, icon: IconName, run: () => void, keys?: string}} Choice */

const MARGIN = 8;

/**
 * It is open for as long as it is drawn, and gives the focus back to where it was.
 * @param {{label: string, at: Point, groups: Choice[][], onClose: () => void}} props
 */
export function Menu({ label, at, groups, onClose }) {
  const menu = useRef(/** @type {HTMLElement | null} */ (null));
  const opener = useRef(/** @type {HTMLElement | null} */ (document.activeElement));
  const buttons = () => [...(menu.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    const box = /** @type {HTMLElement} */ (menu.current);
    box.showPopover();
    box.style.left = `${Math.max(MARGIN, Math.min(at.x, innerWidth - box.offsetWidth - MARGIN))}px`;
    box.style.top = `${Math.max(MARGIN, Math.min(at.y, innerHeight - box.offsetHeight - MARGIN))}px`;
    buttons()[0].focus();
  }, [at]);

  function close() {
    opener.current?.focus();
    onClose();
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const all = buttons();
    const now = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = { ArrowDown: (now + 1) % all.length, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) all.at(to)?.focus();
    else if (["Escape", "Tab"].includes(event.key)) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  /** @param {FocusEvent} event */
  const left = ({ relatedTarget }) => menu.current?.contains(/** @type {Node | null} */ (relatedTarget)) || onClose();
  /** @param {Event} event */
  const ignore = (event) => event.preventDefault();
  /** @param {Choice} choice */
  const button = ({ label, icon, keys, run }) => {
    const choose = () => {
      close();
      run();
    };
    return html`<button type="button" class="row" role="menuitem" tabindex="-1" aria-keyshortcuts=${keys?.replace("Ctrl", "Control").replace("⌘", "Meta+")} onClick=${choose}>
      <${Icon} name=${icon} /><span class="grow">${label}</span>${keys && html`<span class="hint" aria-hidden="true">${keys}</span>`}
    </button>`;
  };
  // Manual, because releasing the right button would dismiss an automatic popover that pressing it had opened.
  return html`<div ref=${menu} class="files-menu" popover="manual" role="menu" aria-label=${label}
    onKeyDown=${onKeyDown} onfocusout=${left} onMouseDown=${ignore} onContextMenu=${ignore}>
    ${groups.map((group, index) => [index > 0 && html`<hr />`, group.map(button)])}
  </div>`;
}
