// What to highlight in a file that was opened at a passage, a line or a page.
import { useLoaded } from "../hooks.js";
import { html } from "../preact.js";
import { useEditors } from "./editors.js";
import { Bar } from "./notices.js";

/** @import { Located } from "../../protocol.js" */
/** @import { Place } from "./editors.js" */
/** @import { OpenFile } from "./file.js" */

/** @type {WeakSet<object>} */
const visited = new WeakSet();

/**
 * True only once for a place, so that coming back to a tab does not scroll it again.
 * @param {Place | null} place
 */
export const firstVisit = (place) => Boolean(place && !visited.has(place) && visited.add(place));

/**
 * Has the core find the file's place in its text. Gives nothing until then, or if it is not wanted.
 * @param {OpenFile} file
 * @param {unknown} wanted
 * @returns {Located | undefined}
 */
export function useMarks({ path, place, disk }, wanted) {
  const { host } = useEditors();
  const { value } = useLoaded(async () => {
    if (!place || !wanted) return null;
    const { line, page, sheet, cell, passage } = place;
    // A file that has no text says so in its own view.
    const located = await host
      .call("files.locate", { path, line, page, sheet, cell, passage })
      .catch(() => ({ marks: [], found: false }));
    return { place, located };
  }, [place, Boolean(wanted), disk?.version, disk?.modified]);
  return value?.place === place ? value.located : undefined;
}

/**
 * Says what was to be highlighted, where that could not be done.
 * @param {{place: Place | null, why: string | false | undefined}} props
 */
export function Unmarked({ place, why }) {
  const LONGEST = 240;
  const passage = place?.passage ?? "";
  const shown = passage.length > LONGEST ? `${passage.slice(0, LONGEST)}…` : passage;
  return why && passage ? html`<${Bar} tone="info" text="${why}: “${shown}”" />` : null;
}

export const NOT_FOUND = "These words were not found in the file as it is now";
