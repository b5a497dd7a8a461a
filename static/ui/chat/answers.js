// The table of `each`: a row for every file, and for every answer the quote that bears it out, as a link to its place.
import { formatCount } from "../format.js";
import { Icon } from "../icons.js";
import { loadStyles } from "../lazy.js";
import { FileLink } from "../links.js";
import { html, useState } from "../preact.js";

/** @import { Cell as AnswerCell, Row as AnswerRow, Table as Answers } from "../../protocol.js" */

await loadStyles("answers.css");

const ROWS_AT_A_TIME = 100;
const FILTERED_FROM = 10;

/** @param {AnswerRow} row */
const wordsOf = ({ path, cells, problem = "" }) =>
  [path, problem, ...(cells ?? []).map(({ answer }) => answer ?? "not stated")].join("\n").toLowerCase();

/** @param {{table: Answers, live?: boolean}} props */
export function AnswerTable({ table, live }) {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const [filter, setFilter] = useState("");
  const [columns, rows] = [table.columns ?? [], table.rows ?? []];
  const fitting = filter ? rows.filter((row) => wordsOf(row).includes(filter.toLowerCase())) : rows;
  // While rows arrive, the newest are the ones to watch.
  const shown = (live ? fitting.toReversed() : fitting).slice(0, count);
  const total = formatCount(table.files, "file");
  return html`<section class="answers" aria-label="Answers">
    <header class="row">
      <strong class="grow">${table.ask}</strong>
      ${
        table.files >= FILTERED_FROM &&
        html`<input type="search" placeholder="Filter" aria-label="Filter the answers" value=${filter}
          onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setFilter(target.value)} />`
      }
      <span class="hint">${fitting.length === table.files ? total : `${fitting.length.toLocaleString()} of ${total}`}</span>
    </header>
    <div class="answer-rows" tabindex="0" role="group" aria-label="Rows">
      <table>
        <thead><tr><th scope="col">File</th>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>${shown.map((row) => html`<${Row} key=${row.path} row=${row} width=${columns.length} />`)}</tbody>
      </table>
      ${
        count < fitting.length &&
        html`<button class="button quiet small" onClick=${() => setCount(count * 2)}>
          Show more (${(fitting.length - count).toLocaleString()} left)
        </button>`
      }
    </div>
  </section>`;
}

/** @param {{row: AnswerRow, width: number}} props */
function Row({ row: { path, cells, problem, note }, width }) {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return html`<tr>
    <th scope="row">
      <${FileLink} path=${path}>${path.slice(folder.length)}<//>
      ${folder && html`<p class="hint">${folder}</p>`}
      ${note && html`<p class="doubt">${note}</p>`}
    </th>
    ${problem ? html`<td colspan=${width} class="doubt">Not read: ${problem}</td>` : cells?.map((cell) => html`<${Cell} path=${path} cell=${cell} />`)}
  </tr>`;
}

/** @param {{path: string, cell: AnswerCell}} props */
function Cell({ path, cell: { answer, quote, checked, place, line, page, sheet, cell } }) {
  if (!answer) return html`<td class="hint">Not stated</td>`;
  const source = html`<${FileLink} path=${path} line=${line} page=${page} sheet=${sheet} cell=${cell} passage=${quote}>${place}<//>`;
  return html`<td>
    <p>${answer}</p>
    ${quote && html`<q class="hint" title=${quote}>${quote}</q>`}
    ${
      checked
        ? html`<p class="hint source"><${Icon} name="check" />${source}</p>`
        : html`<p class="doubt">${quote ? "This quote is not in the file." : "The model gave no quote."}</p>`
    }
  </td>`;
}
