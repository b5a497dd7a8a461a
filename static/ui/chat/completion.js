// The list of files that opens when @ is typed in the prompt box.
import { PathMatch } from "../finder/match.js";
import { usePathMatches } from "../finder/paths.js";
import { formatCount } from "../format.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../preact.js";
import { mentionAt, mentionOf } from "./mentions.js";

/** @import { Client } from "../../alcove.js" */

const MATCHES_SHOWN = 8;

/**
 * @param {Client} client
 * @param {{current: HTMLTextAreaElement | null}} input
 * @param {(text: string) => void} onChange
 */
export function useCompletion(client, input, onChange) {
  const id = useId();
  const [mention, setMention] = useState(/** @type {ReturnType<typeof mentionAt>} */ (null));
  const [position, setPosition] = useState(0);
  /** Where the mention starts that Escape closed the list for. */
  const dismissed = useRef(-1);
  const { matches, loading, error } = usePathMatches(client, mention?.query ?? null, MATCHES_SHOWN);
  const listed = mention !== null && matches.length > 0;
  const active = Math.min(position, matches.length - 1);
  useLayoutEffect(() => setPosition(0), [mention?.query]);

  function follow() {
    const { value, selectionStart, selectionEnd } = /** @type {HTMLTextAreaElement} */ (input.current);
    const typed = selectionStart === selectionEnd ? mentionAt(value, selectionEnd) : null;
    if (!typed) dismissed.current = -1;
    setMention(typed?.start === dismissed.current ? null : typed);
  }

  /** @param {string} path */
  function choose(path) {
    const box = /** @type {HTMLTextAreaElement} */ (input.current);
    const restOfWord = /^[^\s,;)\]]* ?/.exec(box.value.slice(box.selectionEnd))?.[0] ?? "";
    box.setRangeText(`${mentionOf(path)} `, mention?.start ?? 0, box.selectionEnd + restOfWord.length, "end");
    onChange(box.value);
    setMention(null);
  }

  /**
   * Says whether the key was the list's.
   * @param {KeyboardEvent} event
   */
  function takeKey({ key, shiftKey }) {
    if (!mention || shiftKey) return false;
    if (key === "Escape") {
      dismissed.current = mention.start;
      setMention(null);
      return true;
    }
    // Enter must not send half a mention only because the list is slow to come.
    if (!listed) return key === "Enter" && loading;
    if (key === "Enter" || key === "Tab") choose(matches[active].path);
    else if (key === "ArrowDown") setPosition((active + 1) % matches.length);
    else if (key === "ArrowUp") setPosition((active + matches.length - 1) % matches.length);
    else return false;
    return true;
  }

  const options = matches.map(
    (match, index) => html`<li key=${match.path} id="${id}-${index}" class="row" role="option"
      aria-selected=${index === active}
      onPointerMove=${() => setPosition(index)} onClick=${() => choose(match.path)}><${PathMatch} match=${match} /></li>`,
  );
  const nothing = error?.message ?? (loading ? "Listing the files…" : "No file matches");
  const list = html`${
    mention &&
    html`<div class="completion" onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${listed ? html`<ul id=${id} class="list" role="listbox" aria-label="Files to mention">${options}</ul>` : html`<p class="hint">${nothing}</p>`}
    </div>`
  }<span class="visually-hidden" aria-live="polite">${mention && (listed ? formatCount(matches.length, "suggestion") : nothing)}</span>`;

  const attributes = {
    "aria-autocomplete": "list",
    "aria-haspopup": "listbox",
    "aria-controls": listed ? id : undefined,
    "aria-activedescendant": listed ? `${id}-${active}` : undefined,
    onKeyUp: follow,
    onClick: follow,
    onBlur: () => setMention(null),
  };
  return { list, attributes, follow, takeKey, close: () => setMention(null) };
}
