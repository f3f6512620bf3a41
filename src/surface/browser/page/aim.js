// Finding where to click.

import { boxesOf, clean, elementAt, lineageOf, parentOf, shadowOf } from "./dom.js";
import { ensureUsable, hasLeftRecord, isListedControl, resolve } from "./entries.js";
import { arm } from "./guard.js";
import { nextGeneration } from "./records.js";
import { Refusal } from "./refusal.js";
import {
  CONTAINERS,
  INTERACTIVE,
  NAMED_BY_VALUE,
  labelsOf,
  nameOf,
  roleOf,
  textOf,
} from "./semantics.js";
import { nextFrame } from "./timing.js";

/** @import { Entry } from "./entries.js" */

const STEADY_MS = 1000;
/** Where in a box to try, as fractions. */
const PROBES = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.1],
  [0.95, 0.9],
];

/**
 * Whether a press on `hit` belongs to one of `owners` and to no other control inside it.
 * @param {Element | null} hit
 * @param {Element[]} owners
 */
function isInside(hit, owners) {
  for (let node = hit; node; node = parentOf(node)) {
    if (owners.includes(node)) return true;
    // A pop-up may show its value in a field that takes nothing.
    if (node.matches("[role=combobox] > [role=textbox][aria-readonly=true]")) continue;
    if (node.matches(INTERACTIVE) || isListedControl(node)) return false;
  }
  return false;
}

/**
 * @param {Node[]} nodes
 * @param {(hit: Element | null) => boolean} isOurs
 */
function clearPoint(nodes, isOurs) {
  for (const box of nodes.flatMap(boxesOf).slice(0, 8)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [
      Math.min(box.right, innerWidth) - left,
      Math.min(box.bottom, innerHeight) - top,
    ];
    if (width < 2 || height < 2) continue;
    for (const [across, down] of PROBES) {
      const point = { x: left + width * across, y: top + height * down };
      if (isOurs(elementAt(point.x, point.y))) return point;
    }
  }
  return null;
}

/**
 * @param {Element | null} cover
 * @returns {Refusal}
 */
function coveredBy(cover) {
  if (!cover) return new Refusal("covered", "it cannot be scrolled into view");
  const name = clean(nameOf(cover, roleOf(cover)) || textOf(cover), 60);
  return new Refusal(
    "covered",
    `it is covered by <${cover.localName}${cover.id && `#${cover.id}`}> ${JSON.stringify(name)}`,
  );
}

/** @param {Element} element */
function isAnimated(element) {
  const isMoving = (/** @type {Animation} */ { playState, id }) =>
    playState === "running" && id !== "highlight";
  return lineageOf(element).some((node) => node.getAnimations().some(isMoving));
}

/**
 * Waits until the element has stopped moving.
 * @param {Element} element
 */
async function steady(element) {
  const place = () => JSON.stringify(element.getBoundingClientRect());
  for (let still = 0, end = performance.now() + STEADY_MS; still < 2 && performance.now() < end;) {
    const before = place();
    await nextFrame();
    still = before === place() ? still + 1 : 0;
  }
}

/**
 * The text nodes of something that may be more than one target, first to last. The middle of a card
 * or chip may hold an icon with a handler of its own, and that of a tree item its children.
 * @param {Entry} entry
 */
