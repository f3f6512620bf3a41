// Roles and names as the ARIA standards define them, which is what `getByRole` goes by. A read has
// its own, in `semantics.js`: fewer roles, and names that are shortened and guessed where that helps.

import { boxesOf, childrenOf } from "./dom.js";
import { NEVER_SHOWN, labelsOf } from "./semantics.js";

/** @param {string} list */
const setOf = (list) => new Set(list.trim().split(/\s+/));

const NAMED_BY_CONTENT = setOf(`button cell checkbox columnheader gridcell heading link menuitem
  menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem`);
export const ROLES = setOf(`alert alertdialog application article banner blockquote caption code
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed
  figure form generic grid group img insertion list listbox listitem log main mark marquee math menu
  menubar meter navigation none note paragraph presentation progressbar radiogroup region rowgroup
  scrollbar search searchbox separator slider spinbutton status strong subscript superscript table
  tablist tabpanel term textbox time timer toolbar tree treegrid`).union(NAMED_BY_CONTENT);

/** The tags that always have one role, by that role. */
const TAGS = `article:article blockquote:blockquote button:button caption:caption code:code
  complementary:aside definition:dd deletion:del dialog:dialog document:html emphasis:em figure:figure
  group:details,fieldset,optgroup heading:h1,h2,h3,h4,h5,h6 img:svg insertion:ins list:menu,ol,ul
  listbox:datalist listitem:li main:main mark:mark math:math meter:meter navigation:nav option:option
  paragraph:p progressbar:progress row:tr rowgroup:tbody,tfoot,thead search:search separator:hr
  status:output strong:strong subscript:sub superscript:sup table:table term:dfn,dt textbox:textarea
  time:time`;
const TAG_ROLES = new Map(
  [...setOf(TAGS)].flatMap((entry) => {
    const [role, tags] = entry.split(":");
    return tags.split(",").map((tag) => [tag, role]);
  }),
);
/** The tags, other than fields, that have a role only in some cases. @type {Record<string, string>} */
const VARYING_TAGS = {
  link: "a,area",
  banner: "header",
  contentinfo: "footer",
  form: "form",
  region: "section",
  img: "img",
  presentation: "img",
  cell: "td",
  gridcell: "td",
  rowheader: "th",
  columnheader: "th",
};
const SECTIONS =
  ":is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main],[role=navigation],[role=region]";
const NAMED = "[aria-label],[aria-labelledby]";
const FOCUSABLE = "a[href],button:enabled,input:enabled,select:enabled,textarea:enabled,[tabindex]";
const LAYOUT_ONLY = ":is([role=none],[role=presentation])";

/**
 * The parent in the markup, where a shadow root's host counts as one.
 * @param {Element} element
 */
export const outerOf = ({ parentNode }) =>
  parentNode instanceof ShadowRoot
    ? parentNode.host
    : parentNode instanceof Element
      ? parentNode
      : null;

/**
 * @param {Element | null} element
 * @param {string} selector
 * @returns {Element | null}
 */
export function closestThrough(element, selector) {
  const root = element?.getRootNode();
  const outside = () => (root instanceof ShadowRoot ? closestThrough(root.host, selector) : null);
  return element?.closest(selector) ?? outside();
}

/** @param {HTMLInputElement} input */
function inputRole({ type, list }) {
  if (type === "hidden") return "";
  if (type === "checkbox" || type === "radio") return type;
  if (/^(button|file|image|reset|submit)$/.test(type)) return "button";
  if (type === "number" || type === "range") return type === "range" ? "slider" : "spinbutton";
  if (list && /^(email|search|tel|text|url)$/.test(type)) return "combobox";
  return type === "search" ? "searchbox" : "textbox";
}

/** @param {HTMLTableCellElement} cell */
function cellRole(cell) {
  const table = cell.closest("table");
  if (cell.localName === "td") return table?.matches("[role$=grid]") ? "gridcell" : "cell";
  if (cell.scope) return cell.scope.startsWith("row") ? "rowheader" : "columnheader";
  const sides = [cell.previousElementSibling, cell.nextElementSibling];
  if (!sides.some(Boolean) && table?.rows.length === 1) return "";
  const isData = (/** @type {Element | null} */ side) =>
    side?.localName === "td" && (side.textContent.trim() || side.firstElementChild);
  return sides.some(isData) ? "rowheader" : "columnheader";
}

/** @param {Element} element */
function implicitRole(element) {
  const tag = element.localName;
  const owner =
    tag === "li" ? element.parentElement : /^t[bdfhr]/.test(tag) && element.closest("table");
  if (owner && owner.matches(LAYOUT_ONLY)) return "";
  if (element instanceof HTMLInputElement) return inputRole(element);
  if (element instanceof HTMLTableCellElement) return cellRole(element);
  if (element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "header":
    case "footer":
      return closestThrough(element, SECTIONS) ? "" : tag === "header" ? "banner" : "contentinfo";
    case "form":
    case "section":
      return element.matches(NAMED) ? (tag === "form" ? tag : "region") : "";
    case "img":
      return element.matches(`[alt=""]:not([title],[tabindex],${NAMED})`) ? "presentation" : "img";
    default:
      return TAG_ROLES.get(tag) ?? "";
  }
}

/**
 * A CSS selector for every element that has this role, and some that do not.
 * @param {string} role
 */
export function mayHaveRole(role) {
  const tags = [...TAG_ROLES].filter(([, own]) => own === role).map(([tag]) => tag);
  return [...tags, "[role]", VARYING_TAGS[role] ?? "input,select"].join();
}

