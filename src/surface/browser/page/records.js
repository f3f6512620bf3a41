// Watching a row or card for becoming another record.
//
// A page that draws a list by position keeps each row's nodes and changes what they say. So
// everything in a row that could say which record it is gets collected, and any change to that
// gives the record a new version. Only what our own hovering and typing set off is let pass.

import { childrenOf, parentOf } from "./dom.js";
import { editorAt } from "./editors.js";
import { NEVER_SHOWN } from "./semantics.js";

/**
 * @typedef {object} Content
 * @property {string[]} plain Text and attributes outside any control.
 * @property {string[]} controls Text and attributes of buttons and links.
 * @property {string[]} fields A token for each field, which changes when the page sets its value.
 * @property {string[]} values What the fields hold.
 * @property {string[]} pictures The addresses of images.
 *
 * @typedef {object} PageRecord
 * @property {Element} element
 * @property {number} before How many earlier siblings belong to it, in a list with no row elements.
 * @property {number} after How many later siblings do.
 * @property {Content | null} content
 * @property {number} version
 * @property {number} generation The generation in which `content` was collected.
 * @property {string | null} summary A cache for `summaryOf`.
 * @property {Content | null} beforeUse Its content before we hovered or typed in it, until the next
 *   click or key.
 */

const NAMING_ATTRIBUTES = new Set([
  "alt",
  "title",
  "aria-label",
  "href",
  "action",
  "data-id",
  "data-key",
]);
/** These report on the record, and do not say which one it is. */
const PASSING_ROLES = new Set(["status", "alert", "timer", "tooltip", "progressbar"]);
const CONTROLS = "button,a[href],[role=button]";
const STEP_SIGN = /^\s*[-−–+＋－]\s*$/;

/** @type {WeakMap<Element, PageRecord>} */
const records = new WeakMap();
/** @type {WeakMap<Element, {value: string, token: number}>} */
const fieldStates = new WeakMap();
/** The fields that have been typed in or set. @type {WeakSet<Element>} */
export const editedFields = new WeakSet();
/** @type {Set<PageRecord>} */
const inUse = new Set();
/** Elements that the pointer has entered or left since the last click or key. @type {WeakSet<Element>} */
let hovered = new WeakSet();
let lastToken = 0;
/** Goes up whenever the document may have changed. */
let generation = 0;

/** @param {Element} field */
const valueOf = (field) => ("value" in field ? String(field.value) : field.textContent);

/** @param {Element} field */
function stateOf(field) {
  const value = valueOf(field);
  let state = fieldStates.get(field);
  if (state?.value !== value) fieldStates.set(field, (state = { value, token: ++lastToken }));
  return state;
}

/**
 * Editing a field does not make its row another record.
 * @param {Element} field
 */
export function noteOwnEdit(field) {
  editedFields.add(field);
  const state = fieldStates.get(field);
  if (state) state.value = valueOf(field);
}

/**
 * Whether it is the quantity between a minus and a plus button, which our own clicks change.
 * @param {Node} node
 */
function isQuantity(node) {
  if (!(node instanceof Element || node instanceof Text)) return false;
  if (node.nextElementSibling?.localName !== "button") return false;
  const sides = [node.previousElementSibling, node.nextElementSibling];
  return (
    sides.every((side) => side?.localName === "button" && STEP_SIGN.test(side.textContent)) &&
    /^\s*\d+\s*$/.test(node instanceof HTMLInputElement ? node.value : (node.textContent ?? ""))
  );
}

/**
 * Visibility is ignored, because styles show and hide parts of a row as the pointer passes.
 * @param {Node} node
 * @param {Content} content
 * @param {string[]} texts Where text goes: `content.plain` or `content.controls`.
 */
function collect(node, content, texts) {
  if (node instanceof Text) {
    const text = node.data.trim();
    if (text && !isQuantity(node)) texts.push(text);
    return;
  }
  if (!(node instanceof Element) || NEVER_SHOWN.has(node.localName)) return;
  const [tag, role] = [node.localName, node.getAttribute("role") ?? ""];
  // A notice that can be acted on is itself a record.
  const isPassing = PASSING_ROLES.has(role) && !records.has(node) && !node.querySelector(CONTROLS);
  if (isPassing || isQuantity(node)) return;
  if (tag === "img") content.pictures.push(node.getAttribute("src") ?? "");
  if (tag === "button" || tag === "a" || role === "button") texts = content.controls;
  // An editor redraws its lines as it scrolls, and has a name of its own.
  if (editorAt(node)) return;
  let isField = tag === "input" || tag === "select" || tag === "textarea";
  for (const name of node.getAttributeNames()) {
    const value = NAMING_ATTRIBUTES.has(name) && node.getAttribute(name);
    if (value) texts.push(value);
    isField ||= name === "contenteditable" && node.getAttribute(name) !== "false";
  }
  if (isField) {
    const { value, token } = stateOf(node);
    content.fields.push(String(token));
    content.values.push(value);
    return;
  }
  for (const child of childrenOf(node)) collect(child, content, texts);
}

