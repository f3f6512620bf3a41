// A page, or a part of it, as text: Markdown's headings, lists and code, and tabs between cells.

import { childrenOf, isCollapsed, isDecoration, writtenText } from "./dom.js";
import { drawnCode, editorAt } from "./editors.js";
import { isListed, resolve } from "./entries.js";
import { cellIconName } from "./icons.js";
import { NEVER_SHOWN, headingLevel, roleOf, shownValue } from "./semantics.js";
import { Columns, cellsIn, childrenInOrder, tablePartOf } from "./tables.js";

/** Collects text, and puts the right spaces and line breaks between its pieces. */
class Writer {
  text = "";
  /** What is owed before the next piece. */
  #gap = "";
  /** Whether nothing but a marker, such as a bullet, is on the line so far. */
  #isMarked = false;

  /** @param {" " | "\n" | "\n\n"} gap */
  separate(gap) {
    const weight = (/** @type {string} */ it) => (it === " " ? 0.5 : it.length);
    if (!this.#isMarked && weight(gap) > weight(this.#gap)) this.#gap = gap;
  }

  /** @param {string} text */
  write(text) {
    if (!text) return;
    this.text += (this.text ? this.#gap : "") + text;
    [this.#gap, this.#isMarked] = ["", false];
  }

  /** @param {string} marker */
  mark(marker) {
    this.write(marker);
    this.#isMarked = true;
  }

  /** @param {string} text */
  flow(text) {
    const words = text.replace(/[ \t\r\n]+/g, " ");
    if (words.startsWith(" ")) this.separate(" ");
    this.write(words.replace(/^ | $/g, ""));
    if (words.endsWith(" ")) this.separate(" ");
  }
}

/**
 * What a field or a picture shows in place of children. Null for any other element.
 * @param {Element} element
 * @param {Job} job
 */
function ownText(element, { isKnown, isPlain }) {
  const editor = editorAt(element);
  if (editor) return drawnCode(editor).text;
  if (element instanceof HTMLImageElement) return element.alt;
  if (element.matches("video,audio,iframe,title,desc,defs")) return "";
  if (element.ariaChecked && !element.textContent.trim())
    return element.ariaChecked === "true" ? "[x]" : "[ ]";
  if (!element.matches("input,select,textarea")) return (isPlain && cellIconName(element)) || null;
  const role = roleOf(element);
  if (role === "password") return "";
  if (element.matches("[type=checkbox],[type=radio]"))
    return element.matches(":checked") ? "[x]" : "[ ]";
  if (!isKnown(element)) return "";
  return shownValue(element, role) ?? element.getAttribute("value") ?? "";
}

/**
 * Counts the items of a list, and gives each its marker.
 * @param {Element} list
 * @returns {(item: HTMLLIElement) => string}
 */
function markersOf(list) {
  let indent = "";
  for (let outer = list.closest("li"); outer; outer = outer.parentElement?.closest("li") ?? null)
    indent += "  ";
  if (!(list instanceof HTMLOListElement)) return () => `${indent}- `;
  const step = list.reversed ? -1 : 1;
  let next = list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start;
  return (item) => {
    const number = item.hasAttribute("value") ? item.value : next;
    next = number + step;
    return `${indent}${number}. `;
  };
}

/**
 * A row's cells, with a tab for each column that they span or leave to a cell above.
 * @param {Element} row
 * @param {Columns} columns
 * @param {Job} job
 */
function rowText(row, columns, { isKnown }) {
  /** @type {string[]} */
  const texts = [];
  columns.beginRow();
  for (const cell of cellsIn(row))
    texts[columns.place(cell)] = cellText(cell, isKnown).replace(/\s*\n\s*/g, " ");
  return texts.join("\t");
}

/**
 * @typedef {object} Job
 * @property {Writer} writer
 * @property {boolean} isPlain It is the text of one cell, and has no marks.
 * @property {(heading: Element) => void} [atHeading]
 * @property {boolean} [isInCode]
 * @property {(field: Element) => boolean} isKnown Whether a read has had the field. Only a read can
 *   tell that a field holds a secret.
 * @property {Columns} [columns] Those of the table that is being written.
 * @property {(item: HTMLLIElement) => string} [markerOf]
 */

/**
 * @param {Element} element
 * @param {Job} job
 */
function writeElement(element, job) {
  const { writer, isPlain } = job;
  const tag = element.localName;
  if (NEVER_SHOWN.has(tag) || isDecoration(element)) return;
  const style = getComputedStyle(element);
  const { display } = style;
  const isFaded = style.opacity === "0" && tag !== "input";
  if (display === "none" || isFaded || isCollapsed(element, style)) return;
  if (tag === "br") return job.isInCode ? writer.write("\n") : writer.separate("\n");
  const [part, level] = [isPlain ? "" : tablePartOf(element), isPlain ? 0 : headingLevel(element)];
  if (level) job.atHeading?.(element);
  const isFenced = tag === "pre" && !isPlain && !job.isInCode;
  const isParagraph = level || isFenced || part === "table" || (tag === "p" && !isPlain);
  const isBlock = !display.startsWith("inline") && display !== "contents";
  const gap = isParagraph ? "\n\n" : isBlock ? "\n" : display === "inline" ? null : " ";
  const own = ownText(element, job);
  if (gap) writer.separate(gap);
  if (own !== null) {
    writer.separate(" ");
    writer.write(style.visibility === "visible" ? own : "");
    writer.separate(" ");
  } else if (part === "row" && job.columns) {
    writer.write(rowText(element, job.columns, job));
  } else {
    if (level) writer.mark(`${"#".repeat(level)} `);
    const marker =
      element instanceof HTMLLIElement && !isPlain && (job.markerOf?.(element) ?? "- ");
    if (marker && element.textContent.trim()) writer.mark(marker);
    if (isFenced) writer.mark("```\n");
    const isStruck =
      style.textDecorationLine.includes("line-through") && element.textContent.trim();
    if (isStruck) writer.mark("~~");
    if (isFenced) job = { ...job, isInCode: true };
    if (part === "table") job = { ...job, columns: new Columns() };
    if (tag === "ol" || tag === "ul") job = { ...job, markerOf: markersOf(element) };
    writeChildren(element, style, job);
    if (isStruck) writer.text += "~~";
    if (isFenced) writer.text += writer.text.endsWith("\n") ? "```" : "\n```";
  }
  if (gap) writer.separate(gap);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Job} job
 */
function writeChildren(element, style, job) {
  const isFolded = element instanceof HTMLDetailsElement && !element.open;
  for (const child of element.matches("[role]") ? childrenInOrder(element) : childrenOf(element)) {
    if (child instanceof Element) {
      if (!isFolded || child.localName === "summary") writeElement(child, job);
    } else if (child instanceof Text && !isFolded && style.visibility === "visible") {
      if (style.whiteSpaceCollapse === "collapse") job.writer.flow(writtenText(child));
      else job.writer.write(writtenText(child));
    }
  }
}

/**
 * @param {Element} cell
 * @param {Job["isKnown"]} isKnown
 */
export function cellText(cell, isKnown) {
  const writer = new Writer();
  writeChildren(cell, getComputedStyle(cell), { writer, isPlain: true, isKnown });
  return writer.text.trim().toWellFormed();
}

/**
 * The text of the page or of one element. That of a heading runs to the next one of its rank.
 * @param {number | null} id
 */
export function markdownOf(id) {
  const named = id === null ? null : resolve(id).subject;
  const [writer, rank] = [new Writer(), named ? headingLevel(named) : 0];
  /** @type {{start?: number, end?: number}} */
  const section = {};
  /** @param {Element} heading */
  const atHeading = (heading) => {
    if (heading === named) section.start = writer.text.length;
    else if (section.start !== undefined && headingLevel(heading) <= rank)
      section.end ??= writer.text.length;
  };
  const root = named && !rank ? named : document.documentElement;
  if (root) writeElement(root, { writer, isPlain: false, atHeading, isKnown: isListed });
  return writer.text.slice(section.start, section.end).replace(/^\n+/, "").trimEnd().toWellFormed();
}
