// What only DevTools can tell of an element: its closed shadow root, and whether it has listeners.
//
// A read notes the elements that are new to it. The server then asks the browser, and has the page
// read again if the answer changes anything.

import { allElements, closedRoots, shadowOf } from "./dom.js";
import { INTERACTIVE } from "./semantics.js";

/** Beside custom elements, only these can have a shadow root of the page's own. */
const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(
    " ",
  ),
);

/** The elements that the latest read met for the first time. @type {Element[]} */
let fresh = [];
/** @type {WeakSet<Element>} */
const examined = new WeakSet();
/** Those that were drawn, and that a read did not go into, such as the parts of a button. @type {WeakSet<Element>} */
const passedOver = new WeakSet();
/** @type {WeakSet<Element>} */
const listening = new WeakSet();
/** How far the page had loaded when it was last examined. */
let examinedAt = "";

/** A script that arrives late may add listeners to elements that were there already. */
const progress = () => `${document.readyState} ${performance.getEntriesByType("resource").length}`;

/** @param {Element} element */
const mayHost = (element) =>
  (HOSTS.has(element.localName) || element.localName.includes("-")) && !shadowOf(element);

/**
 * One that shows nothing yet may still get a root.
 * @param {Element} element
 */
const isReady = (element) =>
  element.localName.includes("-")
    ? element.matches(":defined")
    : element.firstChild !== null || element.getBoundingClientRect().height > 0;

/**
 * Whether a read would have the browser look for a closed root on it.
 * @param {Element} element
 */
export const mayHideRoot = (element) =>
  mayHost(element) &&
  !examined.has(element) &&
  !passedOver.has(element) &&
  element.checkVisibility() &&
  isReady(element);

export const beginNoting = () => void (fresh = []);

/** @param {Element} element */
export function noteElement(element) {
  if (!examined.has(element) && isReady(element)) fresh.push(element);
}

/** How many new elements could have a closed root, or null if there is nothing to examine. */
export const countUnexamined = () =>
  fresh.length || progress() !== examinedAt ? fresh.filter(mayHost).length : null;

/** @param {boolean} wantsHosts Whether to give those of the new elements that could have a root. */
export function takeUnexamined(wantsHosts) {
  examinedAt = progress();
  fresh.forEach((element) => examined.add(element));
  for (const element of allElements()) if (mayHideRoot(element)) passedOver.add(element);
  return fresh.splice(0).filter((element) => wantsHosts && mayHost(element));
}

/**
 * Notes nodes that listen for a press, and gives those of them that a read has met, or has passed
 * over as parts of something that only looked like one control.
 * @param {Node[]} nodes
 */
export function noteListeners(nodes) {
  const elements = nodes.filter((node) => node instanceof Element);
  elements.forEach((element) => listening.add(element));
  return elements.filter(
    (it) => examined.has(it) || (it.checkVisibility() && !it.closest(INTERACTIVE)),
  );
}

/** @param {Element} element */
export const hasListener = (element) => listening.has(element);

/** @param {ShadowRoot} root */
export const adoptRoot = (root) => void closedRoots.set(root.host, root);
