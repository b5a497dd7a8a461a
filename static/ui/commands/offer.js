// The project's extensions, and the status line's offer to review those that are not trusted.
import { useLatest } from "../files/follow.js";
import { formatCount } from "../format.js";
import { useCounter } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { File as Extension } from "../../protocol.js" */

const HOLDS_EXTENSIONS = /^(\.|\.mcp\.json|\.alcove(\/.*)?)$/i;

/**
 * @param {Client} client
 * @param {unknown} trigger lists them again when it changes
 * @returns {{value?: Extension[] | null, error?: Error}}
 */
export function useExtensions(client, trigger) {
  const [changes, reload] = useCounter();
  const matter = (/** @type {string[]} */ paths) => !paths.length || paths.some((path) => HOLDS_EXTENSIONS.test(path));
  useLayoutEffect(() => client.on("files", ({ paths }) => matter(paths ?? []) && reload()), [client]);
  return useLatest(() => client.call("extensions.list"), [changes, trigger]);
}

/** @param {{client: Client, inSettings: boolean, onOpen: () => void}} props */
export function ExtensionOffer({ client, inSettings, onOpen }) {
  const count = useExtensions(client, inSettings).value?.filter(({ trusted }) => !trusted).length;
  if (!count) return null;
  const label = `Review ${formatCount(count, "extension")}`;
  return html`<button class="status-item" aria-label=${label} aria-haspopup="dialog" onClick=${onOpen}
    title="They do nothing until you trust them">
    <${Icon} name="plug" /><span class="when-wide">${label}</span><span class="when-narrow">${count}</span>
  </button>`;
}
