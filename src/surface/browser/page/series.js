// Finding the row or card that each listed element belongs to.
//
// Twins, which have the same role and label, show where a list's records are in any layout: each
// record is the largest part of the page that holds one twin. An element with no twin falls back
// on the markup around it.

import { boxesOf } from "./dom.js";
import { countTexts, recordAt, summaryOf } from "./records.js";
import { CONTAINERS, DIALOGS, NAMED_BY_VALUE } from "./semantics.js";

/** @import { Listing } from "./entries.js" */
/** @import { PageRecord } from "./records.js" */

/**
 * @typedef {object} Branch An element that a read went through.
 * @property {Element} element
 * @property {Branch | null} outer
 * @property {number} start The position of the first line that the read found in it.
 * @property {number} end The position after its last line.
 * @property {number} [until] The position after its last row, where the parts of tables count too.
 * @property {boolean} [isRow] Set once that has been worked out.
 *
 * @typedef {Listing & {branch: Branch, isOperable: boolean, guess?: string}} Item
 *
 * @typedef {object} Placement
 * @property {PageRecord | null} record What must stay the same for the element to keep its id.
 * @property {{start: number, end: number} | null} span The lines that a person sees as beside it.
 * @property {boolean} hasTwins Whether its twins showed where its record is.
 */

const ROW_TAGS = new Set(["li", "tr", "article"]);
const ROW_ROLES = new Set(["row", "listitem", "article"]);
const CARD_CLASS = /(^|[\s_-])(card|item|tile|result|entry)(\s|$)/i;
const LIST_CLASS = /(^|[\s_-])(list|results|items|rows)(\s|$)/i;
/** How many rows, one inside another, are searched for one that holds more than buttons. */
const ROW_LEVELS = 3;
/** Anything with more lines than this lays out the page, unless twins show it to be a record. */
const MAX_RECORD_LINES = 150;
/** A dialog with no fields and no more lines than this asks one question. */
const MAX_QUESTION_LINES = 12;

/** @param {Element} element */
const isMarkedAsRow = (element) =>
  ROW_TAGS.has(element.localName) || ROW_ROLES.has(element.getAttribute("role") ?? "");

/**
 * @param {Element} element
 * @param {Element | null} other
 */
function areAlike(element, other) {
  if (other?.localName !== element.localName) return false;
  if (element.className && other.className === element.className) return true;
  if (element.className !== other.className && other.classList[0] !== element.classList[0])
    return false;
  let [own, theirs] = [element.firstElementChild, other.firstElementChild];
  while (own && own.localName === theirs?.localName) {
    own = own.nextElementSibling;
    theirs = theirs.nextElementSibling;
  }
  return !own && !theirs;
}

/** @param {Element | null} element */
const isNamedAsList = (element) =>
  LIST_CLASS.test(`${element?.getAttribute("id")} ${element?.getAttribute("class")}`);

/** @param {Branch} branch */
function isRow(branch) {
  const { element } = branch;
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  branch.isRow ??=
    isMarkedAsRow(element) ||
    (!element.matches("td,th,[role=cell],[role=gridcell]") &&
      (siblings.some((sibling) => areAlike(element, sibling)) ||
        CARD_CLASS.test(element.getAttribute("class") ?? "") ||
        isNamedAsList(element.parentElement)));
  return branch.isRow;
}

/** @param {{start: number, end: number}} branch */
const sizeOf = ({ start, end }) => end - start;

/** @param {Element} element */
const isTableRow = (element) => element.matches("tr,[role=row]");

/**
 * The dialog around `branch`, if it only asks a question. Its buttons mean what it says.
 * @param {Branch} branch
 */
function questionAround({ outer }) {
  while (outer && sizeOf(outer) <= MAX_QUESTION_LINES) {
    if (outer.element.matches(DIALOGS))
      return outer.element.querySelector("input,select,textarea") ? null : outer;
    outer = outer.outer;
  }
  return null;
}

/**
 * The table of one record's details, of which `row` holds all the buttons.
 * @param {Branch} row
 * @param {(branch: Branch) => number} countNamingLines
 */
function detailsAround(row, countNamingLines) {
  const { outer } = row;
  if (!outer || !isTableRow(row.element) || sizeOf(outer) > MAX_RECORD_LINES) return null;
  const countButtons = (/** @type {Branch} */ part) => sizeOf(part) - countNamingLines(part);
  return countButtons(outer) === countButtons(row) ? outer : null;
}

/**
 * Places an element by the markup around it.
 * @param {Item} item
 * @param {(branch: Branch) => number} countNamingLines
 * @returns {Placement}
 */
