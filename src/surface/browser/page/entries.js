// The ids of listed nodes. An id lasts for as long as its node means the same thing.

import { lineageOf } from "./dom.js";
import {
  encloses,
  nextGeneration,
  isHoverEffect,
  isHovered,
  recordAt,
  refresh,
} from "./records.js";
import { Refusal } from "./refusal.js";
import { DIALOGS, isDisabled, labelsByRoot, nameOf, roleOf } from "./semantics.js";

/** @import { PageRecord } from "./records.js" */

/**
 * @typedef {object} Listing What a read found.
 * @property {Node} node
 * @property {Element} subject What it stands for: itself, or a label's hidden control.
 * @property {string} role
 * @property {string} name
 * @property {Text[]} [texts] For static text, all of its nodes.
 * @property {boolean} [isLayout] It is a table, or a row or cell that only holds other things.
 *
 * @typedef {object} Entry
 * @property {number} id
 * @property {Node} node
 * @property {Element} subject
 * @property {Text[]} [texts]
 * @property {boolean} [isLayout]
 * @property {string} kind Its route, role and link address.
 * @property {string} label
 * @property {string} words The text that it showed then, which a tooltip does not change.
 * @property {PageRecord | null} record The row or card that it acts on.
 * @property {number} version The record's version when the id was given.
 * @property {(node: Element) => boolean} [isMatch] If a query found it, whether that still does.
 */

/** @type {WeakMap<Node, Entry>} */
const entries = new WeakMap();
/** The entries of the latest read. @type {Map<number, Entry>} */
let listed = new Map();
/** Those of the read before it. */
let listedBefore = listed;
/** The latest entries that queries found. @type {Map<number, Entry>} */
const located = new Map();
const MAX_LOCATED = 6000;
let lastId = 0;

/** The page's route when it was last read or checked. A script can navigate without loading. */
let route = "";
/** The history entry, and its address when we came to it. A search box may rewrite that at will. */
let arrival = { key: "", address: "" };

export function currentRoute() {
  const key = navigation.currentEntry?.key ?? "";
  if (key !== arrival.key) {
    const isAnchor = document.querySelector(":target") !== null;
    arrival = { key, address: location.search + (isAnchor ? "" : location.hash) };
  }
  const hashPath = /^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "";
  return `${location.pathname}${hashPath} ${arrival.address}`;
}

/** Forgets what is cached about the document, which may have changed since it was last looked at. */
function beginVisit() {
  labelsByRoot.clear();
  nextGeneration();
  route = currentRoute();
}

export function beginRead() {
  listedBefore = listed;
  listed = new Map();
  beginVisit();
}

/** @param {Listing} listing */
const kindOf = ({ role, subject }) =>
  `${route}\n${role}\n${role === "link" ? subject.getAttribute("href") : ""}`;

/**
 * The whole label, of which a long name is only the start.
 * @param {Listing} listing
 */
function labelOf({ name, subject, texts, isLayout }) {
  if (isLayout) return "";
  if (texts) return texts.map((text) => text.data).join("");
  return name.endsWith("…") ? `${name} ${subject.textContent}` : name;
}

/** @param {Listing} listing */
const wordsOf = ({ role, subject }) =>
  /^(link|button|menuitem|option|tab)$/.test(role) ? subject.textContent.trim() : "";

/**
 * Whether its record has become another, or it has been moved to another.
 * @param {Entry} entry
 */
export function hasLeftRecord({ record, version, node }) {
  return record !== null && (refresh(record).version !== version || !encloses(record, node));
}

/**
 * Whether `listing` is still what `entry` was given its id for.
 * @param {Entry} entry
 * @param {Listing} listing
 */
function meansTheSame(entry, listing) {
  if (entry.subject !== listing.subject || entry.kind !== kindOf(listing)) return false;
  if (hasLeftRecord(entry)) return false;
  const label = labelOf(listing);
  return (
    label === entry.label ||
    isHoverEffect(entry.subject, entry.label, label) ||
    (isHovered(entry.subject) && entry.words !== "" && entry.words === wordsOf(listing))
  );
}

/**
 * A page keeps one dialog or menu, and opens it for whichever row asks.
 * @param {Entry} entry
 */
function hasReopened({ id, subject }) {
  const wasAway = !listedBefore.has(id) && !listed.has(id);
  return wasAway && lineageOf(subject).some((outer) => outer.matches(`${DIALOGS},[role=menu]`));
}

