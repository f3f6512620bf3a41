// Whether an element with no role is something that a person would press.

import { shadowOf } from "./dom.js";
import { isListedControl } from "./entries.js";
import { hasListener, noteListeners } from "./examined.js";
import { INTERACTIVE, roleOf, textOf } from "./semantics.js";

const MAX_CHARS = 200;
const MIN_SIDE = 8;

/** @param {Element} element */
export const holdsControls = (element) =>
  (element.firstElementChild !== null && element.querySelector(INTERACTIVE) !== null) ||
  Boolean(shadowOf(element)?.querySelector(INTERACTIVE));

/**
 * Whether it listens only on behalf of the things in it, or is too small or too large to be one control.
 * @param {Element} element
 * @returns {boolean}
 */
function delegates(element) {
  const { width, height } = element.getBoundingClientRect();
  // A sliver, as at the edge of each cell of a grid, is for resizing.
  if (Math.min(width, height) < MIN_SIDE || width * height > (innerWidth * innerHeight) / 4)
    return true;
  const parts = [...element.children];
  const hasOwnText = [...element.childNodes].some((it) => it instanceof Text && it.data.trim());
  if (hasOwnText || !parts.length) return false;
  if (parts.length === 1)
    return !parts[0].matches("svg") && parts[0].childElementCount > 0 && delegates(parts[0]);
  const [{ localName, classList }] = parts;
  return (
    parts.every(hasListener) ||
    parts.every((part) => part.localName === localName && part.classList[0] === classList[0])
  );
}

/**
 * A slider's handle often has only a place in the order of Tab.
 * @param {Element} element
 */
const isHandle = (element) => !element.firstChild && element.getAttribute("tabindex") === "0";

/**
 * Whether it gives a sign of its own, as opposed to a cursor that it may have inherited.
 * @param {Element} element
 */
export function listensForItself(element) {
  return (hasListener(element) || isHandle(element)) && !delegates(element);
}

/**
 * Whether its parts have to be listed instead, so that a click on one touches no other.
 * @param {Element} element
 */
export const isMoreThanOneThing = (element) =>
  element.matches("html,body") ||
  holdsControls(element) ||
  element.querySelector("li + li, tr + tr") !== null ||
  textOf(element).length > MAX_CHARS;

/** @param {Element} element */
export const holdsListeners = (element) =>
  element.firstElementChild !== null &&
  [...element.querySelectorAll("*")].some((part) => hasListener(part) || isHandle(part));

/**
 * Takes in nodes that listen for a press, and says whether a read could now differ.
 * @param {Node[]} nodes
 */
export const adoptListeners = (...nodes) =>
  noteListeners(nodes).some((element) => {
    const role = roleOf(element);
    if (role) return role === "img" || role === "heading";
    // One with a pointer for its cursor is listed already, unless it only gathers others.
    if (isListedControl(element) && !holdsListeners(element)) return false;
    return listensForItself(element) && !isMoreThanOneThing(element);
  });
