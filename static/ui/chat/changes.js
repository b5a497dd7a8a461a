// The card that ends a turn: the files that the journal shows as changed, and the way back.
import { Failure } from "../controls.js";
import { DiffStat, DiffView } from "../diff.js";
import { EditorsContext } from "../editor/editors.js";
import { useLatest } from "../files/follow.js";
import { isWithin } from "../files/paths.js";
import { formatCount } from "../format.js";
import { useAction, useCoreState, useCounter } from "../hooks.js";
import { html, useContext, useLayoutEffect, useState } from "../preact.js";
import { Fold } from "./fold.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ChangedFile, Entry } from "../../protocol.js" */
/** @typedef {Pick<Entry, "turn" | "changes">} Ending */
/** @typedef {(report: string) => void} OnReplayed */

/** So few that Undo, above them, stays in sight after a mail merge. */
const ROWS_AT_ONCE = 12;

/** @type {Record<string, string>} */
const standings = { applied: "", undone: "Undone", diverged: "Changed since" };

/**
 * Only the newest card starts open, since an open one reads its files.
 * @param {{client: Client, end: Ending, newest: boolean, onReplayed?: OnReplayed}} props
 */
export function ChangesCard({ client, end, newest, onReplayed }) {
  const [opened, setOpened] = useState(newest);
  const title = `${formatCount(end.changes?.length ?? 0, "file")} changed`;
  return html`<section class="changes" aria-label=${title}>
    ${
      opened
        ? html`<${Review} client=${client} end=${end} title=${title} onReplayed=${onReplayed} />`
        : html`<header class="row">
            <strong>${title}</strong>
            <code class="grow truncate hint">${end.changes?.map(({ path }) => path).join(", ")}</code>
            <button class="button small" onClick=${() => setOpened(true)}>Review</button>
          </header>`
    }
  </section>`;
}

/** @param {{client: Client, end: Ending, title: string, onReplayed?: OnReplayed}} props */
function Review({ client, end: { turn, changes = [] }, title, onReplayed }) {
  const busy = useCoreState(client)?.busy;
  const editors = useContext(EditorsContext);
  const { run, pending, error } = useAction();
  const [replayed, setReplayed] = useState(0);
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  useLayoutEffect(() => client.on("entry", ({ kind, seq }) => kind === "undo" && setReplayed(seq)), [client]);
  const [touched, touch] = useCounter();
  /** @param {string} place */
  const concerns = (place) => place === "." || changes.some(({ path }) => isWithin(path, place));
  useLayoutEffect(() => client.on("files", ({ paths }) => (paths?.some(concerns) ?? true) && touch()), [client]);
  const load = async () => (await client.call("changes", { turn })) ?? [];
  const { value: files = [], error: loadError } = useLatest(load, [turn, replayed, touched, busy]);

  /** @type {(verb: "Undo" | "Redo", path?: string) => Promise<void>} */
  async function replay(verb, path) {
    const { text } = await (verb === "Undo" ? client.undo({ turn, path }) : client.redo({ turn, path }));
    touch();
    onReplayed?.(text);
  }
  /** @type {(verb: "Undo" | "Redo", possible: boolean, path?: string) => unknown} */
  const button = (verb, possible, path) => html`<button key=${verb} class="button small ${path ? "quiet" : ""}"
    disabled=${busy || pending || !possible} aria-label="${verb} ${path ?? "this turn"}"
    onClick=${(/** @type {MouseEvent} */ { detail }) => detail < 2 && run(() => replay(verb, path))}>${verb}</button>`;
  /**
   * Undo keeps its place once it is used, so that a second click, however late, cannot land on Redo.
   * @type {(among: ChangedFile[], path?: string) => unknown}
   */
  function buttons(among, path) {
    const [applied, undone] = ["applied", "undone"].map((wanted) => among.some(({ standing }) => standing === wanted));
    return [undone && button("Redo", true, path), (applied || undone) && button("Undo", applied, path)];
  }

  const rows = files.slice(0, limit).map((file) => {
    const summary = html`<code class="truncate keep-end ${file.status}" title=${file.path}><bdi dir="ltr">${file.path}</bdi></code>
      <${DiffStat} diffs=${[file]} /><span class="standing">${standings[file.standing]}</span>`;
    const compare = html`<button class="file-link" aria-label="Compare ${file.path} side by side"
      onClick=${() => editors?.showChanges(file.path)}>Compare</button>`;
    return html`<li key=${file.path}>
      <${Fold} icon=${{ added: "plus", changed: "pencil", deleted: "trash" }[file.status]} summary=${summary}
        link=${file.standing !== "undone" && compare}>
        <${DiffView} diff=${file} side=${file.standing === "undone" ? "before" : "after"} />
      <//>
      ${files.length > 1 && buttons([file], file.path)}
    </li>`;
  });
  return html`<header class="row">
      <strong class="grow">${title}</strong>${buttons(files)}
    </header>
    <ul class="list">${rows}</ul>
    ${
      files.length > limit && html`<button class="button small" onClick=${() => setLimit(limit * 4)}>Show more</button>`
    }
    <${Failure} error=${error ?? loadError} />`;
}
