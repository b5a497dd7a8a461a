// A workbook's change, cell by cell.
import { html } from "./preact.js";

/** @import { CellChange } from "../protocol.js" */

/** @param {{cells: CellChange[], reveal: (text: string) => string}} props */
export function CellChanges({ cells, reveal }) {
  const sheetOf = (/** @type {CellChange} */ { place }) => place.slice(0, place.lastIndexOf("!") + 1);
  const oneSheet = cells.every((cell) => sheetOf(cell) === sheetOf(cells[0]));
  const replaces = cells.some((cell) => cell.before);
  const place = oneSheet ? `Sheet ${reveal(sheetOf(cells[0]).slice(0, -1))}` : "Cell";
  const lines = (text = "") => text.split("\n").map(reveal).join("\n");
  /** @param {CellChange} cell */
  const row = (cell) => html`<tr>
    <th scope="row">
      <code>${reveal(cell.place.slice(oneSheet ? sheetOf(cell).length : 0))}</code> ${reveal(cell.label ?? "")}
    </th>
    ${replaces && html`<td>${cell.before && html`<del>${lines(cell.before)}</del>`}</td>`}
    <td>${cell.after && html`<ins>${lines(cell.after)}</ins>`}</td>
  </tr>`;
  /** @type {(title: string, some: CellChange[]) => unknown} */
  const group = (title, some) =>
    some.length > 0 &&
    html`<tbody>
      <tr class="heading">
        <th scope="col">${title}</th>${replaces && html`<th scope="col">Before</th>`}<th scope="col">After</th>
      </tr>
      ${some.map(row)}
    </tbody>`;
  const changed = cells.filter((cell) => !cell.follows);
  const following = cells.filter((cell) => cell.follows);
  return html`<table class="diff-cells">${group(place, changed)}${group("Formulas that follow", following)}</table>`;
}
