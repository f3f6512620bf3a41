// The states of an element, as flags.

import { FLAG } from "./constants.js";
import { editedFields } from "./records.js";
import { NAMED_BY_VALUE, isDisabled, shownValue } from "./semantics.js";

/** Older libraries give such a field no ARIA, but they do mark it with a class. */
const SUGGESTING =
  "input:is([aria-autocomplete=list],[aria-autocomplete=both],[class*=autocomplete i],[class*=typeahead i])";

/**
 * The ways in which a box that scrolls has more to show.
 * @param {Element} box
 */
export const roomIn = ({ scrollTop, scrollHeight, clientHeight }) =>
  (scrollTop > 1 ? FLAG.MORE_ABOVE : 0) |
  (scrollTop + clientHeight < scrollHeight - 1 ? FLAG.MORE_BELOW : 0);

/** @param {Element} link */
const leavesPage = (link) =>
  !/^(#?$|#[^/!]|javascript:|mailto:|tel:)/.test(link.getAttribute("href") ?? "") &&
  link.getAttribute("target") !== "_blank";

/** The answers of the read under way, by list. @type {Map<Element, boolean>} */
export const offeredLists = new Map();

/**
 * Whether it is in a list that an open control names as its own, or has right beside it.
 * @param {Element} entry
 */
function isOffered(entry) {
  const list = entry.closest("[role=listbox],[role=menu]") ?? entry.parentElement ?? entry;
  /** @param {Element} opener */
  const offers = (opener) => {
    const named = `${opener.getAttribute("aria-controls") ?? ""} ${opener.getAttribute("aria-owns") ?? ""}`;
    const ids = named.match(/\S+/g);
    if (ids) return ids.some((id) => list.closest(`#${CSS.escape(id)}`));
    return opener.contains(list) || opener.nextElementSibling?.contains(list);
  };
  const root = /** @type {ParentNode} */ (list.getRootNode());
  if (!offeredLists.has(list))
    offeredLists.set(list, [...root.querySelectorAll("[aria-expanded=true]")].some(offers));
  return offeredLists.get(list);
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function flagsOf(element, role) {
  const leaves = role === "link" && leavesPage(element) ? FLAG.LEAVES_PAGE : 0;
  // Most of a page's controls are links, which have states only by ARIA.
  const isAria = (/** @type {string} */ name) => name.startsWith("aria-");
  if (element.localName === "a" && !element.getAttributeNames().some(isAria)) return leaves;
  let flags = isDisabled(element) ? FLAG.DISABLED : 0;
  const isBox =
    element instanceof HTMLInputElement &&
    (element.type === "checkbox" || element.type === "radio");
  const checked = isBox
    ? String(element.matches("[type=checkbox]:indeterminate") ? "mixed" : element.checked)
    : (element.ariaChecked ?? element.ariaPressed);
  const expanded =
    element.localName === "summary"
      ? String(element.parentElement?.hasAttribute("open"))
      : element.ariaExpanded;
  if (checked !== null) flags |= FLAG.CHECKABLE | (checked === "true" ? FLAG.CHECKED : 0);
  if (checked === "mixed") flags |= FLAG.MIXED;
  if (expanded !== null) flags |= FLAG.EXPANDABLE | (expanded === "true" ? FLAG.EXPANDED : 0);
  if (element.ariaSelected === "true" || (role === "option" && element.matches("option:checked")))
    flags |= FLAG.SELECTED;
  if (role === "password" && shownValue(element, role)) flags |= FLAG.FILLED;
  // The bubble that says why a form was not submitted is no part of the page.
  if (role !== "link" && element.matches(":user-invalid,[aria-invalid=true]"))
    flags |= FLAG.INVALID;
  if ((element.getAttribute("aria-current") || "false") !== "false") flags |= FLAG.CURRENT;
  if (isBox || NAMED_BY_VALUE.has(role)) {
    if (element.matches(":required,[aria-required=true]")) flags |= FLAG.REQUIRED;
    // A pop-up is read-only only in that it takes no typing.
    if (role !== "select" && element.matches("[readonly],[aria-readonly=true]"))
      flags |= FLAG.READONLY;
    if (element.matches("select[multiple]")) flags |= FLAG.MULTIPLE;
    if (element.matches(SUGGESTING)) flags |= FLAG.SUGGESTS;
    if (role === "textarea") flags |= roomIn(element);
  }
  if (/^(option|menuitem)/.test(role) && isOffered(element)) flags |= FLAG.OFFERED;
  if (editedFields.has(element)) flags |= FLAG.EDITED;
  return flags | leaves;
}
