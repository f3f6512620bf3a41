// Answering a query: its matches as rows, which input can then be aimed at.

import { isAriaDisabled, isVisible } from "./aria.js";
import { FLAG } from "./constants.js";
import { lineageOf } from "./dom.js";
import { editorAt } from "./editors.js";
import { idOfFrame, listedEntries, locate, resolve } from "./entries.js";
import { Refusal } from "./refusal.js";
import { rowAlone } from "./rows.js";
import { nameOf, roleOf } from "./semantics.js";
import { flagsOf } from "./states.js";
import { isMatch, search } from "./steps.js";

/** @import { Property, Queried, Step } from "./protocol.js" */

const FIELDS = "input,textarea,select,[contenteditable]";
const PRESSED = "button,[role=button],[role=checkbox],[role=radio],[role=switch]";

/**
 * What a match stands for: the button that it is in, or the control that it labels.
 * @param {Element} match
 */
function subjectOf(match) {
  const subject = match.matches(FIELDS) ? match : (match.closest(PRESSED) ?? match);
  if (subject.matches(`${FIELDS},${PRESSED},a`)) return subject;
  return editorAt(subject)?.input ?? subject.closest("label")?.control ?? subject;
}

/**
 * @param {Element} match
 * @param {Property} property
 */
function propertyOf(match, property) {
  if (typeof property === "object") return match.getAttribute(property.attribute);
  if (property === "innerHtml") return match.innerHTML;
  if (property !== "value")
    return property === "innerText" && match instanceof HTMLElement
      ? match.innerText
      : match.textContent;
  const field = subjectOf(match);
  if (roleOf(field) === "password") throw new Refusal("unfit", "a password field is not read");
  if (field.matches("input,textarea,select") && "value" in field) return String(field.value);
  throw new Refusal("badQuery", "only an input, a text area or a select has such a value");
}

/**
 * @param {Step[]} steps
 * @param {Property | null} property
 * @param {number} limit How many of the matches get a row.
 * @returns {Queried}
 */
export function query(steps, property, limit) {
  const matches = search(steps);
  const listings = matches.slice(0, limit).map((node) => {
    const subject = subjectOf(node);
    const role = roleOf(subject);
    return { node, subject, role, name: nameOf(subject, role) };
  });
  const rows = locate(listings, (node) => isMatch(steps, node)).map((id, at) => {
    const { node, subject, role } = listings[at];
    const flags =
      (flagsOf(subject, role) & ~FLAG.DISABLED) |
      (isAriaDisabled(subject) ? FLAG.DISABLED : 0) |
      (isVisible(node) ? FLAG.ON_SCREEN : FLAG.FOLDED);
    return rowAlone(id, listings[at], flags, node.getBoundingClientRect());
  });
  const values = property ? matches.map((match) => propertyOf(match, property)) : [];
  return { count: matches.length, rows, values, origin: self.origin };
}

/**
 * The id by which the server knows the frame that a query found.
 * @param {number} id
 */
export function enterFrame(id) {
  const { subject } = resolve(id);
  if (roleOf(subject) !== "iframe") throw new Refusal("badQuery", "that element is no frame");
  return idOfFrame(subject);
}

/**
 * The ids of the rows of the latest read that `steps` match, or that are `inside` the one match.
 * @param {Step[]} steps
 * @param {boolean} inside
 */
export function listedBy(steps, inside) {
  const matches = new Set(search(steps).filter((match) => !inside || isVisible(match)));
  if (inside && matches.size > 1)
    throw new Refusal("several", `within matches ${matches.size} elements`);
  const entries = [...listedEntries()];
  // Text stands for the element that holds it only if that has no row of its own.
  const withRows = new Set(entries.filter((it) => !it.texts).map((it) => it.subject));
  const kept = entries.filter(({ subject, texts }) => {
    if (inside) return lineageOf(subject).some((outer) => matches.has(outer));
    const isFirst = !texts || !withRows.has(subject);
    withRows.add(subject);
    return isFirst && matches.has(subject);
  });
  return kept.map((entry) => entry.id);
}

/**
 * Fetches the picture, video or file that an element shows, and has the browser save it. A link to
 * another site would be followed instead, so the data is fetched first.
 * @param {number} id
 */
export async function saveMedia(id) {
  const match = /** @type {Element} */ (resolve(id).node);
  const inside = match.querySelectorAll("img,video,audio");
  const holder = match.closest("img,video,audio,a[href]") ?? (inside.length === 1 && inside[0]);
  const address = holder && (Reflect.get(holder, "currentSrc") || Reflect.get(holder, "href"));
  if (!address) throw new Refusal("unfit", "it is not one picture, video or link");
  const response = await fetch(address).catch(() => null);
  if (!response?.ok)
    throw new Refusal("unfit", "the page is not allowed to fetch that, or it is missing");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = address.startsWith("http")
    ? (new URL(address).pathname.split("/").at(-1) ?? "")
    : "";
  link.click();
  URL.revokeObjectURL(link.href);
}