/** @param {Element} element */
export function ariaRole(element) {
  const declared = element
    .getAttribute("role")
    ?.split(" ")
    .find((role) => ROLES.has(role));
  // What can be used or has a name keeps its role, whatever the page says.
  const isOverruled =
    /^(none|presentation)$/.test(declared ?? "") && element.matches(`${FOCUSABLE},${NAMED}`);
  return declared && !isOverruled ? declared : implicitRole(element);
}

/**
 * Whether it is drawn, with a size. It may still be transparent or off screen.
 * @param {Node} node
 * @returns {boolean}
 */
export function isVisible(node) {
  if (!(node instanceof Element))
    return node instanceof Text && boxesOf(node).some((box) => box.width > 0 && box.height > 0);
  if (!node.checkVisibility({ visibilityProperty: true }))
    return getComputedStyle(node).display === "contents" && [...node.childNodes].some(isVisible);
  const { width, height } = node.getBoundingClientRect();
  return width > 0 && height > 0;
}

/**
 * Whether assistive software is kept from it.
 * @param {Element} element
 * @returns {boolean}
 */
export function isHidden(element) {
  if (closestThrough(element, "[aria-hidden=true i]")) return true;
  if (element.checkVisibility({ visibilityProperty: true })) return false;
  const { display } = getComputedStyle(element);
  const select = element.localName === "option" && element.closest("select");
  if (select) return display === "none" || isHidden(select);
  const shows = (/** @type {Node} */ child) =>
    child instanceof Element ? !isHidden(child) : isVisible(child);
  return display !== "contents" || !childrenOf(element).some(shows);
}

/** @param {Element} element */
export function isAriaDisabled(element) {
  const nearest = closestThrough(element, "[aria-disabled]");
  return (
    element.matches(":disabled") || (nearest?.ariaDisabled === "true" && ariaRole(element) !== "")
  );
}

/**
 * @typedef {object} Naming
 * @property {Set<Element>} visited
 * @property {boolean} isPart The element's text is going into another's name.
 * @property {boolean} isReferenced It was reached through `aria-labelledby`, which is followed once.
 * @property {boolean} includesHidden
 */

/**
 * What a field shows, when that is a part of another element's name.
 * @param {Element} element
 */
function embeddedValue(element) {
  const role = ariaRole(element);
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.text).join(" ");
  if (role === "textbox" || role === "searchbox" || role === "combobox")
    return "value" in element ? String(element.value) : element.textContent;
  if (!/^(meter|progressbar|scrollbar|slider|spinbutton)$/.test(role))
    return role === "menu" ? "" : null;
  return element.ariaValueText ?? element.ariaValueNow ?? element.getAttribute("value") ?? "";
}

/**
 * The name that HTML's own attributes and elements give it, or null if they give none.
 * @param {Element} element
 * @param {Naming} naming
 */
function nativeName(element, naming) {
  /** @param {Element} label */
  const labelText = (label) =>
    nameWith(label, {
      ...naming,
      isPart: true,
      includesHidden: naming.includesHidden || isHidden(label),
    });
  const [type, title] = [
    element instanceof HTMLInputElement && element.type,
    element.getAttribute("title"),
  ];
  if (type === "button" || type === "submit" || type === "reset") {
    const usual = { button: title, submit: "Submit", reset: "Reset" }[type];
    return element.getAttribute("value")?.trim() || usual;
  }
  const caption = /^(fieldset|figure|table|svg)$/.test(element.localName)
    ? element.querySelector(":scope > :is(legend,figcaption,caption,title)")
    : null;
  if (caption?.localName === "title") return caption.textContent;
  const labels = caption ? [caption] : naming.isReferenced ? [] : labelsOf(element);
  if (labels.length) return labels.map(labelText).join(" ");
  if (type === "file") return "Choose File";
  if (element.matches("img,area,input[type=image]"))
    return element.getAttribute("alt") || title || "";
  if (element.matches("input,textarea,select"))
    return title || element.getAttribute("placeholder") || "";
  return null;
}

/**
 * @param {Element} element
 * @param {Naming} naming
 */
function contentName(element, naming) {
  const generated = (/** @type {string} */ pseudo) =>
    /"((?:\\.|[^"\\])*)"$/
      .exec(getComputedStyle(element, pseudo).content)?.[1]
      .replace(/\\(.)/g, "$1") ?? "";
  const texts = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : "";
    const text = nameWith(child, { ...naming, isPart: true });
    const runsOn =
      child.localName !== "br" && /^(inline|contents)$/.test(getComputedStyle(child).display);
    return runsOn ? text : ` ${text} `;
  });
  return generated("::before") + texts.join("") + generated("::after");
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function nameWith(element, naming) {
  const { visited, isPart, isReferenced, includesHidden } = naming;
  if (visited.has(element) || NEVER_SHOWN.has(element.localName)) return "";
  if (isPart && !includesHidden && isHidden(element)) return "";
  const references = isReferenced ? null : element.ariaLabelledByElements;
  const referenced = references?.map((other) =>
    nameWith(other, {
      visited,
      isPart: true,
      isReferenced: true,
      includesHidden: includesHidden || isHidden(other),
    }),
  );
  if (referenced?.join("").trim()) return referenced.join(" ");
  visited.add(element);
  const own =
    (isPart ? embeddedValue(element) : null) ??
    (element.ariaLabel?.trim() || nativeName(element, naming));
  if (own !== null) return own;
  const content =
    isPart || NAMED_BY_CONTENT.has(ariaRole(element)) ? contentName(element, naming) : "";
  return content.trim() ? content : (element.getAttribute("title") ?? content);
}

/**
 * @param {Element} element
 * @param {boolean} includesHidden
 */
export const ariaName = (element, includesHidden) =>
  nameWith(element, { visited: new Set(), isPart: false, isReferenced: false, includesHidden });
