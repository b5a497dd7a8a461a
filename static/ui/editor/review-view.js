// A review: its files, and the diff of the chosen one.
import { useLoaded } from "../hooks.js";
import { html } from "../preact.js";
import { DiffView } from "./diff-view.js";
import { useEditors } from "./editors.js";
import { Bar, Failed, Placeholder, Waiting } from "./notices.js";

/** @import { Review } from "./review.js" */

/** @param {{review: Review}} props */
export function ReviewView({ review }) {
  const editors = useEditors();
  const { source, revision } = review;
  const { value: files, error } = useLoaded(async () => (await source.list()) ?? [], [revision]);
  function retry() {
    review.revision++;
    editors.host.changed();
  }
  if (error) return html`<${Failed} error=${error} retry=${retry} />`;
  if (!files) return html`<${Waiting} />`;
  if (files.length === 0) return html`<${Placeholder} icon="diff" text=${source.empty} />`;

  const chosen = files.find(({ path }) => path === review.selected) ?? files[0];
  const rows = files.map(
    ({ path, status }) => html`<li key=${path}>
      <button class="row" aria-current=${path === chosen.path} title=${path} onClick=${() => editors.review(source, path)}>
        <span class="truncate keep-end grow"><bdi dir="ltr">${path}</bdi></span><span class="review-status ${status}">${status}</span>
      </button>
    </li>`,
  );
  return html`<ul class="review-files list" aria-label="Files to compare">${rows}</ul>
    <${Compared} key=${chosen.path} review=${review} revision=${revision} path=${chosen.path} retry=${retry} />`;
}

/** @param {{review: Review, revision: number, path: string, retry: () => void}} props */
function Compared({ review: { source }, revision, path, retry }) {
  const { value, error } = useLoaded(() => source.compare(path), [revision]);
  if (error) return html`<${Failed} error=${error} retry=${retry} />`;
  if (!value) return html`<${Waiting} />`;
  const { before = "", after = "", note } = value;
  if (before === "" && after === "") return html`<${Placeholder} icon="file" text=${note || "The file is empty."} />`;
  const remark = note || (before === after && "The text is the same. Only its encoding or line endings differ.");
  return html`${remark && html`<${Bar} tone="info" text=${remark} />`}
    <${DiffView} path=${path} before=${before} after=${after} sides=${source.sides} />`;
}
