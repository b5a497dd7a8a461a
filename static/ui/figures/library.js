// Chart.js, fetched on first use: to draw with, or as text for a page that has to carry its own copy.

const LIBRARY = new URL("../../vendor/chart.js", import.meta.url);

/** @typedef {typeof import("../../vendor/chart.js").Chart} ChartClass */

/** @returns {Promise<ChartClass>} */
export async function loadChart() {
  try {
    await import(LIBRARY.href);
  } catch {
    throw new Error("The chart library could not be loaded. Check your connection, then reload.");
  }
  return /** @type {any} */ (globalThis).Chart;
}

export const librarySource = () => sourceOf(LIBRARY);

/** @param {URL} script */
export async function sourceOf(script) {
  const response = await fetch(script).catch(() => null);
  if (!response?.ok) throw new Error(`${script.pathname} could not be loaded. Check your connection, then try again.`);
  return response.text();
}
