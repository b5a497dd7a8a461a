// The card that ends a turn: the files that the journal shows as changed, and the way back.
import { Failure } from "../controls.js";
import { DiffStat, DiffView } from "../diff.js";
import { EditorsContext } from "../editor/editors.js";
import { useLatest } from "../files/follow.js";
import { isWithin } from "../files/paths.js";
import { formatCount } from "../format.js";
import { useAction, useCoreState, useCounter } from "../hooks.js";
import { html, useContext, useLayoutEffect, useState } from "../preact.js";
import { FileGroups } from "./file-groups.js";
import { Fold } from "./fold.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ChangedFile, Entry } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */
/** @import { Item } from "./file-groups.js" */
/** @typedef {Pick<Entry, "turn" | "changes" | "changedFiles">} Ending */
/** @typedef {(report: string) => void} OnReplayed */

/** So few that Undo, above them, stays in sight after a mail merge. */
const ROWS_AT_ONCE = 12;
/** A turn of more files is listed in groups, and reads a file only when its line is opened. */
const MOST_READ = 60;

/** @type {Record<string, string>} */
const standings = { applied: "", undone: "Undone", diverged: "Changed since" };

/**
 * Leaves out the old path of each moved file.
 * @template {{path: string, status: string, from?: string}} T
 * @param {T[]} changes
 */
function byFile(changes) {
  const left = new Set(changes.map(({ from }) => from));
  return changes.filter(({ path, status }) => status !== "deleted" || !left.has(path));
}

/**
 * Only the newest card starts open, since an open one reads its files.
 * @param {{client: Client, end: Ending, newest: boolean, onReplayed?: OnReplayed}} props
 */
export function ChangesCard({ client, end, newest, onReplayed }) {
  const [opened, setOpened] = useState(newest);
  const named = byFile(end.changes ?? []);
  const count = end.changedFiles ?? named.length;
  const title = `${formatCount(count, "file")} changed`;
  const names = named.slice(0, ROWS_AT_ONCE).map(({ path }) => path);
  return html`<section class="changes" aria-label=${title}>
    ${
      opened
        ? html`<${count > MOST_READ ? LargeReview : Review} client=${client} end=${end} title=${title} onReplayed=${onReplayed} />`
        : html`<header class="row">
            <strong>${title}</strong>
            <code class="grow truncate hint">${names.join(", ")}</code>
            <button class="button small" onClick=${() => setOpened(true)}>Review</button>
          </header>`
    }
  </section>`;
}

/**
 * The buttons of a card. `inputs` change whenever an undo or a redo may have changed what it shows.
 * @param {Client} client
 * @param {string} turn
 * @param {OnReplayed} [onReplayed]
 */
function useReplay(client, turn, onReplayed) {
  const busy = useCoreState(client)?.busy;
  const { run, pending, error } = useAction();
  const [touched, touch] = useCounter();
  // A guided model's undo is the result of a tool.
  useLayoutEffect(
    () => client.on("entry", ({ kind, name }) => (kind === "undo" || name === "undo") && touch()),
    [client],
  );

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
   * @type {(among: {standing: string}[], path?: string) => unknown}
   */
  function buttons(among, path) {
    const [applied, undone] = ["applied", "undone"].map((wanted) => among.some(({ standing }) => standing === wanted));
    return [undone && button("Redo", true, path), (applied || undone) && button("Undo", applied, path)];
  }

  return { buttons, touch, error, inputs: [turn, touched, busy] };
}

/** @param {{status: string, from?: string}} file */
const iconOf = ({ status, from }) => (from ? "folder" : { added: "plus", changed: "pencil", deleted: "trash" }[status]);

/** @param {{file: ChangedFile}} props */
const FileDiff = ({ file }) =>
  html`<${DiffView} diff=${file} side=${file.standing === "undone" ? "before" : "after"} />`;

/** @param {{client: Client, end: Ending, title: string, onReplayed?: OnReplayed}} props */
function Review({ client, end: { turn, changes = [] }, title, onReplayed }) {
  const editors = useContext(EditorsContext);
  const { buttons, touch, error, inputs } = useReplay(client, turn, onReplayed);
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  /** @param {string} place */
  const concerns = (place) => place === "." || changes.some(({ path }) => isWithin(path, place));
  useLayoutEffect(() => client.on("files", ({ paths }) => (paths?.some(concerns) ?? true) && touch()), [client]);
  const load = async () => byFile((await client.call("changes", { turn })) ?? []);
  const { value: files = [], error: loadError } = useLatest(load, inputs);

  const rows = files.slice(0, limit).map((file) => {
    const name = file.from ? `${file.from} → ${file.path}` : file.path;
    const summary = html`<code class="truncate keep-end ${file.status}" title=${name}><bdi dir="ltr">${name}</bdi></code>
      <${DiffStat} diffs=${[file]} /><span class="standing">${standings[file.standing]}</span>`;
    const compare = html`<button class="file-link" aria-label="Compare ${file.path} side by side"
      onClick=${() => editors?.showChanges(file.path)}>Compare</button>`;
    return html`<li key=${file.path}>
      <${Fold} icon=${iconOf(file)} summary=${summary} link=${editors && file.standing !== "undone" && compare}>
        <${FileDiff} file=${file} />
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

/** @param {{client: Client, end: Ending, title: string, onReplayed?: OnReplayed}} props */
function LargeReview({ client, end: { turn }, title, onReplayed }) {
  const replay = useReplay(client, turn, onReplayed);
  const { value, error } = useLatest(() => client.call("changes.list", { turn }), replay.inputs);
  const parts = value?.standings ?? [];
  /** @type {(item: Item, name: Children) => Children} */
  const row = (item, name) => html`<li key=${item.path}>
    <${Fold} icon=${iconOf(item)} summary=${html`<span class="name">${name}</span>`}>
      <${OneFile} client=${client} turn=${turn} path=${item.path} replay=${replay} />
    <//>
  </li>`;
  return html`<header class="row">
      <strong>${title}</strong>
      <span class="hint grow">${parts.includes("undone") && (parts.length > 1 ? "Partly undone" : "Undone")}</span>
      ${replay.buttons(parts.map((standing) => ({ standing })))}
    </header>
    ${value?.files && html`<${FileGroups} items=${value.files} row=${row} />`}
    <${Failure} error=${replay.error ?? error} />`;
}

/** @param {{client: Client, turn: string, path: string, replay: ReturnType<typeof useReplay>}} props */
function OneFile({ client, turn, path, replay }) {
  const { value, error } = useLatest(() => client.call("changes", { turn, path }), replay.inputs);
  const file = value?.[0];
  if (!file) return html`<${Failure} error=${error} />`;
  return html`<${FileDiff} file=${file} />
    <div class="row"><span class="hint grow">${standings[file.standing]}</span>${replay.buttons([file], path)}</div>`;
}