function placeAlone({ branch, role, name, isOperable }, countNamingLines) {
  /** @type {Branch | null} */
  let found = null;
  let levels = ROW_LEVELS;
  for (
    let row = branch.outer;
    row && levels > 0 && sizeOf(row) <= MAX_RECORD_LINES;
    row = row.outer
  ) {
    // A link's address is part of its identity, so a row with nothing else adds nothing.
    const addsNothing = sizeOf(row) === 1 && (role === "link" || !isMarkedAsRow(row.element));
    if (addsNothing || !isRow(row)) continue;
    found = row;
    if (countNamingLines(row) > countNamingLines(branch)) break;
    levels--;
  }
  // The parts of a form look like rows, but there a field's label says which one it is.
  const isFormPart = found && name && NAMED_BY_VALUE.has(role) && !isMarkedAsRow(found.element);
  const whole =
    role === "button"
      ? (questionAround(branch) ?? (found && detailsAround(found, countNamingLines)))
      : null;
  const holder = whole ?? found;
  const record = holder && isOperable && !isFormPart ? recordAt(holder.element) : null;
  return { record, span: found, hasTwins: false };
}

/**
 * `branch` and the ancestors that hold no twin other than those in it, innermost first.
 * @param {Branch} branch
 * @param {number} previous The position of the nearest twin before it, or -1.
 * @param {number} next The position of the nearest twin after it, or Infinity.
 */
function ancestorsBetween(branch, previous, next) {
  const chain = [branch];
  for (let { outer } = branch; outer && outer.start > previous && outer.end <= next;) {
    chain.push(outer);
    outer = outer.outer;
  }
  return chain;
}

/**
 * The part of `chain` that repeats in a twin's chain. Two Save buttons in unlike places are no list.
 * @param {Branch[]} chain
 * @param {Branch[] | undefined} other
 */
function repeatedHeight(chain, other) {
  if (!other) return 0;
  const [top, otherTop] = [chain[chain.length - 1], other[other.length - 1]];
  if (top.outer === otherTop.outer && areAlike(top.element, otherTop.element)) return chain.length;
  const height = Math.min(chain.length, other.length);
  for (let level = 0; level < height; level++)
    if (chain[level].element.localName !== other[level].element.localName) return 0;
  return height;
}

/**
 * The element that holds each twin's record, or null for one that is in no series.
 * @param {Item[]} twins
 */
function repeatedParts(twins) {
  const chains = twins.map(({ branch }, at) =>
    ancestorsBetween(
      branch,
      twins[at - 1]?.branch.start ?? -1,
      twins[at + 1]?.branch.start ?? Infinity,
    ),
  );
  return chains.map((chain, at) => {
    const height = Math.max(
      repeatedHeight(chain, chains[at - 1]),
      repeatedHeight(chain, chains[at + 1]),
    );
    if (!height) return null;
    const part = chain[height - 1];
    // One row may hold a twin in each of several cells.
    return part.outer && isMarkedAsRow(part.outer.element) && !isMarkedAsRow(part.element)
      ? part.outer
      : part;
  });
}

/**
 * @param {Node} first
 * @param {Node} second
 */
function countNodesBetween(first, second) {
  let count = 0;
  for (let node = first.nextSibling; node && node !== second; node = node.nextSibling) count++;
  return count;
}

/**
 * Whether the nearest sibling that is drawn on this side stands on the element's line.
 * @param {Element} element
 * @param {"previousSibling" | "nextSibling"} side
 */
function sharesLine(element, side) {
  const own = element.getBoundingClientRect();
  for (let node = element[side]; node; node = node[side]) {
    const boxes = boxesOf(node).filter((box) => box.width > 0);
    if (boxes.length && node.textContent?.trim())
      return boxes.some((box) => box.top < own.bottom - 1 && box.bottom > own.top + 1);
  }
  return false;
}

/**
 * Places twins whose records are runs of siblings, as in a CSS grid. Returns null for other lists.
 * @param {(Branch | null)[]} found
 * @returns {Placement[] | null}
 */
function placeInFlatList(found) {
  const parent = found[0]?.outer;
  if (
    !parent ||
    isMarkedAsRow(parent.element) ||
    found.some((part) => part?.outer !== parent || part.element === parent.element)
  )
    return null;
  const parts = /** @type {Branch[]} */ (found);
  const hasGaps = parts.every(
    (part, at) =>
      at === 0 ||
      (part.start > parts[at - 1].end &&
        part.start - parts[at - 1].end <= MAX_RECORD_LINES &&
        !(sizeOf(part) > 1 && areAlike(part.element, part.element.previousElementSibling))),
  );
  if (!hasGaps) return null;
  const last = parts.length - 1;
  // What lies between two twins could belong to either. The ends of the list tell which.
  const [leads, trails] = [parts[0].start > parent.start, parts[last].end < parent.end];
  const gaps = parts.slice(1).map((part, at) => ({
    nodes: countNodesBetween(parts[at].element, part.element),
    lines: part.start - parts[at].end,
  }));
  // A longer gap than the shortest holds a row that has no such control.
  const ends = [parts[0].start - parent.start, parent.end - parts[last].end].filter(Boolean);
  const fewest = gaps.reduce(
    (least, gap) => Math.min(least, gap.lines),
    Math.max(...ends, 0) || Infinity,
  );
  return parts.map(({ element, start, end }, at) => {
    const before = leads || !trails ? gaps[Math.max(at - 1, 0)].nodes : 0;
    const after = trails || !leads ? gaps[Math.min(at, last - 1)].nodes : 0;
    // Where the ends don't tell, the layout does.
    const [isNamedBefore, isNamedAfter] =
      leads === trails
        ? [sharesLine(element, "previousSibling"), sharesLine(element, "nextSibling")]
        : [leads, trails];
    const span = {
      start: Math.max(start - (isNamedBefore ? fewest : 0), parent.start),
      end: Math.min(end + (isNamedAfter ? fewest : 0), parent.end),
    };
    return { record: recordAt(element, before, after), span, hasTwins: true };
  });
}

