// What a read has found, in the form that the server takes.

import { FLAG } from "./constants.js";
import { activeElement, clean } from "./dom.js";
import { drawnCode, editorOf } from "./editors.js";
import { register } from "./entries.js";
import { recordAt } from "./records.js";
import { choicesOf, headingLevel, hintOf, nameOf, shownValue, textOf } from "./semantics.js";
import { place } from "./series.js";
import { undrawnTotal } from "./tables.js";

/** @import { Entry, Listing } from "./entries.js" */
/** @import { Details, Row } from "./protocol.js" */
/** @import { Found } from "./read.js" */
/** @import { Branch, Placement } from "./series.js" */

const MAX_ADDRESS = 2000;
const FREE_TEXT_TYPES = new Set(["text", "textarea", "password", "email", "search"]);
const SUBMIT_BUTTON = "button:not([type=button],[type=reset]),input[type=submit],input[type=image]";

/**
 * The words of the button that Return presses in a form: the first that belongs to it, which need
 * not be inside it. One search finds those of all the forms in the same root.
 * @param {HTMLFormElement} form
 * @param {DefaultButtons} known
 */
function defaultButtonOf(form, known) {
  const root = /** @type {ParentNode} */ (Node.prototype.getRootNode.call(form));
  let byForm = known.get(root);
  if (!byForm) {
    known.set(root, (byForm = new Map()));
    const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (
      root.querySelectorAll(SUBMIT_BUTTON)
    );
    for (const button of buttons) {
      if (!button.form || byForm.has(button.form)) continue;
      const label = nameOf(button, "button");
      byForm.set(button.form, { label, hint: hintOf(button, label) });
    }
  }
  return byForm.get(form);
}

/** @typedef {Map<ParentNode, Map<HTMLFormElement, Details["submits"]>>} DefaultButtons */

/**
 * What the page or the browser says is wrong with a field's value.
 * @param {Element} field
 */
function complaintOf(field) {
  const own = field.ariaErrorMessageElements ?? field.ariaDescribedByElements ?? [];
  const browsers = "validationMessage" in field ? String(field.validationMessage) : "";
  return clean(browsers) || clean(own.map(textOf).join(" "));
}

/**
 * @param {Found} found
 * @param {Details} details
 */
function addTableDetails({ subject, part, column, scope, grid }, details) {
  if (part === "table" && grid) details.totalRows = undrawnTotal(subject, grid.rows) || undefined;
  if (part === "row" && scope.grid)
    details.position = Number(subject.ariaRowIndex) >>> 0 || undefined;
  if (column !== undefined) details.position = column + 1;
  if (part === "columnheader") details.entry = "columnHeader";
  const sort = subject.ariaSort;
  if (sort === "ascending" || sort === "descending") details.sort = sort;
}

/**
 * What only some elements have.
 * @param {Found} found
 * @param {DefaultButtons} defaultButtons
 */
function detailsOf(found, defaultButtons) {
  const { subject, role, name, flags, guess, branch, position, isOperable } = found;
  /** @type {Details} */
  const details = {};
  // A form's own `id` property is hidden by a field with that name.
  const id = subject.getAttribute("id");
  if (id) details.id = id;
  if (guess) details.guess = guess;
  if ((branch.until ?? 0) > position + 1) details.inside = (branch.until ?? 0) - position - 1;
  if (found.part || found.column !== undefined) addTableDetails(found, details);
  if (role === "heading") details.level = headingLevel(subject);
  const url = subject instanceof HTMLAnchorElement && subject.href;
  if (url) details.url = url.length > MAX_ADDRESS ? clean(url, MAX_ADDRESS) : url;
  // The browser's message may quote the value.
  if (flags & FLAG.INVALID && role !== "password") details.message = complaintOf(subject);
  if (role === "textarea" && editorOf(subject)) {
    details.entry = "codeEditor";
  } else if (subject instanceof HTMLSelectElement) {
    details.entry = "options";
    details.options = choicesOf(subject).map((option) => clean(option.label));
  } else if (subject instanceof HTMLInputElement || subject instanceof HTMLTextAreaElement) {
    const { form, type } = subject;
    details.entry = type === "file" ? "file" : FREE_TEXT_TYPES.has(type) ? "freeText" : "unknown";
    details.hint = clean(`${type} ${subject.name} ${subject.autocomplete} ${subject.title}`);
    if (subject.placeholder) details.placeholder = clean(subject.placeholder);
    details.submits = form ? defaultButtonOf(form, defaultButtons) : undefined;
  } else if (isOperable) {
    const hint = hintOf(subject, name);
    if (hint) details.hint = hint;
  }
  return details;
}

