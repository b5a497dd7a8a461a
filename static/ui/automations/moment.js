/**
 * A time with its day, which is left out for today.
 * @param {number} time milliseconds since 1970
 */
export function formatMoment(time) {
  const date = new Date(time);
  const now = new Date();
  const clock = date.toLocaleTimeString([], { timeStyle: "short", hourCycle: "h23" }); // as in the core's labels
  if (date.toDateString() === now.toDateString()) return clock;
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return `${date.toLocaleDateString([], { weekday: "short", year, month: "short", day: "numeric" })}, ${clock}`;
}
