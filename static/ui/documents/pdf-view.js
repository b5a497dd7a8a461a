// A PDF as its pages. Only those in view are drawn, at the screen's own resolution.
import { useEditors } from "../editor/editors.js";
import { firstVisit, NOT_FOUND, Unmarked, useMarks } from "../editor/marks.js";
import { Failed, Waiting } from "../editor/notices.js";
import { useCounter, useListener, useLoaded, useObservable, useRedraw } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useEffect, useLayoutEffect, useRef } from "../preact.js";
import { Pages } from "./pdf-pages.js";
import { GAP, useSize, useZoom, ZoomButtons } from "./zoom.js";
import "./style.js";

/** @import { Box } from "../../protocol.js" */
/** @import { OpenFile } from "../editor/file.js" */
/** @import { ViewerProps } from "../editor/viewers.js" */
/** @import { EventOn } from "../preact.js" */
/** @typedef {{page: number, down: number}} Spot `down` is a fraction of the page's height */

const CSS_DPI = 96;
/** Keeps the controls off the end of the last page. */
const FOOT = 64;

/** @type {WeakMap<OpenFile, Spot>} What is at the top of the pane. It holds while sizes change, and while another tab shows. */
const spots = new WeakMap();

/** @param {ViewerProps} props */
export function PDFView({ file }) {
  const { host } = useEditors();
  const { path, disk } = file;
  const [attempt, again] = useCounter();
  const { value: pages, error } = useLoaded(() => {
    const drawn = new Pages((page, dpi) => host.call("pdf.page", { path, page, dpi }));
    return drawn.open(spots.get(file)?.page ?? file.place?.page ?? 1);
  }, [path, disk?.version, attempt]);
  if (error) return html`<${Failed} error=${error} retry=${again} />`;
  return pages ? html`<${Reader} file=${file} pages=${pages} />` : html`<${Waiting} />`;
}

