// Turns a figure into a Chart.js chart. A saved chart carries this file's text, so it imports nothing.

/** @import { Figure } from "../../protocol.js" */
/** @typedef {Pick<Figure, "chart" | "note" | "undated"> & Table & {title: string}} Plot */
/** @typedef {{columns: string[], rows: (string | number | null)[][]}} Table The core passes a figure's rows on as raw JSON. */
/** @typedef {{surface: string, text: string, muted: string, lines: string, series: string[], font: string}} Palette */

const LONGEST_TICK = 18;
const LONGEST_LEGEND = 32;
const MOST_IN_LEGEND = 16;
const MOST_MARKED_POINTS = 60;
const TICK_PIXELS = 48;
const MOST_SIDEWAYS_BARS = 14;
/** Labels with more characters than this in all would not fit side by side in a narrow chat. */
const MOST_UPRIGHT_CHARACTERS = 48;

/**
 * @param {unknown} label which a restored figure may lack
 * @param {number} most
 */
function shorten(label, most) {
  const letters = [...String(label ?? "")];
  return (letters.length > most ? [...letters.slice(0, most - 1), "…"] : letters).join("");
}

/** @type {(value: unknown) => string} */
const spell = (value) =>
  typeof value === "number" ? value.toLocaleString(undefined, { maximumSignificantDigits: 15 }) : String(value ?? "");

/**
 * @param {import("./library.js").ChartClass} Chart
 * @param {HTMLCanvasElement} canvas
 * @param {Plot} plot
 * @param {Palette} palette
 * @param {object} [options] further options of Chart.js
 */
export function draw(Chart, canvas, plot, palette, options) {
  const { chart: type = "bar", columns, rows } = plot;
  const labels = rows.map(([label]) => String(label ?? (plot.undated ? "(no date)" : "(empty)")));
  const numeric =
    type === "scatter" || (type === "line" && !plot.undated && rows.every(([x]) => typeof x === "number"));
  const sideways = type === "bar" && isWordy(labels.slice(0, rows.length - (plot.undated ?? 0)));
  Chart.defaults.font.family = palette.font;
  /** @type {any} */
  const config = {
    type,
    data: { labels: numeric ? undefined : labels, datasets: datasets(plot, palette, numeric) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      color: palette.text,
      indexAxis: sideways ? "y" : "x",
      interaction:
        type === "bar" || type === "line" ? { mode: "index", intersect: false, axis: sideways ? "y" : "x" } : {},
      scales: type === "pie" ? {} : scales(plot, palette, labels, { numeric, sideways }),
      plugins: {
        legend: legend(Chart, plot),
        tooltip: {
          callbacks: {
            title: (/** @type {any[]} */ [{ dataIndex }]) => `${numeric ? `${columns[0]}: ` : ""}${labels[dataIndex]}`,
            label: (/** @type {any} */ { datasetIndex, dataIndex }) =>
              `${columns[datasetIndex + 1]}: ${spell(rows[dataIndex][datasetIndex + 1])}`,
          },
        },
      },
      ...options,
    },
  };
  return new Chart(canvas, config);
}

/**
 * Dates and other labels that start with a digit stay along the bottom, where an order is expected.
 * @param {string[]} labels
 */
function isWordy(labels) {
  const crowded = labels.join("").length > MOST_UPRIGHT_CHARACTERS;
  return crowded && labels.length <= MOST_SIDEWAYS_BARS && !labels.every((label) => /^\d/.test(label));
}

/**
 * @param {Plot} plot
 * @param {Palette} palette
 * @param {boolean} numeric whether the first column is a position rather than a label
 */