function textsToAimAt({ node, subject, texts, isMatch }) {
  if (texts || isMatch) return texts ?? [];
  const role = roleOf(subject);
  if (NAMED_BY_VALUE.has(role) || CONTAINERS.has(role)) return [];
  if (!(node instanceof Element && node.firstElementChild)) return [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const found = [];
  for (let text; (text = walker.nextNode());)
    if (clean(text.nodeValue) && isInside(text.parentElement, [node])) found.push(text);
  return found;
}

/**
 * An icon may be a character, or a word in an icon font.
 * @param {Node} text
 */
const isWording = ({ nodeValue, parentElement }) =>
  /[\p{L}\p{N}]/u.test(nodeValue ?? "") &&
  !parentElement?.closest("[aria-hidden=true],[role=img],i[class]");

/**
 * The box that a person takes for a custom pop-up, whose real input is tiny or under its value.
 * @param {Element} input
 */
function casingOf(input) {
  if (!input.matches("input[role=combobox]")) return [];
  const casing = [input.parentElement, input.parentElement?.parentElement].find(
    (box) => box && box.clientWidth > 20 && box.clientHeight > 10,
  );
  const isSnug =
    casing && casing.clientHeight < 80 && casing.querySelectorAll("input").length === 1;
  return isSnug ? [casing] : [];
}

/**
 * The box in which a page draws a checkbox or a slider whose real input has no size.
 * @param {Element} input
 */
function drawingOf(input) {
  if (!input.matches("input:is([type=checkbox],[type=radio],[type=range])")) return [];
  const isSized = (/** @type {Element} */ box) => box.clientWidth > 4 && box.clientHeight > 4;
  const boxes = lineageOf(input).slice(0, 4);
  const drawing = boxes.every(isSized) ? null : boxes.slice(1).find(isSized);
  const isSnug = drawing && drawing.clientHeight < 80 && drawing.clientWidth < 300;
  return isSnug && drawing.querySelectorAll(INTERACTIVE).length === 1 ? [drawing] : [];
}

/**
 * The link or button that fills a tab, a menu's item or a query's match, and says the same.
 * @param {Entry} entry
 */
function fillingOf({ subject: item, isMatch }) {
  if (!isMatch && !/^(tab|option|menuitem|treeitem)/.test(roleOf(item))) return [];
  const name = clean(textOf(item));
  return [...item.querySelectorAll("a,button")]
    .filter((it) => name && clean(textOf(it)) === name)
    .slice(0, 1);
}

/**
 * Whether `hit` is the shape that a drawing's label lies on, and lets presses through to.
 * @param {Element | null} hit
 * @param {Element} label
 */
function isShapeUnder(hit, label) {
  if (!(label instanceof SVGTextContentElement && hit instanceof SVGGeometryElement)) return false;
  const isBeneath = hit.compareDocumentPosition(label) & Node.DOCUMENT_POSITION_FOLLOWING;
  return Boolean(isBeneath) && hit.ownerSVGElement === label.ownerSVGElement;
}

/**
 * A point of this frame's viewport where a press reaches the element. Arms the guard for it.
 * @param {number} id
 * @param {{presses: boolean, retry: boolean, scroll: boolean}} how
 * @param {string | null} words The part of its text that the caller named.
 */
export async function aim(id, { presses, retry, scroll }, words) {
  let entry = ensureUsable(id, !presses);
  if (retry || isAnimated(entry.shown)) {
    await steady(entry.shown);
    entry = ensureUsable(id, !presses);
  }
  const texts = textsToAimAt(entry);
  const named = texts.find(
    (text) => words && clean(text.nodeValue, Infinity).includes(words) && boxesOf(text).length,
  );
  const shown = (named && parentOf(named)) ?? entry.shown;
  const labels = labelsOf(entry.subject);
  const casing = casingOf(entry.subject);
  const drawing = drawingOf(entry.subject);
  const owners = [
    shown,
    entry.shown,
    entry.subject,
    ...casing,
    ...labels,
    ...drawing,
    ...fillingOf(entry),
  ];
  const parts = named
    ? [named]
    : [...texts.filter(isWording).slice(0, 1), entry.node, ...casing, ...labels, ...drawing];
  if (entry.isMatch && entry.node instanceof HTMLLabelElement) parts.unshift(entry.subject);
  // An icon in a casing clears it, or removes one of its tags.
  const isOurs = (/** @type {Element | null} */ hit) =>
    (isInside(hit, owners) || isShapeUnder(hit, shown)) &&
    !(casing.length && hit?.closest("svg,img,[role=img],[aria-hidden=true]"));
  let point = clearPoint(parts, isOurs);
  // Only the top frame can tell whether a point of an inner one is in view.
  if (scroll && (!point || window !== top)) {
    shown.scrollIntoView({
      block: point && !retry ? "nearest" : "center",
      inline: "nearest",
      behavior: "instant",
    });
    point = clearPoint(parts, isOurs);
  }
  if (!point) {
    const box = shown.getBoundingClientRect();
    throw coveredBy(elementAt(box.x + box.width / 2, box.y + box.height / 2));
  }
  const { x, y } = point;
  /** @param {Event} event */
  const accepts = (event) => {
    try {
      ensureUsable(id);
    } catch {
      return false;
    }
    if (!(event instanceof MouseEvent)) return false;
    // What was under the pointer when the browser chose the target may already have gone.
    const [hit, target] = [elementAt(event.clientX, event.clientY), event.composedPath()[0]];
    if (!(target instanceof Element) || !isOurs(hit)) return false;
    // From outside a closed shadow root, the target is its host.
    return isOurs(target) || (Boolean(shadowOf(target)) && lineageOf(hit).includes(target));
  };
  const slipped = () => {
    // The press takes the focus from a field, whose page may then redraw the list.
    nextGeneration();
    if (entry.node.isConnected && hasLeftRecord(entry)) return true;
    const boxes = owners.flatMap(boxesOf);
    return (
      boxes.length > 0 &&
      !boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom)
    );
  };
  if (presses) arm(accepts, slipped);
  return point;
}

/**
 * Where a point of the frame with this id is in our own viewport.
 * @param {number} id
 * @param {{x: number, y: number}} inner
 * @param {boolean} presses
 */
export async function aimThroughFrame(id, inner, presses) {
  const frame = /** @type {HTMLElement} */ (resolve(id).node);
  // The browser routes input between frames by the last picture that it drew.
  await steady(frame);
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const x =
    box.x +
    ((frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * box.width) / frame.offsetWidth;
  const y =
    box.y +
    ((frame.clientTop + parseFloat(style.paddingTop) + inner.y) * box.height) / frame.offsetHeight;
  if (elementAt(x, y) !== frame) throw coveredBy(elementAt(x, y));
  if (presses) arm();
  return { x, y };
}

/**
 * An animation leaves no trace in the page's markup.
 * @param {number} id
 */
export function highlight(id) {
  const keyframes = ["#ff5a1f", "transparent"].map((colour) => ({
    outline: `3px solid ${colour}`,
    outlineOffset: "2px",
  }));
  ensureUsable(id).shown.animate(keyframes, { id: "highlight", duration: 900, easing: "ease-in" });
}