/** @param {{file: OpenFile, pages: Pages}} props */
function Reader({ file, pages }) {
  useObservable(pages);
  const editors = useEditors();
  const redraw = useRedraw();
  const pane = useRef(/** @type {HTMLElement | null} */ (null));
  const size = useSize(pane);
  const zoom = useZoom(file, size.width, pages.usual.width * CSS_DPI);
  // Moving to a screen of another density resizes the window.
  useListener(window, "resize", redraw);
  const dpi = Math.max(Math.floor(zoom.scale * CSS_DPI * devicePixelRatio), 1);
  const layout = layOut(pages, dpi / devicePixelRatio);

  const spot = spots.get(file) ?? { page: 1, down: -1 };
  const top = Math.max(Math.min(layout.offsetOf(spot), layout.height - size.height), 0);
  const [first, last] = [layout.pageAt(top), layout.pageAt(top + size.height)];
  const current = spot.down <= 0 ? Math.min(spot.page, pages.count) : layout.pageAt(top + size.height / 3);
  const inView = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  const near = [...inView, last + 1, first - 1].filter((page) => page >= 1 && page <= pages.count);

  /** @param {Spot} to */
  function go(to) {
    spots.set(file, { ...to, page: Math.min(Math.max(to.page, 1), pages.count) });
    redraw();
  }
  const turnTo = (/** @type {number} */ page) => go({ page, down: -1 });

  // Until the next scroll event, the pane may be ahead of the spot. Only a change of ours moves it.
  const scrolled = useRef(-1);
  useLayoutEffect(() => {
    if (!pane.current || !size.height || Math.abs(top - scrolled.current) < 1) return;
    pane.current.scrollTop = top;
    scrolled.current = pane.current.scrollTop;
  }, [top, size.height]);
  // Zooming keeps the middle of the pane where it is.
  const [extent, lastLeft] = [useRef(0), useRef(0)];
  useLayoutEffect(() => {
    const width = Math.max(layout.width, size.width);
    const middle = extent.current ? (lastLeft.current + size.width / 2) / extent.current : 0.5;
    pane.current?.scrollTo({ left: middle * width - size.width / 2 });
    extent.current = width;
  }, [layout.width]);
  /** @param {EventOn<HTMLElement>} event */
  function onScroll({ currentTarget: { scrollTop, scrollLeft, clientHeight } }) {
    lastLeft.current = scrollLeft;
    if (!clientHeight || scrollTop === scrolled.current) return;
    scrolled.current = scrollTop;
    go(layout.spotAt(scrollTop));
  }

  useEffect(() => void (size.height && pages.want(near, dpi)), [pages, near.join(), dpi, size.height]);
  useLayoutEffect(() => () => pages.want([], 0), [pages]);
  useEffect(() => {
    if (editors.destination?.focus) pane.current?.focus();
    editors.destination = null;
  }, [editors.destination]);

  const { place } = file;
  // The page comes first, since finding the words takes the text of the whole file.
  const ready = useRef(false);
  ready.current ||= !place?.page || pages.pictures.get(current)?.dpi === dpi;
  const { boxes, why } = useBoxes(file, ready.current);
  const arriving = useRef(/** @type {unknown} */ (null));
  useLayoutEffect(() => {
    if (!firstVisit(place)) return;
    arriving.current = place;
    if (place?.page) turnTo(place.page);
  }, [place]);
  const [[markedPage, [box] = []] = []] = boxes ?? [];
  const measured = pages.sizes.has(markedPage ?? 0);
  useLayoutEffect(() => {
    if (arriving.current !== place || !markedPage || !size.height) return;
    // Where a box is can be told only once its page has been drawn.
    if (measured) arriving.current = null;
    if (!box || !measured) return turnTo(markedPage);
    const { width, height } = layout.boxOf(markedPage);
    go({ page: markedPage, down: box.top - size.height / 3 / height });
    pane.current?.scrollTo({ left: box.left * width - GAP });
  }, [boxes, measured, size.height]);

  /** @param {KeyboardEvent & EventOn<HTMLElement>} event */
  function onKeyDown(event) {
    const { scrollWidth, clientWidth } = event.currentTarget;
    const turns = scrollWidth <= clientWidth && { ArrowLeft: current - 1, ArrowRight: current + 1 };
    const page = { ...turns, Home: 1, End: pages.count }[event.key];
    if (page === undefined || event.altKey || event.metaKey) return zoom.onKey(event);
    event.preventDefault();
    turnTo(page);
  }

  return html`<${Unmarked} place=${place} why=${why} />
    <div class="document">
      <div class="pdf-pane" ref=${pane} tabindex="0" role="document" aria-label="Pages of ${file.path}"
        onScroll=${onScroll} onKeyDown=${onKeyDown} onWheel=${zoom.onWheel}>
        <div class="pdf-extent" style=${{ height: `${layout.height}px`, minWidth: `${layout.width}px` }}>
          ${near
            .toSorted((a, b) => a - b)
            .map(
              (page) => html`<${Page} key=${page} pages=${pages} page=${page} boxes=${boxes?.get(page)}
                frame=${layout.boxOf(page)} room=${Math.max(size.width, layout.width)} />`,
            )}
        </div>
      </div>
      <div class="document-controls row" role="group" aria-label="Pages and zoom">
        <${PageNumber} page=${current} count=${pages.count} onTurn=${turnTo} /><hr /><${ZoomButtons} zoom=${zoom} />
      </div>
    </div>`;
}

/**
 * Where each page is, in a column. Edges fall on the screen's pixels, or the pictures would blur.
 * @param {Pages} pages
 * @param {number} inch in CSS pixels
 */
function layOut(pages, inch) {
  const tops = [0];
  let [bottom, widest] = [GAP, 0];
  for (let page = 1; page <= pages.count; page++) {
    const { width, height } = pages.sizeOf(page);
    tops.push(onPixel(bottom));
    bottom += height * inch + GAP;
    widest = Math.max(widest, width * inch);
  }
  const boxOf = (/** @type {number} */ page) => {
    const { width, height } = pages.sizeOf(page);
    return { top: tops[Math.min(page, pages.count)], width: width * inch, height: height * inch };
  };
  const pageAt = (/** @type {number} */ offset) =>
    Math.max(
      tops.findLastIndex((top) => top - GAP <= offset),
      1,
    );
  return {
    width: widest + GAP,
    height: bottom + FOOT,
    boxOf,
    pageAt,
    /** @type {(spot: Spot) => number} A spot of -1 is just above its page. */
    offsetOf: ({ page, down }) => boxOf(page).top + (down === -1 ? -GAP : down * boxOf(page).height),
    /** @type {(offset: number) => Spot} */
    spotAt: (offset) => {
      const { top, height } = boxOf(pageAt(offset));
      return { page: pageAt(offset), down: (offset - top) / height };
    },
  };
}

