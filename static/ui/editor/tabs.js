// The row of tabs.
import { nameOf } from "../files/paths.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";
import { useEditors } from "./editors.js";
import { Review } from "./review.js";

/** @import { Tab } from "./editors.js" */

/** @param {{panel: string}} props the id of the panel, which is labelled by the current tab as `${panel}-tab` */
export function Tabs({ panel }) {
  const editors = useEditors();
  const { tabs, current } = editors;
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const keyed = useRef(false);
  useLayoutEffect(() => {
    const selected = /** @type {HTMLElement | null} */ (list.current?.querySelector("[aria-selected=true]"));
    if (keyed.current) selected?.focus();
    keyed.current = false;
    // It reports at once too, and when a hidden pane is shown.
    const resizes = new ResizeObserver(() => selected?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    if (list.current) resizes.observe(list.current);
    return () => resizes.disconnect();
  }, [current]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const index = tabs.indexOf(current);
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next !== undefined) editors.select(tabs.at(next) ?? current);
    else if (event.key === "Delete" || event.key === "Backspace") editors.close(current);
    else if (event.key === "Enter" || event.key === " ") editors.select(current, { focus: true });
    else return;
    event.preventDefault();
    keyed.current = editors.current !== current;
  }

  const paths = editors.files.map(({ path }) => path);
  return html`<div class="editor-tabs" role="tablist" aria-label="Open files" ref=${list} onKeyDown=${onKeyDown}>
    ${tabs.map((tab) => html`<${TabButton} key=${tab.id} tab=${tab} paths=${paths} panel=${panel} />`)}
  </div>`;
}

/** @param {{tab: Tab, paths: string[], panel: string}} props */
function TabButton({ tab, paths, panel }) {
  const editors = useEditors();
  const selected = tab === editors.current;
  const file = tab instanceof Review ? null : tab;
  const name = tab instanceof Review ? tab.source.title : nameOf(tab.path);
  const where = file && distinguishingDirectory(file.path, paths);
  const remark = [file?.dirty && "unsaved", file?.gone && "deleted"].filter(Boolean).join(", ");
  /** @param {MouseEvent} event */
  function close(event) {
    event.stopPropagation();
    editors.close(tab);
  }
  // A tab may hold no control of its own, so the cross is for the pointer and Delete is for the keyboard.
  return html`<div role="tab" class="editor-tab row ${file?.dirty ? "dirty" : ""} ${file?.gone ? "gone" : ""}"
    id=${selected ? `${panel}-tab` : undefined} aria-selected=${selected} aria-controls=${panel}
    aria-keyshortcuts="Delete" tabindex=${selected ? 0 : -1} title=${file?.path}
    onClick=${() => editors.select(tab, { focus: true })}
    onAuxClick=${(/** @type {MouseEvent} */ event) => event.button === 1 && close(event)}>
    ${!file && html`<${Icon} name="diff" />`}
    <span class="truncate tab-name">${name}</span>
    ${where && html`<span class="truncate hint">${where}</span>`}
    ${remark && html`<span class="visually-hidden">(${remark})</span>`}
    <span class="tab-close" aria-hidden="true" title="Close ${name} (Delete)" onClick=${close}><${Icon} name="close" /></span>
  </div>`;
}

/**
 * The shortest end of a file's directory that no other open file of that name shares; empty if it has no twin.
 * @param {string} path
 * @param {string[]} paths
 */
function distinguishingDirectory(path, paths) {
  const twins = paths.filter((other) => other !== path && nameOf(other) === nameOf(path));
  if (twins.length === 0) return "";
  const parts = path.split("/");
  let from = Math.max(parts.length - 2, 0);
  while (from > 0 && twins.some((twin) => `/${twin}`.endsWith(`/${parts.slice(from).join("/")}`))) from--;
  return parts.slice(from, -1).join("/") || "./";
}
