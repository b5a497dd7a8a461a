import { CommandHint } from "../commands/lazy-views.js";
import { Failure } from "../controls.js";
import { useAction, useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useState } from "../preact.js";
import { AttachMenu } from "./attach-menu.js";
import { useCompletion } from "./completion.js";
import { useMentionCheck } from "./mention-check.js";
import { Pills } from "./pills.js";
import { useRecall } from "./recall.js";
import { useSlash } from "./slash.js";

/** @import { Client } from "../../alcove.js" */
/** @import { BridgeState } from "../../protocol.js" */
/** @import { Children, EventOn } from "../preact.js" */
/** @import { Attacher } from "./attach.js" */
/** @import { Draft, Pill } from "./draft.js" */

/** A message that starts with an image in Markdown is no command. */
const COMMAND_MARK = /^!(?!\[\S)/;

/**
 * The prompt box. During a turn, a message steers it.
 * `onSend` resolves to whether the message reached the conversation; if not, it comes back.
 * @param {object} props
 * @param {Client} props.client
 * @param {Draft} props.draft
 * @param {import("../../protocol.js").Entry[] | null} props.entries
 * @param {Attacher} props.attacher
 * @param {{current: HTMLTextAreaElement | null}} props.input
 * @param {boolean} props.busy
 * @param {(text: string, attachments: string[], onStored: () => void) => Promise<boolean>} props.onSend
 * @param {BridgeState} [props.bridge]
 * @param {(command: string, network: boolean) => Promise<void>} props.onRun
 * @param {(section: string) => void} props.onSettings
 * @param {Children} props.openFile what goes along from the editor
 * @param {Children} props.children controls under the text
 */
export function Composer({
  client,
  draft,
  entries,
  attacher,
  input,
  busy,
  onSend,
  bridge,
  onRun,
  onSettings,
  openFile,
  children,
}) {
  const [held, setHeld] = useState(false);
  const [network, setNetwork] = useState(false);
  const { run, error } = useAction();
  const completion = useCompletion(client, input, (text) => draft.set({ text }));
  const recall = useRecall(draft, entries);
  const focus = () => input.current?.focus();
  const mentions = useMentionCheck(client, draft, focus);
  const slash = useSlash(client, draft, run, onSettings);
  const onSetUp = () => onSettings("commands");
  useObservable(draft);
  useLayoutEffect(focus, []);

  /** Says whether all that was on its way has arrived. If not, the user should see why before anything is sent. */
  async function attachmentsArrive() {
    const refusals = () => draft.pills.filter(({ status }) => status === "refused");
    const seen = refusals();
    setHeld(true);
    await draft.settled();
    setHeld(false);
    return refusals().every((pill) => seen.includes(pill));
  }

  /** Attachments stay for the next message. A command that did not start comes back. */
  async function submitCommand() {
    const { text } = draft;
    const command = text.slice(1).trim();
    if (bridge?.status !== "connected") return onSetUp();
    if (!command) return;
    draft.set({ text: "" });
    setNetwork(false);
    await run(() =>
      onRun(command, network).catch((failure) => {
        draft.takeBack({ text, pills: [] });
        throw failure;
      }),
    );
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    focus();
    completion.close();
    if (COMMAND_MARK.test(draft.text)) return submitCommand();
    if (slash.takeMessage(draft.text)) return;
    const waits = draft.pills.some(({ status }) => status === "arriving");
    if (held || (waits && !(await attachmentsArrive())) || draft.isEmpty) return;
    const message = draft.take();
    let stored = false;
    await run(async () => {
      const attached = message.pills.flatMap(({ sendAs, path }) => sendAs ?? path ?? []);
      const mentioned = await mentions.check(message.text);
      if (!mentioned) return;
      const paths = new Set([...attached, ...mentioned]);
      stored = await onSend(message.text, [...paths], () => draft.forget(message));
    });
    if (!stored) draft.takeBack(message);
  }

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    if (event.isComposing) return;
    if (recall(event) || slash.takeKey(event) || completion.takeKey(event)) event.preventDefault();
    else if (event.key === "Enter" && !event.shiftKey) submit(event);
  }

  /** @param {EventOn<HTMLTextAreaElement>} event */
  function typed(event) {
    draft.set({ text: event.currentTarget.value });
    completion.follow();
  }

  /** @param {ClipboardEvent} event */
  function pasted(event) {
    if (!event.clipboardData || !holdsFiles(event.clipboardData)) return;
    event.preventDefault();
    attacher.addTransfer(event.clipboardData);
  }

  /** @param {Pill} pill */
  function remove(pill) {
    focus();
    run(() => attacher.remove(pill));
  }

  function stop() {
    focus();
    client.cancel();
  }

  const isCommand = COMMAND_MARK.test(draft.text);
  const action = busy ? "Steer the turn" : isCommand ? "Run" : "Send";
  const marks =
    bridge?.status === "connected" ? "@ for files, / for skills, ! for commands" : "@ for files, / for skills";
  return html`<${Failure} error=${error} />${slash.dialog}
  <form class="composer" onSubmit=${submit}>
    ${completion.list}${slash.list}
    ${!isCommand && openFile}
    <${Pills} pills=${draft.pills} onRemove=${remove} />
    <textarea ref=${input} name="prompt" aria-label="Message" ...${completion.attributes} ...${slash.attributes}
      placeholder=${busy ? "Add something, or change course" : `Ask, or describe a change. ${marks}`}
      value=${draft.text} onKeyDown=${pressed} onInput=${typed} onPaste=${pasted} />
    ${isCommand && html`<${CommandHint} bridge=${bridge} network=${network} onNetwork=${setNetwork} onSetUp=${onSetUp} />`}
    ${mentions.warning}
    ${held && html`<p class="hint composer-held" role="status">Sending as soon as the attachments are ready…</p>`}
    <div class="row">
      <${AttachMenu} attacher=${attacher} run=${run} onChosen=${focus} />
      <div class="grow row">${children}</div>
      <span class="hint composer-keys">${busy ? "Esc to stop" : "Shift+Enter for a new line"}</span>
      ${
        busy &&
        html`<button type="button" class="button composer-stop" aria-label="Stop" onClick=${stop}>
          <${Icon} name="stop" /><span>Stop</span>
        </button>`
      }
      <button class="button primary square" aria-label=${action} title="${action} (Enter)" disabled=${draft.isEmpty}>
        <${Icon} name=${held ? "spinner" : "send"} />
      </button>
    </div>
  </form>`;
}

/**
 * Office programs add a picture of the text that was copied, and file managers the names of the files.
 * @param {DataTransfer} clipboard
 */
function holdsFiles(clipboard) {
  const text = clipboard.getData("text/plain");
  return [...clipboard.files].some(({ name }) => !text || text.includes(name));
}