/**
 * The row of an element that a query found, with nothing of what is around it.
 * @param {number} id
 * @param {Listing} listing
 * @param {number} flags
 * @param {DOMRect} box
 * @returns {Row}
 */
export function rowAlone(id, listing, flags, { x, y, width, height }) {
  const { subject, role, name } = listing;
  const found = { ...listing, flags, branch: {}, position: 0, isOperable: false };
  const details = detailsOf(/** @type {Found} */ (found), new Map());
  return [
    id,
    role,
    name,
    flags,
    0,
    x,
    y,
    width,
    height,
    [0, 0],
    shownValue(subject, role),
    details,
  ];
}

/**
 * The rows beside an element. The last row of a list is known for one only by its entry.
 * @param {Found} found
 * @param {Placement} placement
 * @param {Entry} entry
 */
function spanOf({ branch }, { span, record }, entry) {
  const known = entry.record;
  if (!known || known === record) return span;
  /** @type {Branch | null} */
  let row = branch;
  while (row && row.element !== known.element) row = row.outer;
  return (known.before || known.after ? row?.outer : row) ?? span;
}

/**
 * A plain row or cell is its row's record, and needs no searching for one.
 * @param {Found} found
 * @returns {Placement}
 */
function placeInTable({ part, branch, scope }) {
  const row = part === "row" ? branch : part === "table" ? null : scope.tableRow;
  return { record: row && recordAt(row.element), span: row, hasTwins: false };
}

/**
 * Gives each element its id.
 * @param {Found[]} all
 * @param {Found[]} lines Those that are not only the layout of a table. Spans count these.
 */
export function rowsOf(all, lines) {
  const [placements, focused] = [place(lines), activeElement()];
  const defaultButtons = new Map();
  /** @type {(span: {start: number, end: number}, at: number) => [number, number]} */
  const around = ({ start, end }, at) =>
    end > start
      ? [Math.max(at - lines[start].position, 0), Math.max(lines[end - 1].position + 1 - at, 0)]
      : [0, 0];
  return all.map((found, position) => {
    const { subject, role, name, box, scope, texts, isLayout } = found;
    const placement = isLayout ? placeInTable(found) : placements[found.branch.start];
    const entry = register(found, placement.record, placement.hasTwins);
    const span = spanOf(found, placement, entry);
    const details = texts ? {} : detailsOf(found, defaultButtons);
    if (scope.form && !texts && !isLayout && role !== "link")
      details.form = around(scope.form, position);
    let flags = found.flags | (entry.record && !isLayout ? FLAG.IN_RECORD : 0);
    if (subject === focused && !texts)
      flags |= FLAG.FOCUSED | (subject.matches(":focus-visible") ? FLAG.SHOWS_FOCUS : 0);
    const editor = details.entry === "codeEditor" && editorOf(subject);
    if (editor && !drawnCode(editor).isWhole) flags |= FLAG.TRUNCATED;
    /** @type {Row} */
    const row = [
      entry.id,
      found.part || role || (subject.localName === "a" ? "link" : ""),
      name,
      flags,
      scope.depth,
      box.x | 0,
      box.y | 0,
      box.width | 0,
      box.height | 0,
    ];
    const value = texts ? null : shownValue(subject, role);
    const hasDetails = Object.keys(details).length > 0;
    if (span || value !== null || hasDetails)
      row.push(span ? around(span, position) : [0, 0], value, hasDetails ? details : null);
    return row;
  });
}
