// Matching text as Playwright does: all that is in an element, whether or not it shows.

/** @import { TextTest } from "./protocol.js" */

/** The text of each node, for the query under way. @type {Map<Node, string>} */
export const textCache = new Map();

/** @param {string} text */
export const normalised = (text) =>
  text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/**
 * @param {TextTest} test
 * @returns {(text: string) => boolean}
 */
export function matcherOf(test) {
  if ("regExp" in test) {
    const expression = new RegExp(...test.regExp);
    return (text) => text.search(expression) >= 0;
  }
  const wanted = "whole" in test ? normalised(test.whole) : normalised(test.part).toLowerCase();
  if ("whole" in test) return (text) => normalised(text) === wanted;
  return (text) => normalised(text).toLowerCase().includes(wanted);
}

/** @param {Element} element */
const hasNoText = (element) => element.matches("script,noscript,style,head,head *");

/**
 * @param {Element | ShadowRoot} holder
 * @returns {string}
 */
export function fullText(holder) {
  let text = textCache.get(holder);
  if (text !== undefined) return text;
  text = "";
  if (holder instanceof HTMLInputElement) {
    if (["submit", "button", "reset"].includes(holder.type)) text = holder.value;
  } else if (holder instanceof ShadowRoot || !hasNoText(holder)) {
    for (let child = holder.firstChild; child; child = child.nextSibling) {
      if (child instanceof Element) text += fullText(child);
      else if (child instanceof Text) text += child.data;
    }
    if (holder instanceof Element && holder.shadowRoot) text += fullText(holder.shadowRoot);
  }
  textCache.set(holder, text);
  return text;
}

/**
 * Whether it is the smallest element that has such text.
 * @param {Element} element
 * @param {(text: string) => boolean} fits
 */
export function isInnermostWith(element, fits) {
  if (!fits(fullText(element)) || hasNoText(element)) return false;
  const parts = [...element.children, ...(element.shadowRoot ? [element.shadowRoot] : [])];
  return !parts.some((part) => fits(fullText(part)));
}

/**
 * Whether a run of text directly in it is just this.
 * @param {Element} element
 * @param {string} whole
 */
export function hasOwnText(element, whole) {
  if (hasNoText(element)) return false;
  const runs = [element instanceof HTMLInputElement ? fullText(element) : ""];
  for (const child of element.childNodes) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element) runs.push("");
  }
  return runs.some(matcherOf({ whole }));
}
