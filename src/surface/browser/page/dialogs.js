// What a dialog has put out of a person's reach.

/* global Refusal, elementAt, lineageOf */
/* exported topModal, ensureNoDialogOver */

/** The dialog that makes the rest of the page inert. Its backdrop is over any that opened earlier. */
const topModal = () =>
  elementAt(0, 0)?.closest("dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].at(-1);

/**
 * The browser gives such an element no focus, but lets a script set its value.
 * @param {Element} element
 */
function isInert(element) {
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
  const dialogs = [...document.querySelectorAll("[role=dialog],[role=alertdialog]")];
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
  return covers.some((layer) => {
    const { position, pointerEvents } = getComputedStyle(layer);
    if (lineage.includes(layer) || position !== "fixed" || pointerEvents === "none") return false;
    const box = layer.getBoundingClientRect();
    return box.width >= innerWidth * 0.95 && box.height >= innerHeight * 0.95;
  });
}

/**
 * @param {Element} element
 * @param {boolean} [mayBeInert] Whether nothing else will show that, as a refused focus would.
 */
function ensureNoDialogOver(element, mayBeInert = false) {
  if (isUnderBackdrop(element) || (mayBeInert && isInert(element)))
    throw new Refusal("refused", "a dialog is in front of it");
}