/** @param {PageRecord} record */
function contentOf({ element, before, after }) {
  /** @type {Content} */
  const content = { plain: [], controls: [], fields: [], values: [], pictures: [] };
  /** @type {Node | null} */
  let node = element;
  let count = 1 + after;
  for (; before > 0 && node.previousSibling; before--, count++) node = node.previousSibling;
  for (; node && count > 0; count--, node = node.nextSibling) collect(node, content, content.plain);
  // Hovering and lazy loading swap pictures, so they count only where there are no words.
  if (!content.plain.length) content.plain = content.pictures;
  return content;
}

/**
 * Whether one list is the other with items only added, or only taken away.
 * @param {string[]} one
 * @param {string[]} other
 */
function isOneWithinOther(one, other) {
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  let found = 0;
  for (const item of longer) if (item === shorter[found]) found++;
  return found === shorter.length;
}

/** Makes the next `refresh` of each record look at the document again. */
export const nextGeneration = () => void generation++;

/**
 * Hovering adds and removes buttons, and typing messages. Another record replaces what was there.
 * @param {Content} was
 * @param {Content} now
 * @param {boolean} isInUse
 */
function isSameRecord(was, now, isInUse) {
  /** @param {"plain" | "controls" | "fields"} part */
  const isKept = (part) =>
    (isInUse || was[part].length === now[part].length) && isOneWithinOther(was[part], now[part]);
  const isBlanked = was.plain.length > 0 && now.plain.length === 0;
  return isKept("plain") && isKept("controls") && isKept("fields") && !isBlanked;
}

/**
 * Brings a record's content and version up to date.
 * @param {PageRecord} record
 */
export function refresh(record) {
  if (record.generation === generation) return record;
  const [{ content: was, beforeUse }, now] = [record, contentOf(record)];
  // Taking a name away and then adding another is a replacement too.
  const isSame =
    was !== null &&
    isSameRecord(was, now, beforeUse !== null) &&
    (beforeUse === null || isSameRecord(beforeUse, now, true));
  if (!isSame) {
    record.version++;
    record.beforeUse &&= now;
  }
  record.content = now;
  record.summary = null;
  record.generation = generation;
  return record;
}

/**
 * The record that `element` holds, with this many siblings on each side.
 * @param {Element} element
 */
export function recordAt(element, before = 0, after = 0) {
  let record = records.get(element);
  if (record?.before !== before || record.after !== after) {
    record = {
      element,
      before,
      after,
      content: null,
      version: 0,
      generation: -1,
      summary: null,
      beforeUse: null,
    };
    records.set(element, record);
  }
  return record;
}

/**
 * Text that is equal for two records only if nothing tells them apart.
 * @param {PageRecord} record
 */
export function summaryOf(record) {
  const { plain, controls, values } = /** @type {Content} */ (refresh(record).content);
  record.summary ??= `${plain.join("\n")}\0${controls.join("\n")}\0${values.join("\n")}`;
  return record.summary;
}

/**
 * How many texts and fields it has outside its controls.
 * @param {PageRecord} record
 */
export function countTexts(record) {
  const { plain, values } = /** @type {Content} */ (refresh(record).content);
  return plain.length + values.length;
}

/**
 * @param {PageRecord} record
 * @param {Node} inner
 */
export function encloses({ element }, inner) {
  /** @type {Node | null} */
  let node = inner;
  while (node && node !== element) node = parentOf(node);
  return node !== null;
}

/** @param {Element} element */
export const isHovered = (element) => hovered.has(element);

/**
 * Whether a label changed only as a tooltip changes one: by words being added or taken away.
 * @param {Element} control
 * @param {string} was
 * @param {string} now
 */
export function isHoverEffect(control, was, now) {
  const words = (/** @type {string} */ label) => label.match(/\S+/g) ?? [];
  return hovered.has(control) && isOneWithinOther(words(was), words(now));
}

/**
 * Runs ahead of the page's handlers, so that earlier changes are not put down to this event.
 * @param {Event} event
 */
function noteUse(event) {
  if (!event.isTrusted) return;
  nextGeneration();
  for (const node of event.composedPath()) {
    if (!(node instanceof Element)) continue;
    if (event instanceof PointerEvent) hovered.add(node);
    const record = records.get(node);
    if (!record) continue;
    refresh(record).beforeUse ??= record.content;
    inUse.add(record);
  }
}

/**
 * A click or a key may delete or sort, so whatever follows one counts in full.
 * @param {Event} event
 */
function endUse(event) {
  if (!event.isTrusted) return;
  nextGeneration();
  for (const record of inUse) refresh(record).beforeUse = null;
  inUse.clear();
  hovered = new WeakSet();
}

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  if (event.isTrusted && field instanceof Element) noteOwnEdit(field);
}

export function watchOwnInput() {
  for (const type of ["pointerover", "pointerout", "beforeinput"])
    addEventListener(type, noteUse, true);
  for (const type of ["click", "keydown"]) addEventListener(type, endUse, true);
  addEventListener("input", noteTyping, true);
}
