// The chat pane. It fills whatever box it is given, from 340 px wide up.

import { LiveRun } from "../commands/lazy-views.js";
import { Failure, Note } from "../controls.js";
import { DamagedRecords } from "../damage.js";
import { LapsedFolder } from "../folder/lapsed.js";
import { useAction, useListener } from "../hooks.js";
import { Icon } from "../icons.js";
import { LinksContext, useLinks } from "../links.js";
import { ModelProgress } from "../model/progress.js";
import { useModelSummary } from "../model/summary.js";
import { permissionModes } from "../permissions.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { Attacher, earlyDrops } from "./attach.js";
import { Composer } from "./composer.js";
import { deliver, deliverCommand } from "./deliver.js";
import { draftOf } from "./draft.js";
import { DropOverlay } from "./drop.js";
import { useFollow } from "./follow.js";
import { ApprovalCard, Entries, prepareForTurn } from "./lazy-views.js";
import { ContextMeter } from "./meter.js";
import { useOpenFile } from "./open-file.js";
import { OutgoingMessages, useOutgoing } from "./outbox.js";
import { LivePlan } from "./plan.js";
import { Rewinding } from "./rewind.js";
import { Suggestions } from "./suggestions.js";
import { useEntries } from "./transcript.js";
import { LiveTurn, NextSteps, Waiting } from "./turn.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ProjectName, State } from "../../protocol.js" */

/** @param {{client: Client, state: State, onSettings: (section: string) => void}} props */
export function Chat({ client, state, onSettings }) {
  const { entries, error: loadError } = useEntries(client, state.conversation);
  const { chosen } = useModelSummary(client, state);
  const { run, error } = useAction();
  const follow = useFollow();
  const openFile = useOpenFile();
  const input = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [typed, setTyped] = useState("");
  const { approval, busy, bridge } = state;
  const outgoing = useOutgoing(state);
  const idle = !busy && outgoing.length === 0;
  const links = useLinks(client, state);
  const draft = draftOf(state.project?.id ?? "");
  const attacher = useMemo(() => new Attacher(client, draft), [client, draft]);
  useLayoutEffect(() => {
    for (const arrivals of earlyDrops.splice(0)) attacher.addArrivals(arrivals);
  }, []);
  useLayoutEffect(follow.toEnd, [state.conversation]);
  useStopOnEscape(client, busy);

  /** @param {DataTransfer} transfer */
  function dropped(transfer) {
    attacher.addTransfer(transfer);
    input.current?.focus();
  }

  /**
   * @param {string} text
   * @param {string[]} [attachments]
   * @param {() => void} [onStored]
   */
  async function send(text, attachments, onStored) {
    if (!chosen) {
      onSettings("model");
      return false;
    }
    let stored = false;
    follow.toEnd();
    await run(async () => {
      stored = await deliver(client, text, attachments, onStored, openFile.describe(attachments));
    });
    return stored;
  }

  function retry() {
    follow.toEnd();
    run(() => client.call("retry"));
  }

  /** @type {(command: string, network: boolean) => Promise<void>} */
  async function runByHand(command, network) {
    if (busy) throw new Error("A command cannot start while Alcove is working. Wait, or press Stop.");
    follow.toEnd();
    setTyped(command);
    await deliverCommand(client, command, network, () => setTyped("")).finally(() => setTyped(""));
  }

  const suggestions = html`<${Suggestions} client=${client} draft=${draft}
    readOnly=${state.settings.permissionMode === "read-only"} onChosen=${() => input.current?.focus()} />`;
  return html`<${LinksContext.Provider} value=${links}><section class="chat fill" aria-label="Chat" onInput=${prepareForTurn}>
    <div class="chat-scroll" ref=${follow.ref} tabindex="0">
      <div class="chat-log stack tight" role="log" aria-label="Conversation">
        ${entries?.length === 0 && idle && html`<${Welcome} project=${state.project}>${suggestions}<//>`}
        <${Rewinding} client=${client} state=${state} entries=${entries} draft=${draft} input=${input} onSend=${send}>
          ${!!entries?.length && html`<${Entries} client=${client} entries=${entries} />`}
        <//>
        ${(bridge || busy) && html`<${LiveRun} client=${client} busy=${busy} typed=${typed} />`}
        <${OutgoingMessages} messages=${outgoing.filter(({ steers }) => !steers)} />
        <${LiveTurn} client=${client} state=${state} />
        <${OutgoingMessages} messages=${outgoing.filter(({ steers }) => steers)} />
        ${state.queued?.map((text) => html`<${Waiting} text=${text} />`)}
        ${entries && idle && html`<${NextSteps} entries=${entries} input=${input} onSend=${send} onRetry=${retry} onSettings=${onSettings} />`}
      </div>
    </div>
    <div class="chat-dock stack tight">
      ${follow.away && html`<button class="button small chat-latest" onClick=${follow.toEnd}><${Icon} name="down" />Latest</button>`}
      <${Failure} error=${error ?? loadError} />
      <${DamagedRecords} state=${state} />
      <${LapsedFolder} client=${client} state=${state} />
      ${state.settings.provider === "tab" && html`<${ModelProgress} models=${client.models} />`}
      ${!chosen && html`<${NoModel} onChoose=${() => onSettings("model")} />`}
      ${busy && html`<${LivePlan} entries=${entries} asking=${!!approval} />`}
      ${
        approval &&
        html`<${ApprovalCard} key=${approval.id} client=${client} approval=${approval} caller=${state.caller}
          onAnswered=${() => input.current?.focus()} />`
      }
      <${Composer} client=${client} draft=${draft} entries=${entries} attacher=${attacher} input=${input} busy=${busy} bridge=${bridge}
        openFile=${openFile.chip} onSend=${send} onRun=${runByHand} onSettings=${onSettings}>
        <button type="button" class="button quiet small composer-mode" title="Change what Alcove may do" onClick=${() => onSettings("permissions")}>
          <${Icon} name="shield" /><span class="truncate">${permissionModes[state.settings.permissionMode].name}</span>
        </button>
        <${ContextMeter} context=${state.context} onClick=${() => onSettings("context")} />
      <//>
    </div>
    <${DropOverlay} onDrop=${dropped} />
  </section><//>`;
}

/**
 * Escape in a dialog, a menu or another pane is theirs.
 * @param {Client} client
 * @param {boolean} busy
 */
function useStopOnEscape(client, busy) {
  useListener(document, "keydown", ({ key, isComposing, defaultPrevented, target }) => {
    if (!busy || key !== "Escape" || isComposing || defaultPrevented || document.querySelector("dialog[open]")) return;
    if (target.matches("body, .top-bar *, .chat *")) client.cancel();
  });
}

/** @param {{project: ProjectName, children: import("../preact.js").Children}} props */
function Welcome({ project: { name, virtual }, children }) {
  const scope = virtual
    ? "Drop files here, or ask for new ones. They are kept in this browser."
    : "Alcove can find, read and change the files here.";
  return html`<div class="welcome stack tight">
    <h2>What shall we do in ${virtual ? "your workspace" : name}?</h2>
    <p>${scope} Small models do best with one task at a time, and a file’s name.</p>
    ${children}
  </div>`;
}

/** @param {{onChoose: () => void}} props */
function NoModel({ onChoose }) {
  return html`<${Note} tone="info">
    <div class="row wrap">
      <p class="grow">Alcove needs a model before it can answer.</p>
      <button class="button primary small" onClick=${onChoose}>Choose a model</button>
    </div>
  <//>`;
}
