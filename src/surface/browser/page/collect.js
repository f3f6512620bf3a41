// All the rows of a table as data. A grid that draws only some is scrolled through, and put back.

import { isInert } from "./dialogs.js";
import { lineageOf } from "./dom.js";
import { resolve } from "./entries.js";
import { cellText } from "./markdown.js";
import {
  Columns,
  cellsIn,
  rowsIn,
  scrollerIn,
  tablePartOf,
  undrawnTotal,
  widthOf,
} from "./tables.js";
import { nextFrame, twoFrames } from "./timing.js";

/** The server waits 15 s for an answer. */
const SCROLL_LIMIT_MS = 12_000;
const DRAW_LIMIT_MS = 1000;

/** @param {Element} cell */
const isHeader = (cell) => tablePartOf(cell) === "columnheader";

/**
 * Whether a row is grouped with the headers and apart from the data, as a row of filters is.
 * @param {Element} row
 * @param {Element[]} rows
 */
function isAmongHeaders(row, [first, ...rest]) {
  if (row === first || !cellsIn(first).some(isHeader)) return false;
  if (row instanceof HTMLTableRowElement) return row.parentElement?.localName === "thead";
  const group = lineageOf(row).find((holder) => holder.contains(first));
  const hasData = cellsIn(row).some((it) => it.textContent.trim() && !it.querySelector("select"));
  return !hasData && !group?.contains(rest.at(-1) ?? row);
}

/**
 * A heading across the table, or one below its head, begins a section and names no column.
 * @param {Element} row
 * @param {Element} first The table's first row.
 */
function isHeaderRow(row, first) {
  const [cells, isInHead] = [cellsIn(row), row.parentElement?.localName === "thead"];
  const isSection =
    first.parentElement?.localName === "thead" ||
    (row !== first && cells.length === 1 && widthOf(cells[0]) > 1);
  return cells.some(isHeader) && (isInHead || !isSection);
}

/**
 * How many rows as high as this one would fit above it.
 * @param {Element} row
 * @param {Element} scroller
 */
function positionOf(row, scroller) {
  const { top, height } = row.getBoundingClientRect();
  return (top - scroller.getBoundingClientRect().top + scroller.scrollTop) / height;
}

/** The rows that have been seen so far. */
class Collection {
  /** By their place in the table. @type {Map<number, string[]>} */
  rows = new Map();
  /** @type {Map<number, string[]>} */
  headers = new Map();
  /** Two drawings had no row in common, so some between them may be missing. */
  hasGap = false;

  /**
   * @param {Element} table
   * @param {Element | null} scroller
   */
  addDrawn(table, scroller) {
    const columns = new Columns();
    /** Rows that say nothing of their place. @type {string[][]} */
    const unplaced = [];
    const rows = rowsIn(table);
    const body = rows.findIndex((row) => !isHeaderRow(row, rows[0]) && !isAmongHeaders(row, rows));
    for (const [position, row] of rows.entries()) {
      columns.beginRow();
      const cells = cellsIn(row);
      if (!cells.length) continue;
      const isAbove = body < 0 || position < body;
      const namesColumns = isAbove && isHeaderRow(row, rows[0]);
      const isFilter = isAbove && !namesColumns;
      const known = isAbove ? this.headers : this.rows;
      const key = Number(row.ariaRowIndex) || columns.rows;
      const isUnplaced = scroller !== null && !isAbove && !row.ariaRowIndex;
      const texts = (isUnplaced ? null : known.get(key)) ?? [];
      if (isUnplaced) unplaced.push(texts);
      else known.set(key, texts);
      for (const cell of isFilter ? [] : cells) {
        const [column, text] = [columns.place(cell), cellText(cell, (field) => !isInert(field))];
        const width = namesColumns ? widthOf(cell) : 1;
        for (let at = column; at < column + width; at++) texts[at] = text;
      }
    }
    const first = rows.at(body);
    if (scroller && first && unplaced.length) this.#append(unplaced, positionOf(first, scroller));
  }

  /**
   * Adds rows by where they overlap those that came before. Among rows that are alike, that is
   * the overlap nearest to where they are drawn.
   * @param {string[][]} rows
   * @param {number} estimate How many rows seem to be above the first.
   */
  #append(rows, estimate) {
    const { size } = this.rows;
    const fits = (/** @type {number} */ start) =>
      rows.slice(0, size - start).every((row, at) => `${row}` === `${this.rows.get(start + at)}`);
    const starts = [...this.rows.keys()].slice(-rows.length * 2).filter(fits);
    const [start] = starts.sort(
      (one, other) => Math.abs(one - estimate) - Math.abs(other - estimate),
    );
    this.hasGap ||= size > 0 && start === undefined;
    rows.forEach((row, at) => this.rows.set((start ?? size) + at, row));
  }

  /** @param {number} declared How many rows the table says that it has, headers included. */
  finish(declared) {
    const inOrder = (/** @type {Map<number, string[]>} */ rows) =>
      [...rows].sort(([one], [other]) => one - other).map(([, texts]) => texts);
    const [headers, rows] = [inOrder(this.headers), inOrder(this.rows)];
    const width = [...headers, ...rows].reduce((most, row) => Math.max(most, row.length), 0);
    const columns = Array.from({ length: headers.length && width }, (_, at) =>
      headers
        .map((row) => row[at])
        .filter(Boolean)
        .join(" "),
    );
    return {
      columns,
      rows: rows.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? "")),
      total: Math.max(rows.length, declared - headers.length),
    };
  }
}

