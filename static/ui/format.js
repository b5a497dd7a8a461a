// Quantities as the page words them.

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 1e6) return `${Math.round(bytes / 1e6)} MB`;
  return bytes < 1e3 ? `${bytes} B` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** @param {number} seconds */
export function formatTimeLeft(seconds) {
  return seconds < 90 ? `about ${Math.ceil(seconds)} s left` : `about ${Math.round(seconds / 60)} min left`;
}

/**
 * The time of day for today, otherwise the date.
 * @param {number} time milliseconds since 1970
 */
export function formatWhen(time) {
  const date = new Date(time);
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { year, month: "short", day: "numeric" });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {import("../protocol.js").Progress} progress */
export function formatIndexing({ done = 0, total }) {
  return total ? `Indexing ${done.toLocaleString()} of ${formatCount(total, "file")}` : "Listing files…";
}

/** @param {{done?: number, total: number}} progress */
export function formatReading({ done = 0, total }) {
  return `Reading ${done.toLocaleString()} of ${formatCount(total, "document")}`;
}
