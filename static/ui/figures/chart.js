// A chart in the chat.
import { Failure } from "../controls.js";
import { download } from "../download.js";
import { DARK, hexOf } from "../editor/theme.js";
import { formatCount } from "../format.js";
import { useAction, useListener, useLoaded, useRedraw } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useMemo, useRef } from "../preact.js";
import { draw } from "./draw.js";
import { loadChart } from "./library.js";
import { asPage, asPicture } from "./save.js";

/** @import { Figure } from "../../protocol.js" */
/** @import { Palette, Plot } from "./draw.js" */

const SERIES_COLOURS = 8;

/** @returns {Palette} */
function readPalette() {
  return {
    surface: hexOf("--surface"),
    text: hexOf("--text"),
    muted: hexOf("--text-muted"),
    lines: hexOf("--border"),
    series: Array.from({ length: SERIES_COLOURS }, (_, index) => hexOf(`--series-${index + 1}`)),
    font: getComputedStyle(document.body).fontFamily,
  };
}

function usePalette() {
  useListener(DARK, "change", useRedraw());
  return useMemo(readPalette, [DARK.matches]);
}

/** @param {{figure: Figure}} props */
export function ChartFigure({ figure }) {
  const { chart, note, undated } = figure;
  const [columns, rows] = [figure.columns ?? [], figure.rows ?? []];
  const subject = `${columns.slice(1).join(", ")} by ${columns[0]}`;
  /** @type {Plot} */
  const plot = { chart, title: figure.title || subject, columns, rows, note, undated };
  const palette = usePalette();
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const shown = useRef(/** @type {import("../../vendor/chart.js").Chart | null} */ (null));
  const { value: library, error } = useLoaded(async () => ({ Chart: await loadChart() }), []);
  useLayoutEffect(() => {
    if (!library || !canvas.current) return;
    shown.current = draw(library.Chart, canvas.current, plot, palette);
    return () => shown.current?.destroy();
  }, [library, palette]);

  const saving = useAction();
  /** @type {(format: string, make: () => Promise<File>) => unknown} */
  const saveButton = (format, make) => html`<button class="button quiet small" aria-label="Save as ${format}"
    title="Save as ${format}" onClick=${() => saving.run(async () => download(await make()))}>
    <${Icon} name="download" />${format}
  </button>`;
  const name = `${figure.title ? `${figure.title}: a` : "A"} ${chart} chart of ${subject}, from ${formatCount(rows.length, "row")}`;
  return html`<div class="figure-bar row">
      <strong class="truncate grow" title=${plot.title}>${plot.title}</strong>
      ${saveButton("PNG", () => asPicture(plot, palette, shown.current))}
      ${saveButton("HTML", () => asPage(plot, palette))}
    </div>
    ${!error && html`<div class="figure-plot"><canvas ref=${canvas} role="img" aria-label=${name} /></div>`}
    <${Failure} error=${error ?? saving.error} />`;
}
