// Telling text that a person could see, or scroll to, from text that is only in the page.

import { boxesOf, childrenOf, lineageOf, parentOf, writtenText } from "./dom.js";
import { resolve } from "./entries.js";
import { CONTAINERS, DIALOGS, NAMED_BY_VALUE, NEVER_SHOWN, labelsOf, roleOf } from "./semantics.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Anything thinner, in pixels, is a way of hiding text from all but screen readers. */
const MIN_SIDE = 2;

/** @param {Box} box */
const hasArea = (box) => box.right - box.left >= MIN_SIDE && box.bottom - box.top >= MIN_SIDE;

/**
 * @param {Box} one
 * @param {Box} other
 * @returns {Box}
 */
const overlap = (one, other) => ({
  left: Math.max(one.left, other.left),
  top: Math.max(one.top, other.top),
  right: Math.min(one.right, other.right),
  bottom: Math.min(one.bottom, other.bottom),
});

/**
 * The box that an element's `clip` or `clip-path` leaves, for the shapes that pages hide with.
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @returns {Box | null}
 */
function shapeOf(box, style) {
  const isPositioned = style.position === "absolute" || style.position === "fixed";
  const clip =
    style.clipPath === "none" && isPositioned ? style.getPropertyValue("clip") : style.clipPath;
  const [, shape, list = ""] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(clip) ?? [];
  const lengths = list.split(/[\s,]+/);
  /** @type {(length: string, size: number) => number} */
  const pixels = (length, size) => parseFloat(length) * (length.endsWith("%") ? size / 100 : 1);
  const xOf = (/** @type {string} */ length) => box.left + pixels(length, box.width);
  const yOf = (/** @type {string} */ length) => box.top + pixels(length, box.height);
  const [top, right = top, bottom = top, left = right] = lengths;
  let kept = null;
  if (shape === "rect") {
    kept = { left: xOf(left), top: yOf(top), right: xOf(right), bottom: yOf(bottom) };
  } else if (shape === "inset") {
    const [across, down] = [pixels(right, box.width), pixels(bottom, box.height)];
    kept = { left: xOf(left), top: yOf(top), right: box.right - across, bottom: box.bottom - down };
  } else if (shape === "polygon") {
    const xs = lengths.filter((_, at) => at % 2 === 0).map(xOf);
    const ys = lengths.filter((_, at) => at % 2 === 1).map(yOf);
    kept = {
      left: Math.min(...xs),
      top: Math.min(...ys),
      right: Math.max(...xs),
      bottom: Math.max(...ys),
    };
  } else if ((shape === "circle" || shape === "ellipse") && parseFloat(top) === 0) {
    kept = { left: 0, top: 0, right: 0, bottom: 0 };
  }
  return kept && !Object.values(kept).some(Number.isNaN) ? kept : null;
}

/**
 * Where `box` can be brought to within an element that cuts off its overflow.
 * @param {Box} box
 * @param {Element} element
 * @param {Box} view The part of the element that shows its content.
 * @param {{overflowX: string, overflowY: string, direction: string}} style
 */
function scrolledIntoView(box, element, view, { overflowX, overflowY, direction }) {
  /** @type {(overflow: string, hidden: number) => number} */
  const reach = (overflow, hidden) => {
    if (overflow === "visible") return Infinity;
    return overflow === "auto" || overflow === "scroll" ? hidden : 0;
  };
  const across = element.scrollWidth - element.clientWidth;
  const down = element.scrollHeight - element.clientHeight;
  const hiddenLeft = element.scrollLeft + (direction === "rtl" ? across : 0);
  // A reversed column, such as a chat's, scrolls to negative positions.
  const isReversed = getComputedStyle(element).flexDirection === "column-reverse";
  const hiddenAbove = element.scrollTop + (isReversed ? down : 0);
  const reachable = overlap(box, {
    left: view.left - reach(overflowX, hiddenLeft),
    top: view.top - reach(overflowY, hiddenAbove),
    right: view.right + reach(overflowX, across - hiddenLeft),
    bottom: view.bottom + reach(overflowY, down - hiddenAbove),
  });
  const isOutside = hasArea(reachable) && !hasArea(overlap(reachable, view));
  return isOutside && overflowX !== "visible" && overflowY !== "visible" ? view : reachable;
}

