// Scrolling, and telling whether the viewport still shows what it did.

import { findCover, topModal } from "./dialogs.js";
import { childrenOf, elementAt, lineageOf } from "./dom.js";
import { currentRoute, resolve } from "./entries.js";

/** @import { Viewport } from "./protocol.js" */

/** @returns {Viewport} */
export function measureViewport() {
  const parts = [0.1, 0.5, 0.9];
  const panes = parts.flatMap((across) =>
    parts.map((down) =>
      lineageOf(elementAt(across * innerWidth, down * innerHeight)).reduce(
        (scrolled, node) => scrolled + node.scrollTop,
        0,
      ),
    ),
  );
  return {
    size: [innerWidth, innerHeight],
    page: [
      Math.max(document.scrollingElement?.scrollWidth ?? 0, innerWidth),
      Math.max(document.scrollingElement?.scrollHeight ?? 0, innerHeight),
    ],
    scroll: [scrollX, scrollY],
    content: `${currentRoute()} ${panes}`,
  };
}

/**
 * The page if it scrolls and no dialog is over it. Otherwise the largest pane that can be reached.
 * @param {(element: Element) => boolean} scrolls
 */
function mainScroller(scrolls) {
  const page = document.scrollingElement;
  if (page && scrolls(page) && !topModal() && !findCover()) return page;
  /** @type {(element: Element) => Element[]} */
  const panesIn = (element) => [
    ...(element !== page && scrolls(element) ? [element] : []),
    ...childrenOf(element).flatMap((child) => (child instanceof Element ? panesIn(child) : [])),
  ];
  /** @param {Element} pane */
  const areaInView = (pane) => {
    const box = pane.getBoundingClientRect();
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [
      Math.min(box.right, innerWidth) - left,
      Math.min(box.bottom, innerHeight) - top,
    ];
    const middle = width > 0 && height > 0 ? elementAt(left + width / 2, top + height / 2) : null;
    return lineageOf(middle).includes(pane) ? width * height : 0;
  };
  const panes = panesIn(document.documentElement).map((pane) => ({ pane, area: areaInView(pane) }));
  const [largest] = panes.sort((one, other) => other.area - one.area);
  return largest?.area ? largest.pane : page && scrolls(page) ? page : undefined;
}

/**
 * Scrolls the nearest scroller around an element, or else the page's main one.
 * @param {number | null} id
 * @param {boolean} vertical
 * @param {number} pages Negative for up or left.
 * @returns {boolean | null} Whether it moved, or null if nothing scrolls.
 */
export function scrollAround(id, vertical, pages) {
  /** @param {Element} element */
  const scrolls = (element) => {
    const overflows = vertical
      ? element.scrollHeight > element.clientHeight + 1
      : element.scrollWidth > element.clientWidth + 1;
    return (
      overflows &&
      (element === document.scrollingElement ||
        /auto|scroll/.test(getComputedStyle(element)[vertical ? "overflowY" : "overflowX"]))
    );
  };
  const around = (/** @type {Element | null} */ element) => lineageOf(element).find(scrolls);
  const scroller = id === null ? mainScroller(scrolls) : around(resolve(id).subject);
  if (!scroller) return null;
  const before = scroller.scrollTop + scroller.scrollLeft;
  const distance = vertical
    ? { top: scroller.clientHeight * pages }
    : { left: scroller.clientWidth * pages };
  scroller.scrollBy({ ...distance, behavior: "instant" });
  return scroller.scrollTop + scroller.scrollLeft !== before;
}
