// The files of a question, of which the user can leave some out.
import { Failure } from "../controls.js";
import { DiffStat, DiffView, ownNote, reveal } from "../diff.js";
import { useLatest } from "../files/follow.js";
import { useLoaded } from "../hooks.js";
import { html, useMemo, useState } from "../preact.js";
import { FileGroups, FromTo, verbOf } from "./file-groups.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Diff, Question } from "../../protocol.js" */
/** @import { Children } from "../preact.js" */
/** @import { Item } from "./file-groups.js" */
/** @typedef {ReturnType<typeof useChoice>} Choice */

const MOST_UNGROUPED = 12;

/**
 * `out` has the paths that the user has unticked, and `tied` those that the core says must stay out with them.
 * @param {Client} client
 * @param {Question} question
 */
export function useChoice(client, { id, diffs = [], moreDiffs = 0 }) {
  const [out, setOut] = useState(() => /** @type {Set<string>} */ (new Set()));
  const whole = useLoaded(async () => (moreDiffs ? client.call("approval.files", { id }) : null), [id]);
  // The question's own diffs have their lines. Each status event brings the same ones anew.
  const files = useMemo(() => {
    const carried = new Map(diffs.map((diff) => [diff.status + diff.path, diff]));
    return whole.value?.map((diff) => carried.get(diff.status + diff.path) ?? diff) ?? diffs;
  }, [id, whole.value]);
  const ties = useLatest(
    async () => new Set(out.size ? await client.call("approval.without", { id, leaveOut: [...out] }) : []),
    [out],
  );
  const tied = ties.value ?? new Set();
  /** @param {Item} item */
  const included = ({ path }) => !out.has(path) && !tied.has(path);
  /** @type {(items: Item[], include: boolean) => void} */
  function set(items, include) {
    const next = new Set(out);
    for (const { path } of items) include ? next.delete(path) : next.add(path);
    setOut(next);
  }
  const loading = moreDiffs > 0 && !whole.value;
  return { files, out, tied, included, set, loading, error: whole.error };
}

/** @param {{client: Client, id: string, choice: Choice}} props */
export function ProposedFiles({ client, id, choice }) {
  const { files, loading, error } = choice;
  if (loading) return error ? html`<${Failure} error=${error} />` : html`<p class="hint">Listing the files…</p>`;
  const few = files.length <= MOST_UNGROUPED;
  /** @param {Item} item */
  const mustShow = ({ unified, status }) => !!unified && (few || status !== "deleted");
  /** @type {(items: Item[], label: string) => Children} */
  const control = (items, label) => html`<${Tick} items=${items} label=${label} choice=${choice} />`;
  /** @type {(item: Item, name: Children) => Children} */
  const row = (item, name) => html`<${FileRow} key=${item.status + item.path} client=${client} id=${id} diff=${item}
    name=${name} startsOpen=${mustShow(item)} choice=${choice} />`;
  if (!few) return html`<${FileGroups} items=${files} row=${row} control=${control} mustShow=${mustShow} />`;
  /** @param {Diff} diff */
  const named = (diff) =>
    html`<strong class="verb">${verbOf(diff)}</strong> <${FromTo} from=${diff.from} to=${diff.path} />`;
  return html`<ul class="approval-diffs list file-rows">${files.map((diff) => row(diff, named(diff)))}</ul>`;
}

/** @param {{items: Item[], label: string, choice: Choice}} props */
function Tick({ items, label, choice: { included, tied, out, set } }) {
  const count = items.filter(included).length;
  const someUnticked = items.some(({ path }) => out.has(path));
  return html`<input type="checkbox" aria-label="Include ${reveal(label)}" checked=${count === items.length}
    indeterminate=${count > 0 && count < items.length} disabled=${!someUnticked && items.every(({ path }) => tied.has(path))}
    onChange=${() => set(items, someUnticked)} />`;
}

/** @param {{client: Client, id: string, diff: Diff, name: Children, startsOpen: boolean, choice: Choice}} props */
function FileRow({ client, id, diff, name, startsOpen, choice }) {
  const [open, setOpen] = useState(startsOpen);
  const { path, status, unified, added, removed } = diff;
  const fetched = useLoaded(
    async () => (open && !unified ? client.call("approval.files", { id, path }) : null),
    [open],
  );
  const shown = unified ? diff : fetched.value?.find((one) => one.status === status);
  const out = !choice.included(diff);
  const remark = out && !choice.out.has(path) ? "It depends on a change that you left out." : ownNote(diff);
  const showing = open && shown && !out;
  return html`<li class="row ${out ? "left-out" : ""}">
    <${Tick} items=${[diff]} label=${path} choice=${choice} />
    ${
      showing
        ? html`<${DiffView} diff=${shown} side="before" />`
        : html`<span class="grow"><span class="name">${name}</span> <bdi class="hint">${reveal(remark)}</bdi></span>
            <${DiffStat} diffs=${[diff]} />`
    }
    ${
      added + removed > 0 &&
      !out &&
      !startsOpen &&
      html`<button class="file-link" aria-expanded=${open} aria-label="Lines of ${path}" onClick=${() => setOpen(!open)}>Lines</button>`
    }
  </li>`;
}