/**
 * @param {number[]} sorted
 * @param {number} limit
 */
function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The element whose content says what `part` acts on. A tag in someone's row is that person's tag.
 * @param {Branch} part
 */
function ownerOf(part) {
  /** @type {Branch | null} */
  let row = part;
  while (row && sizeOf(row) <= MAX_RECORD_LINES && !isMarkedAsRow(row.element)) row = row.outer;
  const isOwner =
    row && sizeOf(row) <= MAX_RECORD_LINES && !row.element.matches("article,[role=article]");
  return isOwner && row ? row.element : part.element;
}

/**
 * The next part of the page out from `part` that could tell its twins from the others.
 * @param {Branch} part
 * @param {number[]} positions Those of all the twins, in order.
 * @param {Map<Branch, Branch>} widened Earlier answers, by the parent that they were for.
 */
function widen({ outer }, positions, widened) {
  if (!outer) return null;
  if (!widened.has(outer)) {
    const previous = positions[countBelow(positions, outer.start) - 1] ?? -1;
    const next = positions[countBelow(positions, outer.end)] ?? Infinity;
    const holdsAll = previous < 0 && next === Infinity;
    widened.set(outer, holdsAll ? outer : (ancestorsBetween(outer, previous, next).pop() ?? outer));
  }
  return widened.get(outer) ?? null;
}

/**
 * @param {Item[]} twins
 * @returns {(Placement | null)[]}
 */
function placeTwins(twins) {
  const parts = repeatedParts(twins);
  const placements =
    placeInFlatList(parts) ??
    parts.map((part) => part && { record: recordAt(ownerOf(part)), span: part, hasTwins: true });
  const positions = twins.map(({ branch }) => branch.start);
  const widened = new Map();
  // The names for a pinned column, or for a row with a button in each column, are in other rows.
  const needsNames =
    twins[0].role === "button" &&
    twins[0].name !== "" &&
    parts.every((part) => part && isTableRow(part.element));
  // Where two records say the same, what is around them has to tell them apart.
  for (let isSettled = false; !isSettled;) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    /** @type {Map<PageRecord, string>} */
    const summaries = new Map();
    /** @type {Map<PageRecord, number>} */
    const held = new Map();
    for (const placement of placements) {
      if (!placement?.record) continue;
      held.set(placement.record, (held.get(placement.record) ?? 0) + 1);
      if (summaries.has(placement.record)) continue;
      const summary = summaryOf(placement.record);
      summaries.set(placement.record, summary);
      counts.set(summary, (counts.get(summary) ?? 0) + 1);
    }
    isSettled = true;
    placements.forEach((placement, at) => {
      const part = parts[at];
      if (!part || !placement?.record) return;
      const { record } = placement;
      const isUnique = counts.get(summaries.get(record) ?? "") === 1;
      const count = held.get(record) ?? 0;
      if (isUnique && !(needsNames && count > 1 && countTexts(record) < count)) return;
      const wider = widen(part, positions, widened);
      if (!wider) return;
      parts[at] = wider;
      placement.record = recordAt(ownerOf(wider));
      if (placement.span && sizeOf(placement.span) === 1) placement.span = wider;
      isSettled = false;
    });
  }
  return placements;
}

/**
 * Places each item of a read.
 * @param {Item[]} items In reading order.
 */
export function place(items) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  /** How many of the lines before each position could name a record. */
  const namingLines = [0];
  for (const item of items) {
    const { role, name, subject } = item;
    namingLines.push(namingLines[namingLines.length - 1] + (role === "button" ? 0 : 1));
    if (CONTAINERS.has(role)) continue;
    const key = `${role}\n${name || item.guess}\n${role === "link" ? subject.getAttribute("href") : ""}`;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  /** @type {Map<Item, Placement | null>} */
  const byTwins = new Map();
  for (const twins of groups.values())
    if (twins.length > 1)
      placeTwins(twins).forEach((placement, at) => byTwins.set(twins[at], placement));
  const countNamingLines = (/** @type {Branch} */ { start, end }) =>
    namingLines[end] - namingLines[start];
  return items.map((item) => byTwins.get(item) ?? placeAlone(item, countNamingLines));
}
