// The side pane: one of several views.
import { FilesPane } from "../files/pane.js";
import { SearchView } from "../finder/search.js";
import { Icon } from "../icons.js";
import { lazy } from "../lazy.js";
import { html, useRef } from "../preact.js";
import { shortcutName } from "./shortcuts.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { IconName } from "../icons.js" */

// Search is not lazy: what is typed straight after its shortcut must reach it.
const Conversations = lazy(() => import("../conversations.js").then((m) => m.Conversations));
const AutomationsView = lazy(() => import("../automations/panel.js").then((m) => m.AutomationsView));

/**
 * What every view is given.
 * @typedef {object} ViewProps
 * @property {Client} client
 * @property {State} state
 * @property {boolean} shown
 * @property {number} calls rises each time the user asks for a view, for one that then takes the focus
 * @property {() => void} onChat brings the chat forward
 * @property {() => void} onHistory shows the history of changes
 */

/** @type {Record<string, {name: string, icon: IconName, keys?: string, View: (props: ViewProps) => unknown}>} */
export const views = {
  files: { name: "Files", icon: "file", View: FilesPane },
  search: { name: "Search", icon: "search", keys: "Shift+F", View: SearchView },
  conversations: { name: "Conversations", icon: "chat", View: Conversations },
  automations: { name: "Automations", icon: "bolt", View: AutomationsView },
};

/**
 * A view is mounted when it is first chosen, and then stays, with its text and its scroll position.
 * @param {ViewProps & {view: string, onView: (view: string) => void}} props
 */
export function Side({ view, onView, shown, ...props }) {
  const visited = useRef(new Set()).current.add(view);
  const buttons = Object.entries(views).map(
    ([id, { name, icon, keys }]) => html`<button class="button quiet" aria-label=${name} aria-pressed=${id === view}
      title=${keys ? `${name} (${shortcutName(keys)})` : name} onClick=${() => onView(id)}>
      <${Icon} name=${icon} /><span class="truncate">${name}</span>
    </button>`,
  );
  const mounted = Object.entries(views)
    .filter(([id]) => visited.has(id))
    .map(
      ([id, { View }]) => html`<div key=${id} class="side-view" inert=${id !== view}>
        <${View} ...${props} shown=${shown && id === view} />
      </div>`,
    );
  return html`<nav class="side-switch row" aria-label="Sidebar views">${buttons}</nav>
    <div class="side-views">${mounted}</div>`;
}
