// What the list of models knows of this computer, which it measures once.
import { messageOf } from "../../host/model/errors.js";
import { fitsMemory, secondsToFirstAnswer } from "../../host/model/fit.js";
import { knownSpeed, measureSpeed } from "../../host/model/speed.js";
import { settled } from "../../host/settled.js";
import { useCounter } from "../hooks.js";
import { html, useLayoutEffect, useState } from "../preact.js";

/** @import { Machine } from "../../host/model/fit.js" */
/** @typedef {Machine & {measuring: boolean, failure: string, measure?: () => void}} Measured */

/**
 * @param {boolean} webgpu whether a model would run on the GPU
 * @param {boolean} free false while a model is at work, which would spoil the measurement and be slowed by it
 * @returns {Measured}
 */
export function useMachine(webgpu, free) {
  const [asked, setAsked] = useState(false);
  const [failed, setFailed] = useState({ webgpu, reason: "" });
  const [, redraw] = useCounter();
  const speed = knownSpeed(webgpu);
  const failure = failed.webgpu === webgpu ? failed.reason : "";
  const measuring = free && (asked || (!speed && !failure));

  useLayoutEffect(() => {
    if (!measuring) return;
    const stopper = new AbortController();
    const work = async () => {
      if (!asked) await settled();
      // Another tab may have measured meanwhile.
      if (asked || !knownSpeed(webgpu)) await measureSpeed(webgpu, stopper.signal);
    };
    /** @param {string} reason */
    const end = (reason) => {
      if (stopper.signal.aborted) return;
      // Storage that is blocked or full keeps nothing, which must not start another round.
      setFailed({ webgpu, reason: reason || (knownSpeed(webgpu) ? "" : "The browser did not store the result.") });
      setAsked(false);
      redraw();
    };
    work().then(
      () => end(""),
      (error) => end(messageOf(error)),
    );
    return () => stopper.abort();
  }, [measuring, webgpu]);

  const gibibytes = /** @type {{deviceMemory?: number}} */ (navigator).deviceMemory;
  const memory = gibibytes && gibibytes * 2 ** 30;
  return { webgpu, speed, memory, measuring, failure, measure: free ? () => setAsked(true) : undefined };
}

/**
 * What to expect of a model of this size.
 * @param {{bytes: number, machine: Machine}} props
 */
export function Outlook({ bytes, machine }) {
  if (!fitsMemory(bytes, machine))
    return html`<span class="outlook tight-fit">May not fit this computer’s memory</span>`;
  const seconds = secondsToFirstAnswer(bytes, machine);
  return seconds !== undefined && html`<span class="outlook">First answer ${formatWait(seconds)}</span>`;
}

/** @param {number} seconds */
function formatWait(seconds) {
  if (seconds < 15) return "within seconds";
  if (seconds < 55) return `in about ${Math.round(seconds / 10) * 10} s`;
  return `in about ${Math.round(seconds / 60)} min`;
}

/**
 * Says where the waits come from.
 * @param {{machine: Measured}} props
 */
export function Measurement({ machine: { webgpu, speed, measuring, failure, measure } }) {
  const device = webgpu ? "GPU" : "CPU";
  if (!measuring && !speed && !failure) return null;
  const outcome = failure
    ? `The ${device} could not be timed. ${failure}`
    : `The waits are worked out from a short test of this ${device}, and start after the download. Later answers come sooner.`;
  return html`<div class="row measurement">
    <p class="hint grow" role="status">${measuring ? `Timing this computer’s ${device}, to work out the waits…` : outcome}</p>
    ${measure && html`<button class="button small" aria-disabled=${measuring} onClick=${measure}>Time again</button>`}
  </div>`;
}