/**
 * Whether any of `box`, which lies in `holder`, is left by the elements around it.
 * @param {Box} box
 * @param {Element} holder
 */
function isReachable(box, holder) {
  const { body, documentElement: root } = document;
  // The page's scrolling is the root's, which takes the body's overflow if it has none of its own.
  const scroller = getComputedStyle(root).overflow === "visible" && body ? body : root;
  let position = "static";
  for (const element of lineageOf(holder)) {
    const style = getComputedStyle(element);
    const rect = element.getBoundingClientRect();
    const escapes =
      style.transform === "none" &&
      (position === "fixed" || (position === "absolute" && style.position === "static"));
    if (!escapes) position = style.position;
    const cutsOff = style.overflow !== "visible" && !["inline", "contents"].includes(style.display);
    if (cutsOff && !escapes && element !== root && element !== scroller)
      box = scrolledIntoView(box, element, rect, style);
    box = overlap(box, shapeOf(rect, style) ?? box);
  }
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  if (position === "fixed") return hasArea(overlap(box, viewport));
  const { overflowX, overflowY, direction } = getComputedStyle(scroller);
  // A dialog stops the page from scrolling down only while it is open.
  const isLocked = [...document.querySelectorAll(DIALOGS)].some((open) => open.checkVisibility());
  const page = {
    overflowX: overflowX === "visible" ? "auto" : overflowX,
    overflowY: overflowY === "visible" || isLocked ? "auto" : overflowY,
    direction,
  };
  return hasArea(scrolledIntoView(box, document.scrollingElement ?? root, viewport, page));
}

/**
 * Whether a filter has made it clear, or it is on the far side of a card that can be turned over.
 * @param {Element} holder
 */
function isUnpainted(holder) {
  let isTurned = false;
  for (const style of lineageOf(holder)
    .reverse()
    .map((element) => getComputedStyle(element))) {
    if (style.transform !== "none" && new DOMMatrix(style.transform).m33 < 0) isTurned = !isTurned;
    if (isTurned && style.backfaceVisibility === "hidden") return true;
    if (style.filter.includes("opacity(0)")) return true;
  }
  return false;
}

/** @param {Node} node */
export function isSeen(node) {
  const holder = node instanceof Element ? node : parentOf(node);
  const boxed = lineageOf(holder).find(
    (element) => getComputedStyle(element).display !== "contents",
  );
  if (!holder || !boxed?.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return false;
  return !isUnpainted(holder) && boxesOf(node).some((box) => isReachable(box, holder));
}

/** @param {Text} text */
function isLegible(text) {
  const holder = parentOf(text);
  // What is in an editor may be what we typed, which proves nothing.
  if (!holder || (holder instanceof HTMLElement && holder.isContentEditable)) return false;
  const isClear = /^rgba\(.*, 0\)$/.test(getComputedStyle(holder).color);
  const isPainted = () =>
    lineageOf(holder).some((element) => getComputedStyle(element).backgroundClip === "text");
  return (!isClear || isPainted()) && isSeen(text);
}

/**
 * @param {Node} node
 * @returns {string}
 */
function textIn(node) {
  if (node instanceof Text) return !node.data.trim() || isLegible(node) ? writtenText(node) : "";
  if (
    !(node instanceof Element) ||
    NEVER_SHOWN.has(node.localName) ||
    node.matches("select,textarea")
  )
    return "";
  const text = childrenOf(node).map(textIn).join("");
  return getComputedStyle(node).display === "inline" && node.localName !== "br"
    ? text
    : ` ${text} `;
}

/**
 * The part of an entry's label that a person could see. A tooltip or a placeholder is none of it.
 * @param {number} id
 */
export function seenText(id) {
  const { subject, texts } = resolve(id);
  if (texts) return texts.map(textIn).join("");
  const role = roleOf(subject);
  if (subject instanceof HTMLInputElement && role === "button")
    return isSeen(subject) ? subject.value : "";
  const captions = [...(subject.ariaLabelledByElements ?? []), ...labelsOf(subject)];
  if (captions.length || NAMED_BY_VALUE.has(role)) return captions.map(textIn).join(" ");
  const isContainer = CONTAINERS.has(role);
  const shown = isContainer ? subject.querySelector(":scope > legend") : subject;
  return shown ? textIn(shown) : "";
}
