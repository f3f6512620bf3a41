// The rows and columns of tables and grids.

import { childrenOf, clean } from "./dom.js";
import { textOf } from "./semantics.js";

/** @typedef {"table" | "row" | "cell" | "columnheader" | ""} Part */

/** @type {Record<string, Part>} */
const DECLARED = {
  table: "table",
  grid: "table",
  treegrid: "table",
  row: "row",
  cell: "cell",
  gridcell: "cell",
  rowheader: "cell",
  columnheader: "columnheader",
};

/**
 * Whether it holds data, and does not just lay out a page.
 * @param {HTMLTableElement} table
 */
function holdsData(table) {
  if (table.tHead || table.caption || table.querySelector(":scope > * > tr > th")) return true;
  const isWide = (/** @type {HTMLTableRowElement} */ row) => row.cells.length > 1;
  return [...table.rows].some(isWide) && !table.querySelector("table");
}

/**
 * @param {Element} element
 * @returns {Part}
 */
export function tablePartOf(element) {
  const declared = element.getAttribute("role");
  // Such a cell still takes up its column.
  if (element instanceof HTMLTableCellElement && /^(none|presentation)$/.test(declared ?? ""))
    return "cell";
  if (declared) return Object.hasOwn(DECLARED, declared) ? DECLARED[declared] : "";
  if (element instanceof HTMLTableElement) return holdsData(element) ? "table" : "";
  if (element instanceof HTMLTableRowElement) return "row";
  if (!(element instanceof HTMLTableCellElement)) return "";
  const headsColumn =
    element.localName === "th" &&
    element.scope !== "row" &&
    (element.closest("thead") || !element.parentElement?.querySelector(":scope > td:not(:empty)"));
  return headsColumn ? "columnheader" : "cell";
}

/**
 * The shown parts of this kind in `holder`, without those of a table inside it.
 * @param {Element} holder
 * @param {(part: string) => boolean} isWanted
 * @returns {Element[]}
 */
function partsIn(holder, isWanted) {
  return childrenOf(holder).flatMap((child) => {
    if (!(child instanceof Element) || getComputedStyle(child).display === "none") return [];
    const part = tablePartOf(child);
    if (isWanted(part)) return [child];
    return part === "table" || child.ariaHidden === "true" ? [] : partsIn(child, isWanted);
  });
}

/** @param {Element} table */
export const rowsIn = (table) => partsIn(table, (part) => part === "row");
/** @param {Element} row */
export const cellsIn = (row) => partsIn(row, (part) => part === "cell" || part === "columnheader");

/** @param {Element} table */
export const tableName = (table) =>
  clean((table.ariaLabelledByElements ?? []).map(textOf).join(" ")) ||
  clean(table.ariaLabel) ||
  (table instanceof HTMLTableElement && table.caption ? clean(textOf(table.caption)) : "");

/** @param {Element} cell */
export const widthOf = (cell) =>
  Math.min(Number(cell.ariaColSpan ?? cell.getAttribute("colspan")) || 1, 100);

/** Works out the column of each cell of one table, given in reading order. */
export class Columns {
  rows = 0;
  #next = 0;
  /** For each column, the last row that a cell above reaches into. @type {number[]} */
  #takenUntil = [];

  beginRow() {
    this.rows++;
    this.#next = 0;
  }

  /** @param {Element} cell */
  place(cell) {
    while (this.#takenUntil[this.#next] >= this.rows) this.#next++;
    const declared = Number(cell.ariaColIndex);
    const column = declared >= 1 && declared <= 1000 ? declared - 1 : this.#next;
    this.#next = column + widthOf(cell);
    const height = Number(cell.getAttribute("rowspan"));
    for (let at = column; height > 1 && at < this.#next; at++)
      this.#takenUntil[at] = this.rows + height - 1;
    return column;
  }
}

/**
 * A grid that draws only some rows or columns adds each new one at the end, wherever it shows.
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenInOrder(element) {
  const first = element.firstElementChild;
  const key = first?.ariaColIndex ? "ariaColIndex" : first?.ariaRowIndex ? "ariaRowIndex" : null;
  if (!key || element.shadowRoot) return childrenOf(element);
  /** @param {Element} child */
  const placeOf = (child) => Number(child[key] ?? Infinity);
  return [...element.children].sort((one, other) => placeOf(one) - placeOf(other) || 0);
}

/**
 * How many rows a table has, where it draws fewer than that. -1 if it does not say how many.
 * @param {Element} table
 * @param {Element[]} rows Those that are drawn.
 */
export function undrawnTotal(table, rows) {
  const declared = Number(table.ariaRowCount);
  // A row with pinned cells is drawn in several pieces.
  const drawn = new Set(rows.map((row) => row.ariaRowIndex ?? row)).size;
  if (declared) return declared > drawn || declared < 0 ? declared : 0;
  const last = rows.at(-1);
  const scroller = last && scrollerIn(table, last, true);
  if (!scroller) return 0;
  const boxes = rows
    .filter((row) => scroller.contains(row))
    .map((row) => row.getBoundingClientRect());
  const extent = boxes.reduce((sum, box) => sum + box.height, 0);
  // A pane may hold other things too, so only the room that is kept for the table counts.
  const length = table.textContent.trim().length;
  let room = table.contains(scroller) ? scroller : table;
  while (room !== scroller && room.parentElement?.textContent.trim().length === length)
    room = room.parentElement;
  return extent * 1.5 < room.scrollHeight ? -1 : 0;
}

/**
 * The part of a table, or the box just around it, that scrolls this row.
 * @param {Element} table
 * @param {Element} row
 * @param {boolean} vertical
 */
export function scrollerIn(table, row, vertical) {
  const limit = table.parentElement?.parentElement?.parentElement;
  for (let box = row.parentElement; box && box !== limit; box = box.parentElement) {
    const hidden = vertical
      ? box.scrollHeight - box.clientHeight
      : box.scrollWidth - box.clientWidth;
    const overflow = hidden > 1 && getComputedStyle(box)[vertical ? "overflowY" : "overflowX"];
    if ((overflow === "auto" || overflow === "scroll") && !box.matches("html,body")) return box;
  }
  return null;
}
