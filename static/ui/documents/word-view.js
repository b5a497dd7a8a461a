// A Word file with its formatting, in a frame where no script runs and from which nothing can be fetched.
import { useEditors } from "../editor/editors.js";
import { firstVisit, NOT_FOUND, Unmarked, useMarks } from "../editor/marks.js";
import { Placeholder, Waiting } from "../editor/notices.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../preact.js";
import { format } from "./word-format.js";
import { rangesOf } from "./word-passage.js";
import { spellOutSymbols } from "./word-symbols.js";
import { GAP, useSize, useZoom, ZoomButtons } from "./zoom.js";
import "./style.js";

/** @import { OpenFile } from "../editor/file.js" */
/** @import { ViewerProps } from "../editor/viewers.js" */
/** @import { Zoom } from "./zoom.js" */
/** @typedef {{page: Document, width: number}} Shown */

/** The frame shares the page's origin, so that the page can fill it and highlight in it. It has no script to misuse that. */
const SANDBOX = "allow-same-origin";
const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src blob: data:; form-action 'none'; base-uri 'none'";
const SHELL = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>
  html { color-scheme: light dark; overflow-y: scroll; scrollbar-width: thin }
  body { width: fit-content; margin: ${GAP}px auto 64px; color-scheme: light; font: 11pt Calibri, Carlito, sans-serif }
  body .docx-wrapper { padding: 0; background: none }
  body .docx-wrapper > section.docx { margin-bottom: ${GAP}px; box-shadow: 0 0 0 1px #0000001a, 0 1px 4px #00000026; hyphens: manual }
  body .docx-wrapper > section.docx:not([style*=width]) { width: 8.5in; min-height: 11in; padding: 1in }
  ins { color: #146c30 } del { color: #b4232c }
  [data-bookmark] { cursor: pointer }
  ::highlight(passage) { background: #ffe27a; color: #000 }
</style>`;

/** @type {WeakMap<OpenFile, number>} How far down each file was scrolled, as a fraction. */
const depths = new WeakMap();

/** @param {ViewerProps} props */
export function WordView({ file }) {
  const editors = useEditors();
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  const { shown, error } = useFormatted(file, holder);
  const size = useSize(holder);
  const room = size.width && shown?.page.documentElement.clientWidth;
  const zoom = useZoom(file, room ?? 0, shown?.width ?? 0);
  useInput(file, shown, zoom);
  useLayoutEffect(() => {
    if (!shown) return;
    const { body, documentElement: root } = shown.page;
    const across = (root.scrollLeft + root.clientWidth / 2) / root.scrollWidth;
    body.style.zoom = String(zoom.scale);
    root.scrollLeft = across * root.scrollWidth - root.clientWidth / 2;
    root.scrollTop = (depths.get(file) ?? 0) * root.scrollHeight;
  }, [shown, zoom.scale]);
  useEffect(() => {
    if (!shown) return;
    if (editors.destination?.focus) shown.page.defaultView?.focus();
    editors.destination = null;
  }, [editors.destination, shown]);

  const { place } = file;
  const located = useMarks(file, place?.passage || place?.line);
  const [unseen, setUnseen] = useState(false);
  useEffect(() => {
    const ranges = shown && located && size.height ? rangesOf(shown.page, located.marks ?? []) : null;
    setUnseen(ranges?.length === 0);
    if (!shown || !ranges?.length) return;
    const frame = /** @type {typeof window} */ (shown.page.defaultView);
    frame.CSS.highlights.set("passage", new frame.Highlight(...ranges));
    const { top, left } = ranges[0].getBoundingClientRect();
    if (firstVisit(place)) frame.scrollBy(left - size.width / 3, top - size.height / 3);
    return () => frame.CSS?.highlights?.delete("passage");
  }, [shown, located, size.height > 0]);
  const why = located && (located.found ? unseen && "Only the extracted text has these words" : NOT_FOUND);

  return html`<${Unmarked} place=${place} why=${!error && why} />
    <div class="document">
      <div class="word-pane" ref=${holder} inert=${!shown} />
      ${
        error
          ? html`<${Placeholder} icon="alert" text=${error.message} role="alert">
              <button class="button" onClick=${() => file.show("source")}>Show its text</button>
            <//>`
          : !shown && html`<${Waiting} />`
      }
      ${shown && html`<div class="document-controls row" role="group" aria-label="Zoom"><${ZoomButtons} zoom=${zoom} /></div>`}
    </div>`;
}

/**
 * Puts a frame with the document into an element.
 * @param {OpenFile} file
 * @param {{current: HTMLElement | null}} holder
 */
function useFormatted({ path, disk }, holder) {
  const { host } = useEditors();
  const [outcome, setOutcome] = useState(/** @type {{shown?: Shown, error?: Error}} */ ({}));
  useLayoutEffect(() => {
    const life = new AbortController();
    const frame = Object.assign(document.createElement("iframe"), { sandbox: SANDBOX, srcdoc: SHELL, title: path });
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
    async function fill() {
      const nodes = await format((await host.call("files.read", { path })).data, life.signal);
      await loaded;
      const page = /** @type {Document} */ (frame.contentDocument);
      page.body.append(...nodes);
      spellOutSymbols(page);
      const widths = [...page.querySelectorAll("section")].map((section) => section.offsetWidth);
      return { shown: { page, width: widths.reduce((widest, width) => Math.max(widest, width), 0) } };
    }
    setOutcome({});
    holder.current?.append(frame);
    fill()
      .catch((error) => ({ error }))
      .then((result) => life.signal.aborted || setOutcome(result));
    return () => {
      life.abort();
      frame.remove();
    };
  }, [path, disk?.version]);
  return outcome;
}

/**
 * Events do not leave a frame, so the page listens inside it.
 * @param {OpenFile} file
 * @param {Shown | undefined} shown
 * @param {Zoom} zoom
 */
function useInput(file, shown, zoom) {
  const latest = useRef(zoom);
  latest.current = zoom;
  useLayoutEffect(() => {
    if (!shown) return;
    const { page } = shown;
    page.addEventListener("wheel", (event) => latest.current.onWheel(event), { passive: false });
    page.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = page.documentElement;
      if (clientHeight) depths.set(file, scrollTop / scrollHeight);
    });
    page.addEventListener("keydown", (event) => {
      latest.current.onKey(event);
      // The workbench's shortcuts go on working.
      if (!page.defaultView?.frameElement?.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
    });
    page.addEventListener("click", ({ target }) => {
      const name = /** @type {Element} */ (target).closest("[data-bookmark]")?.getAttribute("data-bookmark");
      const bookmark = name && page.getElementById(name);
      if (bookmark) page.defaultView?.scrollBy(0, bookmark.getBoundingClientRect().top - GAP);
    });
  }, [shown]);
}
