// Showing, without a read, that a control of the latest read is still the only one with its name.
//
// This finds every element whose name could come from the same words, which the browser's own text
// search does quickly. It errs toward "no", which only costs the read.

import {
  allElements,
  isCollapsed,
  isDecoration,
  isPutAway,
  lineageOf,
  parentOf,
  shadowOf,
} from "./dom.js";
import { ensureUsable } from "./entries.js";
import { mayHideRoot } from "./examined.js";
import { labelsOf, nameOf, roleOf } from "./semantics.js";

const NAMING = [
  "aria-label",
  "title",
  "alt",
  "placeholder",
  "aria-placeholder",
  "data-placeholder",
];
/** These can have a name that neither their text nor those attributes hold. */
const NAMED_OTHERWISE =
  "[aria-labelledby],input:is([type=submit],[type=reset],[type=button],[type=file],[type=image])";
/** With more to go through than this, a read is no slower. */
const MAX_SUSPECTS = 300;

/** @param {string} name */
const wordsOf = (name) => name.match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The elements in `holder` whose text has the word.
 * @param {ParentNode} holder
 * @param {string} word
 * @returns {Generator<Element | null>}
 */
function* holdersOf(holder, word) {
  for (let child = holder.firstChild; child; child = child.nextSibling) {
    if (!child.textContent?.includes(word)) continue;
    if (!(child instanceof Element)) yield parentOf(child);
    else yield* [child, ...holdersOf(child, word)];
  }
}

/**
 * @param {(Document | ShadowRoot)[]} roots
 * @param {string} word
 */
function suspectsIn(roots, word) {
  const named = [NAMED_OTHERWISE, ...NAMING.map((name) => `[${name}*="${word}"]`)].join();
  const sources = roots.flatMap((root) => [
    ...holdersOf(root, word),
    ...root.querySelectorAll(named),
  ]);
  if (sources.length > MAX_SUSPECTS) return null;
  const around = [...new Set(sources.flatMap(lineageOf))];
  const labelled = around.map((it) => it instanceof HTMLLabelElement && it.control);
  return new Set([
    ...around,
    ...labelled.filter((control) => control !== null && control !== false),
  ]);
}

/**
 * Whether a read could pass over it, with all that is in it.
 * @param {Element} element
 */
function hidesContent(element) {
  const style = getComputedStyle(element);
  if (isDecoration(element) || element.hasAttribute("inert")) return true;
  // A checkbox is often transparent, under a drawing of itself.
  const isTransparent = style.opacity === "0" && element.localName !== "input";
  return isCollapsed(element, style) || isPutAway(element, style, isTransparent);
}

/** @param {number} id */
export function hasNoNamesake(id) {
  const { subject, shown } = ensureUsable(id);
  const words = wordsOf(nameOf(subject, roleOf(subject)));
  const [longest] = words.toSorted((one, other) => other.length - one.length);
  if (!longest || lineageOf(shown).some(hidesContent)) return false;
  const elements = allElements();
  if (elements.some(mayHideRoot)) return false;
  const roots = [document, ...elements.map(shadowOf).filter((root) => root !== undefined)];
  const suspects = suspectsIn(roots, longest);
  if (!suspects) return false;

  const own = [subject, ...labelsOf(subject), ...(subject.ariaLabelledByElements ?? [])];
  const wrappers = new Set(own.flatMap(lineageOf));
  return !suspects.values().some((other) => {
    const role = roleOf(other);
    const isOwn = own.some((part) => part.contains(other)) && !(role && other.matches("input"));
    if (other === subject || isOwn || (!role && wrappers.has(other))) return false;
    const isDrawn = other.checkVisibility() || getComputedStyle(other).display === "contents";
    return isDrawn && `${wordsOf(nameOf(other, role))}` === `${words}`;
  });
}
