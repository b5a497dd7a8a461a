// The side view that searches the text of the project's files.
import { Failure } from "../controls.js";
import { useEditors } from "../editor/editors.js";
import { formatCount, formatIndexing, formatReading } from "../format.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../preact.js";
import { PathMatch } from "./match.js";
import { useResults } from "./results.js";

/** @import { Hit, SearchResult, Unread } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

/** How much of a line is kept before its match, so that the match shows in a narrow pane. */
const LEAD = 12;

/** @param {import("../frame/side.js").ViewProps} props */
export function SearchView({ client, state, shown, calls }) {
  const editors = useEditors();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [question, setQuestion] = useState({ query: "", regex: false, glob: "" });
  const { found, error, pending, more } = useResults(client, question, shown);
  useLayoutEffect(() => {
    if (!shown) return;
    input.current?.focus();
    input.current?.select();
  }, [calls]);

  /** @param {Partial<typeof question>} change */
  const ask = (change) => setQuestion((before) => ({ ...before, ...change }));
  /** @param {"query" | "glob"} name */
  const field = (name) => ({
    class: "input",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    value: question[name],
    onInput: (/** @type {EventOn<HTMLInputElement>} */ event) => ask({ [name]: event.currentTarget.value }),
    onKeyDown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && ask({}),
  });

  // A page can hold thousands of lines, which a keystroke or a turn's progress should not draw again.
  const groups = useMemo(
    () => found?.files.map((file) => html`<${Group} key=${file.path} ...${file} editors=${editors} />`),
    [found],
  );
  return html`<div class="search fill" role="search" aria-label="Project" onKeyDown=${moveByArrows}>
    <div class="search-form stack tight">
      <div class="row">
        <input ref=${input} aria-label="Search in files" placeholder="Search in files" ...${field("query")} />
        <button class="button quiet square" aria-label="Regular expression" title="Regular expression"
          aria-pressed=${question.regex} onClick=${() => ask({ regex: !question.regex })}>.*</button>
      </div>
      <input aria-label="File pattern" placeholder="Only in a folder or *.md" ...${field("glob")} />
      <${Failure} error=${error} />
      <div class="row hint">
        <p class="grow" role="status">${!error && summary(found, pending)}</p>
        ${(pending || found?.partial) && html`<${Icon} name="spinner" />`}
      </div>
      ${pending && state.indexing && html`<p class="hint">${formatIndexing(state.indexing)}</p>`}
      ${found?.partial && state.reading && html`<p class="hint">${formatReading(state.reading)}</p>`}
      ${found?.unread && html`<${UnreadDocuments} documents=${found.unread} />`}
      ${found?.note && html`<p class="hint search-note" tabindex="0">${found.note}</p>`}
    </div>
    <div class="search-results">
      ${groups}
      ${found?.more && html`<button class="button small" onClick=${more}>Show more</button>`}
    </div>
  </div>`;
}

/** @param {{path: string, hits: Hit[], editors: import("../editor/editors.js").Editors}} props */
function Group({ path, hits, editors }) {
  return html`<details open>
    <summary class="row"><${Icon} name="chevron" /><${PathMatch} match=${{ path, positions: [] }} /></summary>
    ${hits.map((hit) => html`<${HitRow} hit=${hit} onOpen=${() => editors.open(path, placeOf(hit))} />`)}
  </details>`;
}

/** @param {Hit} hit */
function placeOf({ line, column, text, start = 0, end = 0, inDocument, page, sheet, cell }) {
  if (inDocument) return { line, page, sheet, cell, passage: text.slice(start, end) };
  return { line, column, length: end - start };
}

/** @param {{documents: Unread[]}} props */
function UnreadDocuments({ documents }) {
  const causes = [...Map.groupBy(documents, ({ why }) => why)];
  return html`<details class="search-unread hint">
    <summary class="row"><${Icon} name="chevron" />${formatCount(documents.length, "document")} not fully searched</summary>
    <div class="search-note" tabindex="0">
      ${causes.map(([why, alike]) => html`<p><b>${alike.map(({ path }) => path).join(", ")}</b>: ${why}</p>`)}
    </div>
  </details>`;
}

/** @param {{hit: Hit, onOpen: () => void}} props */
function HitRow({ hit: { line, text = "", start = 0, end = 0, place, inDocument }, onOpen }) {
  const before = [...text.slice(0, start).trimStart()];
  const lead = `${before.length > LEAD ? "…" : ""}${before.slice(-LEAD).join("")}`;
  return html`<button class="search-hit row" title=${text.trim()} onClick=${onOpen}>
    <span class="hint truncate" title=${place}>${(inDocument && place) || line}</span>
    <span class="truncate">${lead}<mark>${text.slice(start, end)}</mark>${text.slice(end)}</span>
  </button>`;
}

/**
 * @param {SearchResult | null} found
 * @param {boolean} pending
 */
function summary(found, pending) {
  if (!found) return pending ? "Searching…" : "Case matters once you type a capital letter.";
  if (!found.total && found.partial) return "Nothing found so far.";
  if (!found.total) return "Nothing found. Try a shorter text or a wider file pattern.";
  const total = `${formatCount(found.total, "line")} in ${formatCount(found.fileCount ?? 0, "file")}`;
  const listed = found.files?.reduce((count, { hits }) => count + (hits?.length ?? 0), 0) ?? 0;
  return listed < found.total ? `${total}, ${listed.toLocaleString()} shown` : total;
}

/** @param {KeyboardEvent & EventOn<HTMLElement>} event */
function moveByArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  const stops = /** @type {HTMLElement[]} */ ([
    ...event.currentTarget.querySelectorAll(".row > input, summary, [open] > button, .search-results > button"),
  ]);
  stops[Math.max(stops.indexOf(/** @type {HTMLElement} */ (event.target)), 0) + step]?.focus();
}
