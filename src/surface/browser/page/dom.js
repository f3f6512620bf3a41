// The document as it is rendered: through shadow roots and slots.

export const MAX_NAME = 400;

/** Closed shadow roots, which only DevTools can hand us. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);

/**
 * Children as they are rendered: through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement && element.assignedNodes();
  if (assigned && assigned.length) return assigned;
  // Following the siblings is several times quicker than iterating over `childNodes`.
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/**
 * Indexing the browser's list is several times quicker than iterating over it.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function elementsIn(root, selector) {
  const list = root.querySelectorAll(selector);
  /** @type {Element[]} */
  const elements = [];
  for (let at = 0, { length } = list; at < length; at++) elements.push(list[at]);
  return elements;
}

/**
 * Every element, those in the shadow roots that we know of included.
 * @param {ParentNode} [root]
 * @returns {Element[]}
 */
export function allElements(root = document) {
  const own = elementsIn(root, "*");
  return own.concat(own.filter(shadowOf).flatMap((host) => allElements(shadowOf(host))));
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * The element and those that it is rendered inside, innermost first.
 * @param {Element | null} element
 */
export function lineageOf(element) {
  const lineage = [];
  for (let node = element; node; node = parentOf(node)) lineage.push(node);
  return lineage;
}

/**
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let root; element && (root = shadowOf(element));) {
    // Slotted text reports its host, where the part that shows it is wanted.
    const top = root.elementFromPoint(x, y);
    const inner =
      top === element
        ? root.elementsFromPoint(x, y).find((other) => other.getRootNode() === root)
        : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * A cut drops its unfinished word, which could be the start of a secret that masking would miss.
 * @param {string | null | undefined} text
 * @param {number} [limit]
 */
export function clean(text, limit = MAX_NAME) {
  if (!text) return "";
  const line = (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
  return (
    line.length > limit ? `${line.slice(0, limit).replace(/[!-~]{1,200}$/, "")}…` : line
  ).toWellFormed();
}

/** @param {Node} node */
export function boxesOf(node) {
  if (node instanceof Element && node.getClientRects().length) return [...node.getClientRects()];
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

export function activeElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

const RAISED = { plain: "0123456789+-−=()", sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎" };

/**
 * A node's text, with a superscript or a subscript kept apart from what it stands beside.
 * @param {Text} text
 */
export function writtenText({ data, parentElement }) {
  const tag = parentElement?.localName;
  // The ending of "1st", a footnote's brackets and a trademark mean the same on the line.
  if ((tag !== "sup" && tag !== "sub") || /^\s*(st|nd|rd|th|\[.*|[^\p{L}\p{N}]*)\s*$/u.test(data))
    return data;
  const raised = [...data.trim()].map((sign) => RAISED[tag][RAISED.plain.indexOf(sign)]);
  return raised.every(Boolean) ? raised.join("") : `${tag === "sup" ? "^" : "_"}(${data.trim()})`;
}

/**
 * Whether it is a box with no size, which cuts off what is in it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isCollapsed(element, style) {
  if (style.overflowY === "visible" || element.matches("html,body,input")) return false;
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) <= 1 && style.display !== "contents" && style.display !== "inline";
}

/**
 * Whether the page hides it from assistive software. Text that has a second wording beside it,
 * which only such software gets, does not count: that one has no size, and is left out.
 * @param {Element} element
 */
export function isDecoration(element) {
  if (element.ariaHidden !== "true") return false;
  const isOtherWording = (/** @type {Element | null} */ other) =>
    other?.textContent.trim() && isCollapsed(other, getComputedStyle(other));
  const sides = [element.previousElementSibling, element.nextElementSibling];
  return !(/\d/.test(element.textContent) && element.matches("span") && sides.some(isOtherWording));
}

/**
 * Whether it is a toast, drawer or dialog that is waiting out of sight for its turn.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isTransparent
 */
export function isPutAway(element, style, isTransparent) {
  if (isTransparent && style.pointerEvents === "none") return true;
  if (style.position !== "fixed") return false;
  const box = element.getBoundingClientRect();
  return (
    box.width > 0 &&
    box.height > 0 &&
    (box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight)
  );
}
