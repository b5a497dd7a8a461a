// A chart as a file: a picture, or a page that needs nothing else.
import { draw } from "./draw.js";
import { librarySource, loadChart, sourceOf } from "./library.js";

/** @import { Palette, Plot } from "./draw.js" */

const PICTURE = { width: 900, height: 520, margin: 20, titleHeight: 40, lineHeight: 18, scale: 2 };
const LONGEST_NAME = 60;

/** @type {(title: string, extension: string) => string} */
function fileName(title, extension) {
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["chart"];
  return `${[...words.join("-")].slice(0, LONGEST_NAME).join("")}.${extension}`;
}

/** @type {(text: string, font: string, width: number) => string[]} */
function wrapped(text, font, width) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = font;
  /** @type {string[]} */
  const lines = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && ruler.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * The picture has one width however narrow the chat is, and leaves out what the legend has switched off.
 * @param {Plot} plot
 * @param {Palette} palette
 * @param {import("../../vendor/chart.js").Chart | null} shown
 */
export async function asPicture(plot, palette, shown) {
  const { width, margin, titleHeight, lineHeight, scale } = PICTURE;
  const noteFont = `13px ${palette.font}`;
  const lines = wrapped(plot.note ?? "", noteFont, width - 2 * margin);
  const height = PICTURE.height + lines.length * lineHeight;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const padding = {
    top: margin + titleHeight,
    right: margin,
    bottom: margin + lines.length * lineHeight,
    left: margin,
  };
  const options = { responsive: false, devicePixelRatio: scale, layout: { padding } };
  const chart = draw(await loadChart(), canvas, plot, palette, options);
  for (const { hidden, datasetIndex, index } of shown?.legend?.legendItems ?? []) {
    if (hidden && datasetIndex !== undefined) chart.setDatasetVisibility(datasetIndex, false);
    else if (hidden && index !== undefined) chart.toggleDataVisibility(index);
  }
  chart.update();
  const { ctx } = chart;
  Object.assign(ctx, { fillStyle: palette.text, font: `600 18px ${palette.font}`, textBaseline: "top" });
  ctx.fillText(plot.title, margin, margin, width - 2 * margin);
  Object.assign(ctx, { fillStyle: palette.muted, font: noteFont });
  for (const [index, line] of lines.entries()) {
    ctx.fillText(line, margin, PICTURE.height - margin / 2 + index * lineHeight, width - 2 * margin);
  }
  Object.assign(ctx, { fillStyle: palette.surface, globalCompositeOperation: "destination-over" });
  ctx.fillRect(0, 0, width, height);
  const picture = await new Promise((made) => canvas.toBlob(made, "image/png"));
  chart.destroy();
  return new File([picture], fileName(plot.title, "png"), { type: "image/png" });
}

/**
 * The user's text enters the page only as JSON with no "<" in it, and from there only as text nodes.
 * @param {Plot} plot
 * @param {Palette} palette
 */
export async function asPage(plot, palette) {
  const [library, drawing] = await Promise.all([librarySource(), sourceOf(new URL("draw.js", import.meta.url))]);
  const data = JSON.stringify({ plot, palette }).replaceAll("<", "\\u003c");
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Chart</title>
<style>
body { max-width: 1000px; margin: auto; padding: 16px; background: ${palette.surface}; color: ${palette.text}; font: 14px/1.5 ${palette.font} }
h1 { font-size: 20px }
div { position: relative; height: max(300px, 70vh) }
td, th { padding: 2px 16px 2px 0; text-align: left }
</style>
<h1></h1>
<div><canvas role="img"></canvas></div>
<p></p>
<details><summary>Rows</summary><table></table></details>
<script type="application/json" id="figure">${data}</script>
<script>${library}</script>
<script type="module">
${drawing}
const { plot, palette } = JSON.parse(document.getElementById("figure").textContent);
const [heading, canvas, remark, table] = document.querySelectorAll("h1, canvas, p, table");
document.title = heading.textContent = canvas.ariaLabel = plot.title;
remark.textContent = plot.note ?? "";
for (const row of [plot.columns, ...plot.rows]) {
  const cell = (textContent) => Object.assign(document.createElement(row === plot.columns ? "th" : "td"), { textContent });
  table.appendChild(document.createElement("tr")).append(...row.map(cell));
}
draw(Chart, canvas, plot, palette);
</script>
</html>
`;
  return new File([page], fileName(plot.title, "html"), { type: "text/html" });
}
