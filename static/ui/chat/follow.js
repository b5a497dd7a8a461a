import { useLayoutEffect, useRef, useState } from "../preact.js";

/** How close to the end, in pixels, still counts as being there. */
const SLACK = 24;

/** Keeps a scrolling element at its end as its content grows, but only while the reader is there. */
export function useFollow() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useRef(true);
  const [away, setAway] = useState(false);

  /** @param {boolean} follow */
  function setFollowing(follow) {
    following.current = follow;
    setAway(!follow);
  }

  function toEnd() {
    setFollowing(true);
    ref.current?.scrollTo(0, ref.current.scrollHeight);
  }

  useLayoutEffect(() => {
    const view = /** @type {HTMLElement} */ (ref.current);
    let top = 0;
    let width = view.clientWidth;
    // Content may grow before a scroll event is delivered, so only moving up counts as leaving. A new width
    // moves it too, while the content reflows.
    const locate = () => {
      if (view.scrollHeight - view.scrollTop - view.clientHeight < SLACK) setFollowing(true);
      else if (view.scrollTop < top && view.clientWidth === width) setFollowing(false);
      [top, width] = [view.scrollTop, view.clientWidth];
    };
    view.addEventListener("scroll", locate);
    // Opening a fold is reading: it must not slide out from under the pointer.
    view.addEventListener("click", ({ target }) => {
      if (/** @type {Element} */ (target).closest("summary")) following.current = false;
    });
    const observer = new ResizeObserver(() => {
      locate();
      if (following.current) toEnd();
      else setAway(true);
      top = view.scrollTop;
    });
    for (const element of [view, ...view.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  return { ref, away, toEnd };
}
