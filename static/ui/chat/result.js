// A tool's result, with its paths and line numbers as links.
import { FileLink, lineLink, useLinksTo } from "../links.js";
import { html } from "../preact.js";

const NUMBERED = /^(\d+)(\t.*)/s;

/**
 * Numbered lines belong to `path`. A search has no such path: it names each file above its lines.
 * @param {{text?: string, path?: string}} props
 */
export function ResultText({ text = "", path }) {
  const lines = text.split(/(?<=\n)/);
  if (path) return html`<${NumberedLines} path=${path} lines=${lines} />`;
  /** @type {string[][]} each a line without a number, then those with one */
  const groups = [];
  for (const line of lines) {
    if (NUMBERED.test(line) && groups.length > 0) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return groups.map(([heading, ...hits]) => {
    if (hits.length === 0) return heading;
    const file = heading.slice(0, -1);
    return html`<${FileLink} path=${file} line=${Number.parseInt(hits[0], 10)}>${file}<//>${"\n"}
      <${NumberedLines} path=${file} lines=${hits} />`;
  });
}

/** @param {{path: string, lines: string[]}} props */
function NumberedLines({ path, lines }) {
  const links = useLinksTo(path);
  return lines.map((line) => {
    const [, number, rest] = NUMBERED.exec(line) ?? [];
    return number ? [lineLink(links, path, Number(number)), rest] : line;
  });
}
