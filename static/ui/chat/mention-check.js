// Holds a message back once if it mentions a file that is not there.
import { Note } from "../controls.js";
import { html, useState } from "../preact.js";
import { correctMention, mentionOf, mentionsIn, resolveMentions } from "./mentions.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Slip } from "./mistyped.js" */

const SLIPS_SHOWN = 3;

/**
 * `check` gives the paths that a message mentions, or null if there is a slip that `warning` has not shown yet.
 * @param {Client} client
 * @param {Draft} draft
 * @param {() => void} onCorrected
 */
export function useMentionCheck(client, draft, onCorrected) {
  const [warned, setWarned] = useState(/** @type {Slip[]} */ ([]));

  /** @param {string} text */
  async function check(text) {
    const { paths, unknown } = await resolveMentions(client, text);
    const slips = unknown.length > 0 ? await (await import("./mistyped.js")).slipsAmong(client, unknown) : [];
    const known = slips.every((slip) => warned.some(({ typed }) => typed === slip.typed));
    setWarned(known ? [] : slips);
    return known ? paths : null;
  }

  /** @param {Slip} slip */
  function line({ typed, meant }) {
    const correct = () => {
      draft.set({ text: correctMention(draft.text, typed, meant ?? typed) });
      onCorrected();
    };
    return html`<p class="row wrap">
      <span>There is no file “${typed}”.</span>
      ${meant && html`<button type="button" class="button small" onClick=${correct}><span class="truncate">Use ${mentionOf(meant)}</span></button>`}
    </p>`;
  }
  const standing = warned.filter(({ typed }) =>
    mentionsIn(draft.text).some(({ readings }) => readings.includes(typed)),
  );
  const more = standing.length - SLIPS_SHOWN;
  const warning =
    standing.length > 0 &&
    html`<div class="mention-warning"><${Note} tone="warning" role="alert">
      ${standing.slice(0, SLIPS_SHOWN).map(line)}
      <p>${more > 0 && `${more} more are missing too. `}Send again to go on without ${standing.length > 1 ? "them" : "it"}.</p>
    <//></div>`;
  return { check, warning };
}
