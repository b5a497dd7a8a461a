// What a tool has drawn in the chat, with what it was drawn from.
import { Fold, Output } from "../chat/fold.js";
import { justMade } from "../chat/transcript.js";
import { formatCount } from "../format.js";
import { html, useState } from "../preact.js";
import { ChartFigure } from "./chart.js";
import { Player } from "./player.js";
import { SEALED } from "./sandbox.js";
import "./style.js";

/** @import { Entry, Figure } from "../../protocol.js" */

const ROWS_AT_A_TIME = 200;

/**
 * Only an app that this page saw being made does so, once. Its time proves nothing: an imported entry may bear any.
 * @param {Entry} entry
 */
const startsByItself = (entry) => justMade.delete(entry) && SEALED;

/** @param {{entry: Entry & {figure: Figure}}} props */
export function FigureView({ entry }) {
  const { figure } = entry;
  const { kind, title, path, sql, note, columns, rows } = figure;
  const [start] = useState(() => kind === "app" && startsByItself(entry));
  const page = { title: title || "App", html: figure.html ?? "", columns, rows };
  const summary = html`<span class="truncate">${formatCount(rows?.length ?? 0, "row")}${sql && " and the query"}</span>`;
  return html`<figure class="figure">
    ${kind === "app" ? html`<${Player} page=${page} start=${start} />` : html`<${ChartFigure} figure=${figure} />`}
    ${
      (note || !!columns?.length) &&
      html`<figcaption>
        ${note && html`<p class="hint">${note}</p>`}
        ${
          !!columns?.length &&
          html`<${Fold} icon="table" summary=${summary}>
            ${sql && html`<${Output} label=${path ? `Query over ${path}` : "Query"} text=${sql} />`}
            <${Rows} columns=${columns} rows=${rows ?? []} />
          <//>`
        }
      </figcaption>`
    }
  </figure>`;
}

/** @param {import("./draw.js").Table} props */
function Rows({ columns, rows }) {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const classes = columns.map((_, at) => (rows.some((row) => typeof row[at] === "number") ? "number" : undefined));
  return html`<div class="figure-rows" tabindex="0" role="group" aria-label="Rows">
    <table>
      <thead><tr>${columns.map((name, at) => html`<th scope="col" class=${classes[at]}>${name}</th>`)}</tr></thead>
      <tbody>
        ${rows.slice(0, count).map((row) => html`<tr>${row.map((value, at) => html`<td class=${classes[at]}>${value}</td>`)}</tr>`)}
      </tbody>
    </table>
    ${
      count < rows.length &&
      html`<button class="button quiet small" onClick=${() => setCount(count * 2)}>
        Show more (${(rows.length - count).toLocaleString()} left)
      </button>`
    }
  </div>`;
}
