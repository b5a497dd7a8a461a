// The preview of a Markdown file, with the project's pictures and with links to its other files.
import { Marked } from "../../vendor/marked.js";
import { useEditors } from "../editor/editors.js";
import { isMarkdown, join } from "../files/paths.js";
import { statAll } from "../links.js";
import { inertMarkdown, Markdown } from "../markdown.js";
import { html, useEffect, useRef } from "../preact.js";
import { coalesce } from "../scheduling.js";
import { headingAt, resolve } from "./address.js";
import { Picture, pictureSyntax } from "./pictures.js";

/** @import { FileStat } from "../../protocol.js" */
/** @import { Editors, Place } from "../editor/editors.js" */
/** @typedef {{paths: string[], follow: (file?: FileStat) => void}} Follower It is told of the first path that is a file. */

const parser = new Marked(inertMarkdown, pictureSyntax);

/** @param {import("../editor/viewers.js").ViewerProps} props */
export function MarkdownView({ file }) {
  const editors = useEditors();
  const page = useRef(/** @type {HTMLElement | null} */ (null));
  // After the paint: by then a hidden pane has its size.
  useEffect(() => {
    if (!editors.destination || editors.current !== file || !page.current) return;
    goTo(page.current, editors.destination);
    editors.destination = null;
  }, [editors.destination]);
  return html`<div ref=${page} class="editor-page" tabindex="0" role="document" aria-label="Preview of ${file.path}">
    <${Markdown} key=${file.path} text=${file.buffer?.text} parser=${parser}
      onDrawn=${(/** @type {HTMLElement} */ drawn) => connect(drawn, file.path, editors)} />
  </div>`;
}

/** @type {(page: HTMLElement, place: Place) => void} */
function goTo(page, { heading, focus }) {
  const found = heading ? headingAt(page, heading) : null;
  if (found) found.tabIndex = -1;
  if (focus) (found ?? page).focus({ preventScroll: true });
  if (found) found.scrollIntoView();
  else if (heading !== undefined) page.scrollTop = 0;
}

/**
 * Keeps the links and pictures in step with the files. Returns a function that stops that.
 * @param {HTMLElement} drawn
 * @param {string} from the path of the Markdown file
 * @param {Editors} editors
 */
function connect(drawn, from, editors) {
  const { client } = editors;
  /** @param {string} selector */
  const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (drawn.querySelectorAll(selector))];
  const pictures = new Map(all("[data-picture]").map((element) => [element, new Picture(client, element)]));
  /** @type {Follower[]} */
  const followers = all("[data-target]").map((label) => link(label, from, editors));
  for (const picture of pictures.values()) {
    const path = resolve(picture.address, from)?.path;
    followers.push({ paths: path ? [path] : [], follow: (file) => picture.follow(file) });
  }

  const nearness = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) pictures.get(/** @type {HTMLElement} */ (target))?.approach();
      }
    },
    { root: drawn.parentElement, rootMargin: "100% 0px" },
  );
  for (const element of pictures.keys()) nearness.observe(element);

  const paths = [...new Set(followers.flatMap(({ paths }) => paths))];
  const look = coalesce(async () => {
    const found = await statAll(client, paths).catch(() => []);
    const files = new Map(found.flatMap((file, index) => (file.kind === "file" ? [[paths[index], file]] : [])));
    for (const { paths, follow } of followers) follow(paths.map((path) => files.get(path)).find(Boolean));
  });
  look();
  const stop = client.on("files", look);
  return () => {
    stop();
    nearness.disconnect();
  };
}

/**
 * Makes a label a link for as long as it leads to a file. As on GitHub, a directory stands for its README, and a wiki's
 * page needs no extension.
 * @type {(label: HTMLElement, from: string, editors: Editors) => Follower}
 */
function link(label, from, editors) {
  const target = label.dataset.target ? resolve(label.dataset.target, from) : null;
  const anchor = Object.assign(document.createElement("a"), { href: "#", className: "file-link" });
  return {
    paths: target ? [target.path || ".", join(target.path, "README.md"), `${target.path}.md`] : [],
    follow(file) {
      if (!file || !target) return anchor.replaceWith(label);
      anchor.title = `Open ${file.path}`;
      anchor.onclick = (event) => {
        event.preventDefault();
        editors.open(file.path, placeIn(file.path, target.fragment));
      };
      if (anchor.contains(label)) return;
      label.replaceWith(anchor);
      anchor.append(label);
    },
  };
}

/** @type {(path: string, fragment: string) => Place} */
function placeIn(path, fragment) {
  const [, line, page] = /^(?:L(\d+)(?:-L?\d+)?|page=(\d+))$/.exec(fragment) ?? [];
  if (line || page) return line ? { line: Number(line) } : { page: Number(page) };
  return isMarkdown(path) ? { heading: fragment } : {};
}
