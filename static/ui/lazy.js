// Views whose code is fetched when they are first drawn, which keeps a first visit small.
import { Note } from "./controls.js";
import { useRedraw } from "./hooks.js";
import { html, useLayoutEffect } from "./preact.js";

/**
 * A component that draws nothing until its view has arrived. `preload` fetches the view ahead of need.
 * @param {() => Promise<(props: any) => unknown>} load
 */
export function lazy(load) {
  /** @type {((props: any) => unknown) | undefined} */
  let View;
  /** @type {Promise<void> | undefined} */
  let loading;
  let failures = 0;

  function preload() {
    loading ??= load().then(
      (view) => {
        View = view;
      },
      () => {
        failures++;
        loading = undefined;
      },
    );
    return loading;
  }

  /** @param {object} props */
  function Lazy(props) {
    const redraw = useRedraw();
    const attempt = () => preload().then(redraw);
    useLayoutEffect(() => void (View || attempt()), []);
    if (View) return html`<${View} ...${props} />`;
    return failures > 0 && html`<${Missing} again=${failures > 1} onRetry=${attempt} />`;
  }
  return Object.assign(Lazy, { preload });
}

/**
 * Fetches the style sheet of a lazy view, which awaits it at the top of its module.
 * @param {string} name in css/
 */
export function loadStyles(name) {
  const href = new URL(`../css/${name}`, import.meta.url).href;
  return new Promise((settled) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: settled, onerror: settled }),
    );
  });
}

/**
 * Some browsers remember a failed import until the page is reloaded, so a second failure offers that.
 * @param {{again: boolean, onRetry: () => void}} props
 */
function Missing({ again, onRetry }) {
  return html`<${Note} tone="error" role="alert">
    <p>This part of Alcove could not be loaded. Check the connection. If Alcove has been updated, reload the page.</p>
    <div class="row">
      <button type="button" class="button small" onClick=${onRetry}>Try again</button>
      ${again && html`<button type="button" class="button small" onClick=${() => location.reload()}>Reload</button>`}
    </div>
  <//>`;
}
