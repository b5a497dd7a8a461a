// An untrusted page with its controls: run, stop, reload and open large.
import { Dialog, IconButton } from "../controls.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { Sandbox, TERMS } from "./sandbox.js";

/** @import { Page } from "./sandbox.js" */

/**
 * Consent is for one text: when the page's HTML changes, it stops and asks again.
 * @param {{page: Page, start?: boolean}} props
 */
export function Player({ page, start = false }) {
  const [started, setStarted] = useState(start ? page : null);
  const [large, setLarge] = useState(false);
  const running = started?.html === page.html;
  const toggle = useRef(/** @type {HTMLElement | null} */ (null));
  const wasLarge = useRef(false);
  useLayoutEffect(() => {
    if (wasLarge.current && !large) toggle.current?.focus();
    wasLarge.current = large;
  }, [large]);

  const run = () => setStarted({ ...page });
  const controls = html`<button class="button small ${running ? "quiet" : "primary"}" ref=${large ? undefined : toggle}
      onClick=${running ? () => setStarted(null) : run} aria-label="${running ? "Stop" : "Run"} ${page.title}">
      <${Icon} name=${running ? "stop" : "play"} />${running ? "Stop" : "Run"}
    </button>
    ${running && html`<${IconButton} icon="reload" label="Reload" onClick=${run} />`}`;
  const stage = running
    ? html`<${Sandbox} page=${started} />`
    : html`<div class="player-idle hint"><p>This page is not running. ${TERMS}</p></div>`;

  if (large) {
    return html`<div class="player fill"><${Dialog} title=${page.title} className="player-large" onClose=${() => setLarge(false)}>
      <div class="player fill"><div class="figure-bar row">${controls}</div>${stage}</div>
    <//></div>`;
  }
  return html`<div class="player fill">
    <div class="figure-bar row">
      <strong class="truncate grow">${page.title}</strong>
      ${controls}
      ${running && html`<${IconButton} icon="expand" label="Open large" onClick=${() => setLarge(true)} />`}
    </div>
    ${stage}
  </div>`;
}
