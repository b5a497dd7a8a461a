// The screen for an open project: a top bar over the side pane, the editor and the chat.
import { AutomationStatus } from "./automations/status.js";
import { Chat } from "./chat/chat.js";
import { ExtensionOffer } from "./commands/offer.js";
import { Editors, EditorsContext, useEditors } from "./editor/editors.js";
import { EditorPane } from "./editor/pane.js";
import { QuickOpen } from "./finder/quick-open.js";
import { fit, NARROW, useLayout, useWindowWidth } from "./frame/layout.js";
import { scopedTo } from "./frame/scope.js";
import { Separator } from "./frame/separator.js";
import { useShortcuts } from "./frame/shortcuts.js";
import { Side, views } from "./frame/side.js";
import { Switcher } from "./frame/switcher.js";
import { TopBar } from "./frame/top-bar.js";
import { Repository, RepositoryContext } from "./git/repository.js";
import { StatusLine } from "./git/status-line.js";
import { lazy } from "./lazy.js";
import { html, useLayoutEffect, useMemo, useState } from "./preact.js";
import { useSettingsDialog } from "./privacy/dialog.js";

/** @import { Client } from "../alcove.js" */
/** @import { ProjectName, State } from "../protocol.js" */
/** @import { Pane } from "./frame/switcher.js" */
/** @typedef {{client: Client, state: State, project: ProjectName}} Props */

const BridgeStatus = lazy(() => import("./commands/status.js").then((module) => module.BridgeStatus));
const ChangeHistory = lazy(() => import("./history.js").then((module) => module.ChangeHistory));

/** @param {Props} props */
export function Workbench(props) {
  const client = useMemo(() => scopedTo(props.client, props.project.id), []);
  const editors = useMemo(() => new Editors(client, props.project.id), []);
  useLayoutEffect(() => () => editors.dispose(), []);
  const repository = useMemo(() => new Repository(client, editors), []);
  useLayoutEffect(() => () => repository.dispose(), []);
  return html`<${EditorsContext.Provider} value=${editors}>
    <${RepositoryContext.Provider} value=${repository}><${Frame} ...${props} client=${client} /><//>
  <//>`;
}

/** @param {Props} props */
function Frame({ client, state, project }) {
  const settings = useSettingsDialog(client, state);
  const [finding, setFinding] = useState(false);
  const [inHistory, setInHistory] = useState(false);
  const [{ view, calls }, setView] = useState({ view: "files", calls: 0 });
  const { layout, arrange, resize, narrow, editing, widths, pane, setPane, shown } = usePanes();

  /** @param {string} view */
  function showView(view) {
    setView({ view, calls: calls + 1 });
    setPane("side");
    if (!narrow) arrange({ sideOpen: true });
  }
  const showChat = () => setPane("chat");
  const showHistory = () => setInHistory(true);
  const viewKeys = Object.entries(views).flatMap(([id, { keys }]) => (keys ? [[keys, () => showView(id)]] : []));
  useShortcuts({ P: () => setFinding(true), ...Object.fromEntries(viewKeys) });

  /**
   * A window that becomes narrow goes on showing the pane that had the focus.
   * @param {Pane} name
   */
  const paneProps = (name) => ({
    id: `${name}-pane`,
    class: "pane",
    inert: !shown[name],
    onfocusin: () => setPane(name),
  });
  /** @type {(name: "side" | "chat", label: string, grows: number) => unknown} */
  const edge = (name, label, grows) => html`<${Separator} label=${label} pane="${name}-pane" grows=${grows}
    width=${widths[name]} onResize=${(/** @type {number | undefined} */ width) => resize(name, width)} />`;

  return html`<div class="workbench ${narrow ? "narrow" : ""} ${editing ? "editing" : ""}">
    <${TopBar} client=${client} state=${state} project=${project} sideOpen=${layout.sideOpen}
      onSide=${() => arrange({ sideOpen: !layout.sideOpen })} onFind=${() => setFinding(true)}
      onChat=${showChat} onHistory=${showHistory} onSettings=${settings.open} />
    <main class="panes" style=${{ "--side": `${widths.side.now}px`, "--chat": `${widths.chat.now}px` }}>
      <section aria-label="Side pane" ...${paneProps("side")}>
        <${Side} client=${client} state=${state} shown=${shown.side} view=${view} calls=${calls}
          onView=${showView} onChat=${showChat} onHistory=${showHistory} />
      </section>
      ${!narrow && shown.side && edge("side", "Width of the side pane", 1)}
      <div ...${paneProps("editor")}><${EditorPane} client=${client} state=${state} /></div>
      ${!narrow && editing && edge("chat", "Width of the chat", -1)}
      <div ...${paneProps("chat")}><${Chat} client=${client} state=${state} onSettings=${settings.open} /></div>
    </main>
    <${StatusLine} state=${state}>
      <${AutomationStatus} client=${client} onOpen=${() => showView("automations")} />
      <${ExtensionOffer} client=${client} inSettings=${Boolean(settings.dialog)} onOpen=${() => settings.open("extensions")} />
      ${state.bridge && html`<${BridgeStatus} bridge=${state.bridge} onOpen=${() => settings.open("commands")} />`}
    <//>
    ${narrow && html`<${Switcher} pane=${pane} editing=${editing} state=${state} onPane=${setPane} />`}
    ${finding && html`<${QuickOpen} client=${client} onClose=${() => setFinding(false)} />`}
    ${inHistory && html`<${ChangeHistory} client=${client} onChat=${showChat} onClose=${() => setInHistory(false)} />`}
    ${settings.dialog}
  </div>`;
}

/** Which panes show, and how wide. `pane` is the one in front, and the only one in a narrow window. */
function usePanes() {
  const editors = useEditors();
  const [layout, arrange] = useLayout();
  const total = useWindowWidth();
  const [wanted, setPane] = useState(/** @type {Pane} */ ("chat"));
  useLayoutEffect(() => editors.reveals.subscribe(() => setPane("editor")), [editors]);
  useLayoutEffect(() => editors.runs.subscribe(() => setPane("chat")), [editors]);

  const narrow = total < NARROW;
  const editing = !editors.isEmpty;
  const pane = wanted === "editor" && !editing ? "chat" : wanted;
  const shown = narrow
    ? { side: pane === "side", editor: pane === "editor", chat: pane === "chat" }
    : { side: layout.sideOpen, editor: editing, chat: true };
  /** @type {(name: "side" | "chat", pixels?: number) => void} */
  const resize = (name, pixels) => arrange({ [name]: pixels && pixels / total });
  return { layout, arrange, resize, narrow, editing, widths: fit(layout, total, editing), pane, setPane, shown };
}