/** @param {number} length */
const onPixel = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

/**
 * The boxes around the file's passage, by page. A page of a scan is there, with none.
 * @param {OpenFile} file
 * @param {boolean} ready
 */
function useBoxes(file, ready) {
  const { host } = useEditors();
  const { path, place } = file;
  const located = useMarks(file, ready && (place?.passage || place?.line));
  const { value } = useLoaded(async () => {
    /** @type {Map<number, Box[]>} */
    const boxes = new Map();
    for (const { page, passage, nth } of located?.marks ?? []) {
      if (!page) continue;
      // Without them the page is still the right one.
      const found = passage ? await host.call("pdf.boxes", { path, page, passage, nth }).catch(() => []) : [];
      boxes.set(page, [...(boxes.get(page) ?? []), ...(found ?? [])]);
    }
    return { located, boxes };
  }, [located]);
  if (!located || value?.located !== located) return {};
  const [page] = value.boxes.keys();
  const unboxed = [...value.boxes.values()].flat().length === 0;
  return {
    boxes: value.boxes,
    why: located.found ? unboxed && `These words are on page ${page}, but cannot be highlighted there` : NOT_FOUND,
  };
}

/** @param {{pages: Pages, page: number, frame: {top: number, width: number, height: number}, room: number, boxes?: Box[]}} props */
function Page({ pages, page, frame: { top, width, height }, room, boxes = [] }) {
  const { url, error } = pages.pictures.get(page) ?? {};
  const style = {
    top: `${top}px`,
    left: `${onPixel((room - width) / 2)}px`,
    width: `${width}px`,
    height: `${height}px`,
  };
  const percent = (/** @type {number} */ fraction) => `${fraction * 100}%`;
  return html`<div class="pdf-page ${error ? "failed" : ""}" style=${style} data-page=${page} aria-busy=${!url && !error}>
    ${url && html`<img src=${url} alt="Page ${page}" draggable=${false} />`}
    ${error && html`<${Failed} error=${error} retry=${() => pages.retry(page)} />`}
    ${
      url &&
      boxes.map(
        (box) =>
          html`<mark style=${{ left: percent(box.left), top: percent(box.top), width: percent(box.width), height: percent(box.height) }} />`,
      )
    }
  </div>`;
}

/** @param {{page: number, count: number, onTurn: (page: number) => void}} props */
function PageNumber({ page, count, onTurn }) {
  // The field is not tied to the page, or a picture that arrived would undo what is being typed.
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => void (field.current && Object.assign(field.current, { value: page })), [page]);
  /** @param {EventOn<HTMLInputElement>} event */
  function typed({ currentTarget: input }) {
    const wanted = Number.parseInt(input.value, 10);
    input.value = String(page);
    if (!Number.isNaN(wanted)) onTurn(wanted);
  }
  return html`<button class="button quiet small page-back" aria-label="Previous page" title="Previous page (←)"
      disabled=${page <= 1} onClick=${() => onTurn(page - 1)}><${Icon} name="chevron" /></button>
    <input class="input" ref=${field} aria-label="Page" inputmode="numeric" autocomplete="off"
      style=${{ "--digits": String(count).length }} onChange=${typed} onFocus=${() => field.current?.select()} />
    <span class="hint">of ${count.toLocaleString()}</span>
    <button class="button quiet small" aria-label="Next page" title="Next page (→)"
      disabled=${page >= count} onClick=${() => onTurn(page + 1)}><${Icon} name="chevron" /></button>`;
}
