// Going back to a message: to edit it, to have it answered again, or to rewind. Each makes a new version of the conversation.
import { Failure } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { lazy } from "../lazy.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { partingsOf } from "../versions.js";
import { mentionedPaths } from "./mentions.js";
import { beginsTurn, RewindContext } from "./rewind-context.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry, RewindPreview, State } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */
/** @import { Draft, Message } from "./draft.js" */
/** @import { Rewind, Rewinder } from "./rewind-context.js" */

const RewindQuestion = lazy(() => import("./rewind-question.js").then((m) => m.RewindQuestion));
const RewoundHere = lazy(() => import("./message-controls.js").then((m) => m.RewoundHere));

/**
 * Stands around the entries.
 * @param {object} props
 * @param {Client} props.client
 * @param {State} props.state
 * @param {Entry[] | null} props.entries
 * @param {Draft} props.draft
 * @param {{current: HTMLTextAreaElement | null}} props.input
 * @param {(text: string, attachments: string[], onStored: () => void) => Promise<boolean>} props.onSend
 * @param {Children} props.children
 */
export function Rewinding({ client, state, entries, draft, input, onSend, children }) {
  const { run, error, dismiss } = useAction();
  const { conversation, busy, blank } = state;
  const [question, setQuestion] = useState(
    /** @type {{preview: RewindPreview, sends: boolean, onAnswer: (undo: string[] | null) => void} | null} */ (null),
  );
  const { value: all } = useLoaded(async () => (blank ? [] : client.call("conversation.list")), [conversation]);
  const latest = useRef({ onSend, underWay: false });
  latest.current.onSend = onSend;
  useLayoutEffect(() => {
    dismiss();
    question?.onAnswer(null);
  }, [conversation]);

  /**
   * Resolves to the turns to undo, or to null if the user thinks better of it.
   * @type {(preview: RewindPreview, sends: boolean) => Promise<string[] | null>}
   */
  async function ask(preview, sends) {
    if (!preview.turns?.length) return [];
    return new Promise((onAnswer) => setQuestion({ preview, sends, onAnswer })).finally(() => setQuestion(null));
  }

  /** @param {Rewind} rewind */
  async function goBack({ to, message: compose, sends, onTaken }) {
    const point = { conversation: to.conversation, seq: to.seq };
    const undo = await ask(await client.call("rewind.preview", point), sends);
    if (!undo) return;
    const message = await compose();
    const { left } = await client.call("rewind", { ...point, undo });
    draft.hold(message);
    onTaken?.();
    input.current?.focus();
    // A file that could not be undone is worth a look before the model works on it.
    if (sends && !left?.length) run(() => send(message));
    else draft.takeBack(message);
  }

  /** @param {Message} message */
  async function send(message) {
    let stored = false;
    try {
      const attached = message.pills.flatMap(({ path }) => path ?? []);
      const paths = new Set([...attached, ...(await mentionedPaths(client, message.text))]);
      stored = await latest.current.onSend(message.text, [...paths], () => draft.forget(message));
    } finally {
      if (!stored) draft.takeBack(message);
    }
  }

  const rewinder = useMemo(() => {
    const messages = entries?.filter(beginsTurn) ?? [];
    const partings = Map.groupBy(
      partingsOf(all ?? [], conversation),
      (at) => messages.find(({ seq }) => seq >= at.seq)?.seq,
    );
    /** @param {Rewind} wanted */
    async function rewind(wanted) {
      if (latest.current.underWay) return;
      latest.current.underWay = true;
      await run(() => goBack(wanted));
      latest.current.underWay = false;
    }
    /** @type {Rewinder["partingsAt"]} */
    const partingsAt = (message) => partings.get(message?.seq) ?? [];
    return { client, busy, entries: entries ?? [], partingsAt, rewind, run };
  }, [entries, all, busy, conversation]);

  return html`<${RewindContext.Provider} value=${rewinder}>
    ${children}
    ${entries && !busy && rewinder.partingsAt().length > 0 && html`<${RewoundHere} />`}
    ${error && html`<div ref=${intoView}><${Failure} error=${error} /></div>`}
    ${question && html`<${RewindQuestion} ...${question} />`}
  <//>`;
}

/** @param {HTMLElement | null} element The control that failed may be far above it. */
const intoView = (element) => element?.scrollIntoView({ block: "nearest" });
