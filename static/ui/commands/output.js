// A command's output in the chat: while it runs, and from its entry afterwards.
import { useFollow } from "../chat/follow.js";
import { formatCount } from "../format.js";
import { useRedraw } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useMemo, useRef } from "../preact.js";
import { throttle } from "../scheduling.js";
import { attributesOf } from "./colours.js";
import { Screen } from "./screen.js";
import "./style.js";

/** @import { Client } from "../../alcove.js" */
/** @import { CommandRun } from "../../protocol.js" */
/** @import { Line } from "./screen.js" */

/** Output is drawn at most this often, however fast it comes. */
const DRAW_INTERVAL_MS = 80;

/** @type {Record<string, string>} */
const killings = {
  time: "Stopped at its time limit",
  output: "Stopped for printing too much",
  stop: "Stopped",
  lost: "The connection to the bridge was lost",
  interrupted: "Alcove was closed while it ran, so its output is lost",
};

/** Lines share an element, since matching and laying out thousands of them for each draw takes seconds in all. */
const BLOCK_LINES = 100;

/** @type {WeakMap<Line, unknown>} Full blocks, by their last line. Preact skips an element that it has drawn before. */
const drawn = new WeakMap();

/** @param {Line[]} lines */
function drawBlock(lines) {
  const last = lines[lines.length - 1];
  const full = lines.length === BLOCK_LINES;
  if (full && drawn.has(last)) return drawn.get(last);
  const children = [];
  let plain = "";
  for (const { pieces } of lines) {
    for (const { text, pen } of pieces) {
      const attributes = attributesOf(pen);
      if (attributes) children.push(plain, html`<span ...${attributes}>${text}</span>`);
      plain = attributes ? "" : plain + text;
    }
    plain += "\n";
  }
  const block = html`<span key=${blockOf(last)}>${children}${plain}</span>`;
  if (full) drawn.set(last, block);
  return block;
}

/** @param {Line} line */
const blockOf = ({ number }) => Math.floor(number / BLOCK_LINES);

/** @param {{screen: Screen}} props */
function Terminal({ screen }) {
  const follow = useFollow();
  return html`<pre class="output terminal" ref=${follow.ref} tabindex="0" role="group" aria-label="Output" aria-live="off"><div>
    ${screen.dropped > 0 && html`<span class="hint">${formatCount(screen.dropped, "earlier line")} not shown${"\n"}</span>`}
    ${[...Map.groupBy(screen.lines, blockOf).values()].map(drawBlock)}
  </div></pre>`;
}

/** @param {number} millis */
function formatDuration(millis) {
  if (millis < 1000) return `${millis} ms`;
  const seconds = Math.round(millis / 1000);
  return seconds < 60 ? `${(millis / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {{command: string}} props */
function Typed({ command }) {
  return html`<div class="message-user"><code>!${command}</code></div>`;
}

/** @param {{run: CommandRun, byHand?: boolean}} props */
export function FinishedRun({ run: { command, output = "", status = 0, killed, millis = 0 }, byHand }) {
  const screen = useMemo(() => new Screen().write(output), [output]);
  const passed = !killed && status === 0;
  const ending = killed ? (killings[killed] ?? "Stopped") : `Exit status ${status}`;
  const known = ending !== killings.interrupted;
  return html`${byHand && html`<${Typed} command=${command} />`}
  <div class="run">
    ${output.trim() && html`<${Terminal} screen=${screen} />`}
    <p class="line run-end ${passed ? "passed" : "failed"}">
      <${Icon} name=${passed ? "check" : "alert"} />
      <span><strong>${ending}</strong>${known && ` · ${formatDuration(millis)}${output.trim() ? "" : " · no output"}`}</span>
    </p>
  </div>`;
}

/**
 * Only this is drawn again as output streams in. `typed` is the command that the user is running by hand.
 * @param {{client: Client, busy: boolean, typed?: string}} props
 */
export function LiveRun({ client, busy, typed }) {
  const redraw = useRedraw();
  const screen = useRef(/** @type {Screen | null} */ (null));
  const clear = () => {
    screen.current = null;
    redraw();
  };
  useLayoutEffect(() => {
    const redrawSoon = throttle(DRAW_INTERVAL_MS, redraw);
    const subscriptions = [
      client.on("output", ({ text = "" }) => {
        screen.current ??= new Screen();
        screen.current.write(text);
        redrawSoon();
      }),
      client.on("entry", clear),
      client.on("status", (state) => !state.busy && clear()),
    ];
    return () => {
      for (const stop of subscriptions) stop();
    };
  }, [client]);
  if (!busy) return null;
  return html`${typed && html`<${Typed} command=${typed} />`}
    ${screen.current && html`<div class="run"><${Terminal} screen=${screen.current} /></div>`}`;
}