/** A scroller of a grid, in one direction. */
class Axis {
  /** Some rows were still blank when the time to draw them was up. */
  hasBlanks = false;

  /**
   * @param {Element} table
   * @param {Element} scroller
   * @param {boolean} isVertical
   */
  constructor(table, scroller, isVertical) {
    this.table = table;
    this.scroller = scroller;
    this.isVertical = isVertical;
    this.start = this.offset;
  }

  get offset() {
    return this.isVertical ? this.scroller.scrollTop : this.scroller.scrollLeft;
  }

  /** @param {number} offset */
  scrollTo(offset) {
    this.scroller.scrollTo({ [this.isVertical ? "top" : "left"]: offset, behavior: "instant" });
  }

  /** How far past the start of the view the drawn rows or cells reach, and how long the view is. */
  measure() {
    const view = this.scroller.getBoundingClientRect();
    const rows = rowsIn(this.table).filter((row) => this.scroller.contains(row));
    if (this.isVertical) {
      const reach = Math.max(...rows.map((row) => row.getBoundingClientRect().bottom)) - view.top;
      return { reach, length: this.scroller.clientHeight, all: this.scroller.scrollHeight };
    }
    const ends = rows
      .slice(-1)
      .flatMap(cellsIn)
      .map((cell) => cell.getBoundingClientRect().right);
    const reach = Math.max(...ends) - view.left;
    return { reach, length: this.scroller.clientWidth, all: this.scroller.scrollWidth };
  }

  /** Waits until the grid has filled the view, and stopped changing. */
  async awaitDrawing() {
    const end = performance.now() + DRAW_LIMIT_MS;
    for (let before = null; performance.now() < end;) {
      await nextFrame();
      const [{ reach, length }, now] = [this.measure(), this.table.textContent];
      const isFilled = reach >= length * 0.6 && !this.table.querySelector("[aria-busy=true]");
      if (isFilled && now === before && !this.#showsBlanks()) return;
      before = now;
    }
    this.hasBlanks ||= this.#showsBlanks();
  }

  /** A grid that fetches its rows draws them empty at first. */
  #showsBlanks() {
    const isBlank = (/** @type {Element} */ part) =>
      !part.textContent.trim() && !part.querySelector("input,img,svg");
    // A row with pinned cells is drawn in several pieces.
    const pieces = Map.groupBy(rowsIn(this.table), (row) => row.ariaRowIndex ?? row);
    const blanks = [...pieces.values()].filter((row) => row.every(isBlank));
    return (
      this.isVertical &&
      blanks.filter(([row]) => cellsIn(row).length > 1 || row.ariaRowIndex).length > 1
    );
  }

  /**
   * Calls `visit` for each drawing from the start on. False if `visit` ended that by returning false.
   * @param {() => Promise<boolean>} visit
   */
  async traverse(visit) {
    for (let wanted = 0; ;) {
      const before = this.offset;
      this.scrollTo(wanted);
      if (wanted > 0 && this.offset <= before) return true;
      if (this.offset !== before) await this.awaitDrawing();
      const { reach, length, all } = this.measure();
      const goesOn = await visit();
      if (this.offset + reach >= all - 1) return true;
      if (!goesOn) return false;
      // Rows with no numbers are put in order by an overlap, for which the step has to be short.
      const isNumbered = this.table.querySelector("[aria-rowindex]") !== null;
      wanted = this.offset + Math.max((isNumbered ? reach : length) - length * 0.3, length * 0.4);
    }
  }
}

/**
 * @param {number} id The table's.
 * @param {number | null} limit
 */
export async function collectRows(id, limit) {
  const table = resolve(id).subject;
  const [drawn, collection] = [rowsIn(table), new Collection()];
  const last = drawn.at(-1);
  const down = last && undrawnTotal(table, drawn) ? scrollerIn(table, last, true) : null;
  const hasHiddenColumns = last && Number(table.ariaColCount) > cellsIn(last).length;
  const body = drawn.filter((row) => !cellsIn(row).some(isHeader));
  const across = hasHiddenColumns
    ? (body.map((row) => scrollerIn(table, row, false)).find(Boolean) ?? null)
    : null;
  const end = performance.now() + SCROLL_LIMIT_MS;
  const [rows, columns] = [
    down && new Axis(table, down, true),
    across && new Axis(table, across, false),
  ];
  const addDrawn = async () => {
    collection.addDrawn(table, down);
    return true;
  };
  const addRows = async () => {
    await (columns ? columns.traverse(addDrawn) : addDrawn());
    return performance.now() < end && collection.rows.size < (limit ?? Infinity);
  };
  const hasAll = await (rows ? rows.traverse(addRows) : addRows());
  for (const axis of [rows, columns]) axis?.scrollTo(axis.start);
  await (down || across ? twoFrames() : null);
  return {
    ...collection.finish(Number(table.ariaRowCount) || 0),
    isCut: !hasAll || collection.hasGap || Boolean(rows?.hasBlanks),
  };
}
