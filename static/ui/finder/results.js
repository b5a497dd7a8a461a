// Runs the search that the form describes, a page at a time.
import { useLayoutEffect, useMemo, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { SearchResult } from "../../protocol.js" */
/** @typedef {{query: string, regex: boolean, glob: string}} Question */
/** @typedef {{question?: Question, pages: SearchResult[], error?: Error}} Answer */

/** Milliseconds without a keystroke before a search starts. */
const PAUSE = 150;
/** Milliseconds between an answer that lacks some documents and the next. */
const RENEW = 1500;

/**
 * The last answer stays until the next is there. While `shown`, it is renewed when files change, and while
 * documents are being read.
 * @param {Client} client
 * @param {Question} question
 * @param {boolean} shown
 */
export function useResults(client, question, shown) {
  const [answer, setAnswer] = useState(/** @type {Answer & {changes?: number}} */ ({ pages: [] }));
  const [wanted, setWanted] = useState({ question, pages: 1 });
  const [changes, setChanges] = useState(0);
  const [outdated, setOutdated] = useState(false);
  useLayoutEffect(() => client.on("files", () => setOutdated(true)), [client]);
  useLayoutEffect(() => {
    if (!answer.pages.at(-1)?.partial) return;
    const timer = setTimeout(() => setOutdated(true), RENEW);
    return () => clearTimeout(timer);
  }, [answer]);

  const pageCount = wanted.question === question ? wanted.pages : 1;
  const fresh = answer.question === question && answer.changes === changes;
  const complete = answer.pages.length >= pageCount || !answer.pages.at(-1)?.more;
  const pending = question.query !== "" && !(fresh && complete);

  // A change waits for the running search, or a file that is written all the time would keep every answer away.
  useLayoutEffect(() => {
    if (!outdated || pending) return;
    setOutdated(false);
    setChanges(changes + 1);
  }, [outdated, pending]);

  useLayoutEffect(() => {
    if (!question.query) setAnswer({ pages: [] });
    if (!pending || !shown) return;
    const overtaken = new AbortController();
    const ask = async () => {
      const outcome = await load(client, question, fresh ? answer.pages : [], pageCount, overtaken.signal);
      if (!overtaken.signal.aborted) setAnswer({ ...outcome, question, changes });
    };
    const timer = setTimeout(ask, fresh ? 0 : PAUSE);
    return () => {
      clearTimeout(timer);
      overtaken.abort();
    };
  }, [question, pageCount, changes, shown]);

  const more = () => setWanted({ question, pages: answer.pages.length + 1 });
  const found = useMemo(() => join(answer.pages), [answer]);
  return { found, error: answer.error, pending, more };
}

/**
 * @param {Client} client
 * @param {Question} question
 * @param {SearchResult[]} known the pages that need not be asked for again
 * @param {number} pageCount
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function load(client, question, known, pageCount, signal) {
  const pages = [...known];
  try {
    do pages.push(await client.call("files.search", { ...question, page: pages.length + 1 }));
    while (pages.length < pageCount && pages.at(-1)?.more && !signal.aborted);
    return { pages };
  } catch (error) {
    return { pages: [], error: /** @type {Error} */ (error) };
  }
}

/**
 * A file's hits may go on from one page to the next.
 * @param {SearchResult[]} pages
 */
function join(pages) {
  const last = pages.at(-1);
  if (!last) return null;
  const byPath = Map.groupBy(
    pages.flatMap(({ files }) => files ?? []),
    ({ path }) => path,
  );
  const files = [...byPath].map(([path, parts]) => ({ path, hits: parts.flatMap(({ hits }) => hits ?? []) }));
  return { ...last, files };
}