/**
 * Gives a listed node its id: the one that it had, unless it has come to mean something else.
 * @param {Listing} listing
 * @param {PageRecord | null} record
 * @param {boolean} hasTwins
 */
export function register(listing, record, hasTwins) {
  const { node, subject, texts } = listing;
  let entry = entries.get(node);
  // Nothing was watching the part of the record that has only now been found to belong to it.
  const hasGrown = hasTwins && record && !(entry?.record && encloses(entry.record, record.element));
  if (!entry || hasGrown || hasReopened(entry) || !meansTheSame(entry, listing)) {
    // The last row of a list has no twins, but is still a row.
    const known =
      hasTwins || !entry?.record || !encloses(entry.record, node) ? record : entry.record;
    const [kind, label] = [kindOf(listing), labelOf(listing)];
    entry = {
      id: ++lastId,
      node,
      subject,
      kind,
      label,
      words: wordsOf(listing),
      record: known,
      version: 0,
    };
    entries.set(node, entry);
  } else if (hasTwins || !entry.record) {
    entry.record = record ?? entry.record;
  }
  entry.texts = texts;
  entry.isLayout = listing.isLayout;
  entry.version = entry.record ? refresh(entry.record).version : 0;
  listed.set(entry.id, entry);
  return entry;
}

/**
 * Gives ids to what a query has found. They are apart from those of reads, which know of twins.
 * @param {Listing[]} listings
 * @param {Entry["isMatch"]} isMatch
 */
export function locate(listings, isMatch) {
  beginVisit();
  return listings.map((listing) => {
    const { node, subject } = listing;
    const row = subject.closest("li,tr,[role=row],[role=listitem]");
    const record = row && row.getElementsByTagName("*").length < 300 ? recordAt(row) : null;
    const [kind, label, words] = [kindOf(listing), labelOf(listing), wordsOf(listing)];
    const version = record ? refresh(record).version : 0;
    located.set(++lastId, {
      id: lastId,
      node,
      subject,
      kind,
      label,
      words,
      record,
      version,
      isMatch,
    });
    if (located.size > MAX_LOCATED) located.delete(located.keys().next().value ?? 0);
    return lastId;
  });
}

/**
 * The node that a query gave this id, whatever has become of it, if it is still in the page.
 * @param {number} id
 */
export function locatedNode(id) {
  const node = located.get(id)?.node;
  return node?.isConnected ? node : undefined;
}

export const listedEntries = () => listed.values();
export const listedSubjects = () => new Set(listed.values().map((entry) => entry.subject));

/** @param {Element} frame */
export function idOfFrame(frame) {
  const listing = { node: frame, subject: frame, role: "iframe", name: nameOf(frame, "iframe") };
  return register(listing, null, false).id;
}

/**
 * The entry with this id, if its node is still there and still means the same.
 * @param {number} id
 */
export function resolve(id) {
  const entry = listed.get(id) ?? located.get(id);
  if (!entry?.node.isConnected || !entry.subject.isConnected) throw new Refusal("stale");
  const { node, subject, texts, isLayout } = entry;
  beginVisit();
  const role = texts ? "text" : roleOf(subject);
  const name = texts || isLayout ? "" : nameOf(subject, role);
  const isWhole = !texts || texts.every((text) => text.isConnected);
  if (!isWhole || !meansTheSame(entry, { node, subject, role, name, texts, isLayout }))
    throw new Refusal("stale");
  if (node instanceof Element && entry.isMatch?.(node) === false) throw new Refusal("stale");
  return entry;
}

/**
 * @param {number} id
 * @param {boolean} [evenIfDisabled]
 */
export function ensureUsable(id, evenIfDisabled = false) {
  const entry = resolve(id);
  const shown = entry.node instanceof Element ? entry.node : entry.subject;
  if (
    !shown.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(shown).display !== "contents"
  )
    throw new Refusal("stale");
  if (!evenIfDisabled && isDisabled(entry.subject)) throw new Refusal("disabled", "it is disabled");
  return { ...entry, shown };
}

/**
 * Whether the latest read gave it a row.
 * @param {Element} element
 */
export const isListed = (element) => listed.has(entries.get(element)?.id ?? 0);

/**
 * Whether the latest read gave it a row as something that can be used.
 * @param {Element} element
 */
export function isListedControl(element) {
  return isListed(element) && !entries.get(element)?.isLayout && !roleOf(element);
}
