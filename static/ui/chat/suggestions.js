// Requests that an empty chat offers, chosen by the names of the files that are there. No file is read for them.
import { useLatest } from "../files/follow.js";
import { join, nameOf, parentOf } from "../files/paths.js";
import { useCounter, useListener } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect } from "../preact.js";
import { throttle } from "../scheduling.js";

/** @import { Client } from "../../alcove.js" */
/** @import { IconName } from "../icons.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{icon: IconName, text: string}} Suggestion */
/** @typedef {{paths: string[], isRepository: boolean}} Glance `paths` has the shallowest first. */

const MOST_SUGGESTIONS = 4;
// A glance at the top of the project is enough, and must not keep a large one busy.
const MOST_DIRECTORIES = 20;
const MOST_FILES = 2000;
const SETTLE_MS = 400;

/** Hidden files, Office's locks, other people's code, and names with characters that cannot be seen. */
const PASSED_OVER = /^(\.|~\$|(node_modules|vendor|venv|__pycache__)$)|\p{C}/u;
const DOCUMENT = /\.(pdf|docx|odt|rtf|pptx|odp|eml|msg)$/i;
const TABLE = /\.(xls[xm]|ods|[ct]sv)$/i;
const PHOTO = /\.(jpe?g|heic)$/i;
const NOTE = /\.(md|markdown|txt)$/i;
const CODE = /\.([cm]?[jt]sx?|go|py|rs|java|kt|swift|rb|php|cs|c|cc|cpp)$/i;
const NAMED_BY_DATE = /(19|20)\d\d|(^|\/)\d\d$/;

/**
 * A click puts the request into the prompt box, where it can still be changed.
 * @param {{client: Client, readOnly: boolean, draft: Draft, onChosen: () => void}} props
 */
export function Suggestions({ client, readOnly, draft, onChosen }) {
  const [changes, changed] = useCounter();
  useLayoutEffect(() => client.on("files", throttle(SETTLE_MS, changed)), [client]);
  useListener(window, "focus", changed);
  const { value: seen } = useLatest(() => glance(client), [changes]);
  const suggestions = seen ? suggest(seen, readOnly) : [];
  if (suggestions.length === 0) return null;

  /** @param {string} text takes the place of another suggestion, but never of the user's own words */
  function choose(text) {
    const own = draft.text.split("\n").filter((line) => !suggestions.some((other) => other.text === line));
    draft.set({ text: own.join("").trim() ? [...own, text].join("\n") : text });
    onChosen();
  }
  return html`<ul class="suggestions list" aria-label="Suggestions">
    ${suggestions.map(
      ({ icon, text }) => html`<li key=${text}>
        <button type="button" onClick=${() => choose(text)}><${Icon} name=${icon} /><span>${text}</span></button>
      </li>`,
    )}
  </ul>`;
}

/**
 * @param {Client} client
 * @returns {Promise<Glance>}
 */
async function glance(client) {
  /** @type {Glance} */
  const seen = { paths: [], isRepository: false };
  const waiting = [""];
  for (let next = 0; next < Math.min(waiting.length, MOST_DIRECTORIES) && seen.paths.length < MOST_FILES; next++) {
    const path = waiting[next];
    // The tree says why a directory cannot be listed.
    const listing = await client.call("files.list", { path }).catch(() => null);
    /** @param {string[] | null} [names] */
    const pathsOf = (names) =>
      (names ?? []).flatMap((name) => (PASSED_OVER.test(name) ? [] : join(path, name))).slice(0, MOST_FILES);
    seen.paths.push(...pathsOf(listing?.files));
    waiting.push(...pathsOf(listing?.directories));
    seen.isRepository ||= !path && Boolean(listing?.directories?.includes(".git"));
  }
  return seen;
}

/**
 * @param {Glance} seen
 * @param {boolean} readOnly
 * @returns {Suggestion[]}
 */
export function suggest({ paths, isRepository }, readOnly) {
  const [documents, tables, photos, notes, code] = [DOCUMENT, TABLE, PHOTO, NOTE, CODE].map((kind) =>
    paths.filter((path) => kind.test(path)),
  );
  const isProgram = code.length > documents.length + tables.length;
  const pile = fullest(documents, 2);
  // A program's pictures are where its code looks for them.
  const album = !readOnly && !isProgram && fullest(photos.filter(isUnsorted), 3);
  const single =
    documents.find((path) => parentOf(path) !== pile?.directory) ??
    notes.find((path) => /^readme\./i.test(nameOf(path))) ??
    notes[0] ??
    documents[0];

  /** @type {Suggestion[]} */
  const found = [];
  /** @type {(icon: IconName, text: string) => unknown} */
  const offer = (icon, text) => found.push({ icon, text });
  if (isProgram) offer("thought", `Explain ${code.length > 1 ? "how the code here is laid out" : named(code[0])}`);
  if (pile) offer("search", `For each document in ${pile.name}, say what it is about and which dates matter`);
  if (tables[0]) offer("chart", `Draw a chart of the main figures in ${named(tables[0])}`);
  if (album) offer("image", `Sort the photos in ${album.name} into a folder for each month`);
  if (single) offer("file", `Summarise ${named(single)}`);
  if (isRepository) offer("branch", "What did the latest commits change?");
  if (paths.length >= 10) offer("copy", "Are any of these files duplicates?");
  return found.slice(0, MOST_SUGGESTIONS);
}

/** @param {string} photo */
const isUnsorted = (photo) => !NAMED_BY_DATE.test(parentOf(photo));

/** @param {string} path */
const named = (path) => (/\s/.test(path) ? `"${path}"` : path);

/**
 * The directory that has the most of these files, if it has enough.
 * @param {string[]} paths
 * @param {number} least
 */
function fullest(paths, least) {
  const [directory = "", files = []] =
    [...Map.groupBy(paths, parentOf)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  return files.length >= least ? { directory, name: directory ? named(directory) : "this folder" } : null;
}
