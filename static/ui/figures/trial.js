// Runs a model's page out of sight, so that the model hears of its errors and its console.
import { run, SEALED } from "./sandbox.js";

/** @import { Heard, Page } from "./sandbox.js" */

const PATIENCE_MS = 10_000;
/** What a page puts off until it has been drawn still counts. */
const AFTER_LOAD_MS = 400;
/** A frame outside the window would get no animation frames, and charts need those and a size. */
const UNSEEN = "position: fixed; top: 0; left: 0; opacity: 0; pointer-events: none; z-index: -1";

/** @param {Page} page */
export async function tryPage(page) {
  if (!SEALED) throw new DOMException("", "Unsealed");
  const life = new AbortController();
  const holder = Object.assign(document.createElement("div"), { inert: true, className: "trial" });
  holder.style.cssText = UNSEEN;
  document.body.append(holder);
  /** @type {Heard} */
  let heard = { problems: [], logged: [], loaded: false };
  let finish = () => {};
  const finished = new Promise((resolve) => {
    finish = () => resolve(null);
  });
  /** @param {Heard} latest */
  function hear(latest) {
    if (latest.loaded && !heard.loaded) setTimeout(finish, AFTER_LOAD_MS);
    heard = latest;
  }
  try {
    await run(page, holder, hear, life.signal);
    setTimeout(finish, PATIENCE_MS);
    await finished;
    return { errors: heard.problems, console: heard.logged, stalled: !heard.loaded };
  } finally {
    life.abort();
    holder.remove();
  }
}