function datasets({ chart, columns, rows, undated = 0 }, { series, surface }, numeric) {
  return columns.slice(1).map((label, index) => {
    const data = rows.map((row) => (numeric ? { x: row[0], y: row[index + 1] } : row[index + 1]));
    if (chart === "pie") {
      // The last slice touches the first, so it must not repeat its colour.
      const wraps = (/** @type {number} */ at) => at > 0 && at === rows.length - 1 && at % series.length === 0;
      const backgroundColor = rows.map((_, at) => series[wraps(at) ? 2 : at % series.length]);
      return { label, data, backgroundColor, borderColor: surface, borderWidth: 1 };
    }
    const colour = series[index % series.length];
    const colours = { label, data, backgroundColor: colour, borderColor: colour };
    if (chart === "bar") return { ...colours, borderRadius: 3, maxBarThickness: 64 };
    if (chart === "scatter") return { ...colours, borderWidth: 2, pointRadius: 2.5 };
    const dated = rows.length - undated;
    // A point with no neighbour has no line to show it.
    const joined = (/** @type {number} */ at) => at < dated && (rows[at]?.[index + 1] ?? null) !== null;
    const pointRadius = rows.map((_, at) => {
      if (at >= dated) return 4;
      return rows.length > MOST_MARKED_POINTS && (joined(at - 1) || joined(at + 1)) ? 0 : 2.5;
    });
    const segment = {
      borderColor: (/** @type {any} */ { p1DataIndex }) => (p1DataIndex < dated ? colour : "transparent"),
    };
    return { ...colours, borderWidth: 2, pointRadius, ...(undated > 0 && { segment }) };
  });
}

/**
 * @param {Plot} plot
 * @param {Palette} palette
 * @param {string[]} labels
 * @param {{numeric: boolean, sideways: boolean}} layout
 */
function scales({ chart, columns, rows, undated = 0 }, { muted: color, lines }, labels, { numeric, sideways }) {
  /** @type {(text: string, ticks: object, ruled: boolean) => object} */
  const axis = (text, ticks, ruled) => ({
    title: { display: Boolean(text), text: shorten(text, LONGEST_LEGEND), color },
    ticks: { color, ...ticks },
    grid: { display: ruled, color: lines },
    border: { color: lines },
  });
  const callback = (/** @type {number} */ index) => shorten(labels[index], LONGEST_TICK);
  // Whole positions are often years, which take neither a comma nor a fraction.
  const whole = rows.every(([x]) => Number.isInteger(x)) ? { precision: 0, format: { useGrouping: false } } : {};
  const first = numeric
    ? { ...axis(columns[0], whole, true), type: "linear", bounds: chart === "line" ? "data" : "ticks" }
    : { ...axis(sideways ? "" : columns[0], { callback, autoSkip: !sideways && !undated }, false), type: "category" };
  if (undated > 0 && !sideways) Object.assign(first, ticksFromTheEnd());
  const values = axis(columns.length === 2 ? columns[1] : "", {}, true);
  return sideways ? { y: first, x: values } : { x: first, y: values };
}

/** Chart.js thins labels out from the start, which could leave the undated point looking like the last date's. */
function ticksFromTheEnd() {
  return {
    offset: true,
    afterBuildTicks(/** @type {any} */ scale) {
      const every = Math.ceil((scale.ticks.length * TICK_PIXELS) / scale.chart.width);
      scale.ticks = scale.ticks.filter((/** @type {any} */ { value }) => (scale.max - value) % every === 0);
    },
  };
}

/**
 * @param {import("./library.js").ChartClass} Chart
 * @param {Plot} plot
 */
function legend(Chart, { chart, columns, rows }) {
  const { generateLabels } = (chart === "pie" ? Chart.overrides.pie : Chart.defaults).plugins.legend.labels;
  return {
    display: chart === "pie" ? rows.length <= MOST_IN_LEGEND : columns.length > 2,
    position: "bottom",
    labels: {
      boxWidth: 12,
      boxHeight: 12,
      generateLabels: (/** @type {any} */ drawn) =>
        generateLabels(drawn).map((item) => ({ ...item, text: shorten(item.text, LONGEST_LEGEND) })),
    },
  };
}
