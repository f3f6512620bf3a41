// What a dialog has put out of a person's reach.

import { elementAt, lineageOf } from "./dom.js";
import { Refusal } from "./refusal.js";

const ARIA_DIALOGS = "[role=dialog],[role=alertdialog],[aria-modal=true]";

/** The dialog that makes the rest of the page inert. Its backdrop is over any that opened earlier. */
export const topModal = () =>
  elementAt(0, 0)?.closest("dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].at(-1);

/**
 * The browser gives such an element no focus, but lets a script set its value.
 * @param {Element} element
 */
export function isInert(element) {
  const modal = topModal();
  const nearest = lineageOf(element).find((node) => node === modal || node.hasAttribute("inert"));
  return nearest ? nearest !== modal : Boolean(modal);
}

/**
 * A dialog made of ordinary elements leaves the page able to take the focus. Its backdrop tells it
 * from a banner that only calls itself a dialog.
 * @param {Element} element
 */
function isUnderBackdrop(element) {
  const dialogs = [...document.querySelectorAll(ARIA_DIALOGS)];
  if (!dialogs.some((dialog) => dialog.checkVisibility({ visibilityProperty: true }))) return false;
  const lineage = lineageOf(element);
  // Below the fold of its own dialog, it would seem to be under that dialog's backdrop.
  if (dialogs.some((dialog) => lineage.includes(dialog)))
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const stack = document.elementsFromPoint(
    Math.min(Math.max(x + width / 2, 1), document.documentElement.clientWidth - 2),
    Math.min(Math.max(y + height / 2, 1), innerHeight - 2),
  );
  const own = stack.findIndex((layer) => lineage.includes(layer));
  const covers = stack.slice(0, Math.max(own, 0)).flatMap(lineageOf);
  return covers.some((layer) => !lineage.includes(layer) && isBackdrop(layer));
}

/** @param {Element} layer */
export function isBackdrop(layer) {
  const { position, pointerEvents } = getComputedStyle(layer);
  if (position !== "fixed" || pointerEvents === "none") return false;
  const box = layer.getBoundingClientRect();
  return box.width >= innerWidth * 0.95 && box.height >= innerHeight * 0.95;
}

/**
 * What a press would reach at nine points of the part of a box that is in view, each with its ancestors.
 * @param {{left: number, top: number, right: number, bottom: number}} box
 */
function probe(box) {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [
    Math.min(box.right, innerWidth) - left,
    Math.min(box.bottom, innerHeight) - top,
  ];
  const parts = width > 0 && height > 0 ? [0.5, 0.03, 0.97] : [];
  return parts.flatMap((across) =>
    parts.map((down) => lineageOf(elementAt(left + width * across, top + height * down))),
  );
}

/**
 * If a dialog made of ordinary elements has put a backdrop over the page, a test of whether a
 * positioned element is in front of that, as the dialog and its pop-ups are.
 * @returns {((element: Element) => boolean) | null}
 */
export function findCover() {
  const corners = [elementAt(2, 2), elementAt(innerWidth - 24, innerHeight - 24)];
  const backdrop = corners.flatMap(lineageOf).find(isBackdrop);
  if (!backdrop) return null;
  const roots = new Set([document, /** @type {ParentNode} */ (backdrop.getRootNode())]);
  const dialogs = [...roots]
    .flatMap((root) => [...root.querySelectorAll(ARIA_DIALOGS)])
    .filter((dialog) => dialog.checkVisibility({ visibilityProperty: true }));
  const front = [backdrop, ...dialogs];
  // A picture that is fixed behind the page is as large, but the page is over most of it.
  const hits = probe(backdrop.getBoundingClientRect());
  const missed = hits.filter((hit) => !front.some((layer) => hit.includes(layer)));
  if (!dialogs.length || missed.length > 2) return null;
  const holders = new Set(lineageOf(backdrop).slice(1));
  return (element) =>
    !holders.has(element) &&
    probe(element.getBoundingClientRect()).some((hit) => hit.includes(element));
}

/**
 * @param {Element} element
 * @param {boolean} [mayBeInert] Whether nothing else will show that, as a refused focus would.
 */
export function ensureNoDialogOver(element, mayBeInert = false) {
  if (isUnderBackdrop(element) || (mayBeInert && isInert(element)))
    throw new Refusal("behindDialog", "a dialog is in front of it");
}
