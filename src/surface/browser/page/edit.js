// The focus, values and selections.

import { ensureNoDialogOver } from "./dialogs.js";
import { activeElement, clean } from "./dom.js";
import { editorOf, selectedCode } from "./editors.js";
import { ensureUsable, idOfFrame, resolve } from "./entries.js";
import { arm, disarm, heardEvents } from "./guard.js";
import { editedFields, noteOwnEdit } from "./records.js";
import { Refusal } from "./refusal.js";
import { choicesOf, roleOf, shownValue } from "./semantics.js";
import { nextTask, reaction, twoFrames } from "./timing.js";
import { world } from "./world.js";

/** @import { Choice, Edited, Focus, Purpose } from "./protocol.js" */

/** Inputs that take no typed text in a fixed format. */
const ASSIGNED_TYPES = new Set([
  "date",
  "time",
  "datetime-local",
  "month",
  "week",
  "color",
  "range",
]);

/**
 * The field whose edit is under way, its content before, its selection where that is known,
 * and in an editor how much text followed the selection.
 * @type {{field: Element, before: string, start: number | null, end: number | null, tail?: number} | null}
 */
let edit = null;

/** @param {Element} field */
const contentOf = (field) => shownValue(field, roleOf(field)) ?? "";

/** @param {Element | null} element */
const isField = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** @param {Element | null} element */
const takesText = (element) =>
  element !== null && (element.matches(":read-write") || Boolean(editorOf(element)));

/**
 * Keys would fill a date's parts in the order of the user's locale.
 * @param {Element} element
 */
function ensureTakesTyping(element) {
  if (element instanceof HTMLInputElement && ASSIGNED_TYPES.has(element.type))
    throw new Refusal("takesNoTyping", `an input of type ${element.type} takes no typing`);
}

/**
 * How much of an editor's text follows the selection, line breaks included.
 * @param {Element} field
 */
function tailOf(field) {
  const selection = getSelection();
  if (isField(field) || !takesText(field) || !selection?.rangeCount) return 0;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  // Inside a shadow root, these name its host and could not be put back.
  if (!anchorNode || !focusNode || !field.contains(anchorNode)) return 0;
  selection.collapseToEnd();
  selection.modify("extend", "forward", "documentboundary");
  const tail = String(selection).length;
  selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  return tail;
}

/** Measuring would cancel a pending Bold, so it is done only ahead of text with line breaks. */
export function noteTail() {
  if (edit) edit.tail = tailOf(edit.field);
}

/**
 * Chromium counts a new paragraph as one character and then as two, which leaves the caret short.
 * @param {Element} field
 * @param {number} tail
 * @param {number} breaks
 */
function catchUpCaret(field, tail, breaks) {
  for (; breaks > 0 && tailOf(field) > tail; breaks--)
    getSelection()?.modify("move", "forward", "character");
}

/**
 * @param {Element} field
 * @returns {Focus}
 */
function beginEdit(field) {
  const { selectionStart: start = null, selectionEnd: end = null } = isField(field) ? field : {};
  edit = { field, before: contentOf(field), start, end };
  arm(
    (event) => !(event instanceof MouseEvent) && activeElement() === field,
    // Keys may follow the focus to the next box of a code, but a space would press a button.
    () => activeElement() !== field && !takesText(activeElement()),
  );
  return {
    password: roleOf(field) === "password",
    multiline: roleOf(field) === "textarea",
    oneLine: field instanceof HTMLInputElement,
    empty: isField(field) && !field.value && !field.validity.badInput,
    isCode: editorOf(field) !== null,
    isNew: false,
  };
}

/**
 * Focuses an element and arms the guard for it. Only "replace" moves the caret of a focused field.
 * @param {number} id
 * @param {Purpose} purpose
 * @param {boolean} [retry]
 */
export async function takeFocus(id, purpose, retry) {
  if (retry) await twoFrames();
  const { subject } = ensureUsable(id);
  // A key for the page as a whole goes to wherever the focus is.
  if (purpose === "press" && subject.matches("html,body"))
    return beginEdit(activeElement() ?? subject);
  ensureNoDialogOver(subject);
  const replaces = purpose === "replace";
  // A pop-up takes typing as a search of its options.
  const writes =
    replaces ||
    (purpose !== "press" && isField(subject) && subject.readOnly && roleOf(subject) !== "select");
  if (writes && !takesText(subject))
    throw new Refusal("unfit", "it is read-only; a click may open a picker");
  if (purpose !== "press") ensureTakesTyping(subject);
  const hadFocus = activeElement() === subject;
  if (subject instanceof HTMLElement || subject instanceof SVGElement) subject.focus();
  // Some fields select themselves a moment after they get the focus.
  if (!replaces && !hadFocus) await nextTask();
  if (activeElement() !== subject) {
    ensureNoDialogOver(subject, true);
    throw new Refusal("unfit", "it did not take the focus; click it first");
  }
  // A code editor has a caret of its own, which only its keys move.
  if (editorOf(subject)) return { ...beginEdit(subject), isNew: !hadFocus };
  if (replaces || !hadFocus) {
    if (isField(subject)) subject.select();
    else if (roleOf(subject) === "textarea") getSelection()?.selectAllChildren(subject);
    if (!replaces && (isField(subject) || roleOf(subject) === "textarea"))
      getSelection()?.modify("move", "forward", "documentboundary");
  }
  return beginEdit(subject);
}

/**
 * Stops any keys that arrive here instead of in the frame with this id.
 * @param {number} id
 */
export function guardAroundFrame(id) {
  ensureNoDialogOver(resolve(id).subject, true);
  arm();
}

/** Arms the guard for whatever has the focus, or names the frame that has it. */
export function describeFocus() {
  const element = activeElement();
  if (element && element !== document.body) ensureNoDialogOver(element);
  if (element && roleOf(element) === "iframe") return { frame: idOfFrame(element) };
  if (!element || (element === document.body && !document.body.isContentEditable)) {
    throw new Refusal("unfit", "nothing has the focus. Name a field, or click one first");
  }
  // A space would press it.
  if (
    element.localName === "button" ||
    /^(button|link|checkbox|radio|switch|tab|option|menuitem|treeitem)/.test(roleOf(element))
  ) {
    throw new Refusal(
      "unfit",
      `the focus is on a ${roleOf(element)}, which takes no text. Name a field`,
    );
  }
  ensureTakesTyping(element);
  return beginEdit(element);
}

/**
 * A spin button shows what was typed until it loses the focus, even if it has taken another value.
 * @param {Element} field
 */
function holdsOtherNumber(field) {
  const [held, shown] = [parseFloat(field.ariaValueNow ?? ""), Number(contentOf(field))];
  return Number.isFinite(held) && Number.isFinite(shown) && held !== shown;
}

/**
 * Ends an edit and says what became of `text`. The content itself never leaves the page.
 * @param {string} text
 * @param {boolean} replaces
 * @returns {Edited}
 */
export function finishEdit(text, replaces) {
  const [events, verdict, done] = [heardEvents(), disarm(), edit];
  edit = null;
  if (verdict && verdict !== "hit") return verdict;
  const unconfirmed = verdict ? "unreadable" : "unseen";
  if (!done?.field.isConnected || shownValue(done.field, roleOf(done.field)) === null)
    return unconfirmed;
  const { field, before, start, end } = done;
  const [now, wanted] = [contentOf(field), text.replace(/\r\n?/g, "\n")];
  // It may not have drawn the text yet, or not all of it, so its lines can't show a failure.
  if (editorOf(field)) return now !== before && now.includes(wanted) ? "exact" : unconfirmed;
  if (done.tail !== undefined && activeElement() === field)
    catchUpCaret(field, done.tail, wanted.split("\n").length - 1);
  // A field may complete what was typed, so more may follow it.
  const isInserted =
    start === null || end === null
      ? now !== before && now.includes(wanted)
      : now.startsWith(before.slice(0, start) + wanted) &&
        now.slice(start + wanted.length).endsWith(before.slice(end)) &&
        (now !== before || start < end);
  if (replaces ? now === wanted : isInserted)
    return holdsOtherNumber(field) ? unconfirmed : "exact";
  // Some fields pass on what they get: to the next box of a code, or to an editor behind them.
  const wasTaken =
    !verdict || events.some((event) => event.type === "input" || event.defaultPrevented);
  if (!replaces && wasTaken && (activeElement() !== field || now === "")) return unconfirmed;
  return now === before ? "unchanged" : "differs";
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function optionNamed(select, value) {
  const options = choicesOf(select);
  /** @type {((option: HTMLOptionElement) => boolean)[]} */
  const tests = [
    (option) => clean(option.label) === value,
    (option) => option.value === value,
    (option) => clean(option.label).toLowerCase() === value.toLowerCase(),
  ];
  const found = tests.map((test) => options.filter(test)).find((matches) => matches.length) ?? [];
  if (new Set(found.map((option) => option.value)).size === 1) return found[0];
  throw noSuchOption(options, value);
}

/**
 * @param {HTMLOptionElement[]} options
 * @param {string} value
 */
function noSuchOption(options, value) {
  const labels = options.map((option) => clean(option.label, 120));
  const alike = labels.filter((label) => label.toLowerCase().includes(value.toLowerCase()));
  const shown = (alike.length ? alike : labels).slice(0, 20).map((label) => JSON.stringify(label));
  return new Refusal(
    "noSuchOption",
    `no single option has that label or value. Options: ${shown.join(", ")}`,
  );
}

/**
 * Selects these options and no others, and says whether the page kept them.
 * @param {HTMLSelectElement} control
 * @param {HTMLOptionElement[]} wanted
 */
async function select(control, wanted) {
  if (control.multiple)
    for (const option of choicesOf(control)) option.selected = wanted.includes(option);
  else control.selectedIndex = wanted[0]?.index ?? -1;
  // A page may draw the options afresh, so it is the values that must have stayed.
  const chosen = () => JSON.stringify([...control.selectedOptions].map((option) => option.value));
  const before = chosen();
  await announce(control);
  return chosen() === before;
}

/**
 * Selects options as Playwright names them. Gives their values, and whether the page kept them.
 * @param {number} id
 * @param {Choice[]} choices
 */
export async function choose(id, choices) {
  await leaveFieldFor(id);
  const { subject } = resolve(id);
  if (!(subject instanceof HTMLSelectElement))
    throw new Refusal("badQuery", "it is no select. Click it, and then its option");
  if (choices.length > 1 && !subject.multiple) throw new Refusal("badQuery", "it takes one option");
  ensureNoDialogOver(subject, true);
  const options = choicesOf(subject);
  const wanted = choices.map(({ valueOrLabel, value, label, index }) => {
    const found = options.find(
      (it) =>
        (valueOrLabel === null ||
          it.value === valueOrLabel ||
          clean(it.label) === clean(valueOrLabel)) &&
        (value ?? it.value) === it.value &&
        clean(label ?? it.label) === clean(it.label) &&
        (index ?? it.index) === it.index,
    );
    if (!found) throw noSuchOption(options, valueOrLabel ?? label ?? "");
    return found;
  });
  const values = options.filter((it) => wanted.includes(it)).map((option) => option.value);
  return [values, await select(subject, wanted)];
}

/**
 * Sets a control that cannot be typed into, and says whether the page kept the value. Returns null
 * for a control that can be typed into.
 * @param {number} id
 * @param {string[]} values Only a multiple select takes other than one.
 */
export async function assign(id, values) {
  await leaveFieldFor(id);
  const [{ subject }, [value]] = [ensureUsable(id), values];
  ensureNoDialogOver(subject, true);
  if (subject instanceof HTMLSelectElement) {
    return select(
      subject,
      values.map((value) => optionNamed(subject, value)),
    );
  }
  if (subject instanceof HTMLInputElement && ASSIGNED_TYPES.has(subject.type)) {
    const trial = /** @type {HTMLInputElement} */ (subject.cloneNode());
    trial.value = value;
    const fits =
      subject.type === "range"
        ? Number(trial.value) === Number(value)
        : trial.value === value.toLowerCase() || trial.value === value;
    const format =
      subject.type === "range"
        ? `${subject.min || 0} to ${subject.max || 100} in steps of ${subject.step || 1}`
        : "formats like 2030-12-31, 23:59 or #ff0000";
    if (!fits || subject.readOnly)
      throw new Refusal(
        "unfit",
        subject.readOnly ? "it is read-only" : `an input of type ${subject.type} takes ${format}`,
      );
    subject.value = value;
    await announce(subject);
    if (subject.type === "range") await letGo(subject);
    return subject.value === trial.value;
  }
  if (roleOf(subject) === "select" || roleOf(subject) === "slider")
    throw new Refusal("notSettable", "it is a custom control");
  return null;
}

/**
 * Assigning a value moves no focus, and many pages keep what was typed only when its field is left.
 * @param {number} id The control that is about to be assigned to.
 */
async function leaveFieldFor(id) {
  const [{ subject }, field] = [resolve(id), activeElement()];
  const isAssigned =
    subject instanceof HTMLSelectElement ||
    (subject instanceof HTMLInputElement && ASSIGNED_TYPES.has(subject.type));
  if (!isAssigned || field === subject || !(field instanceof HTMLElement)) return;
  if (!editedFields.has(field)) return;
  field.blur();
  await reaction();
}

/**
 * Tells the page of a value that we have set, and waits for it to react.
 * @param {Element} control
 */
function announce(control) {
  noteOwnEdit(control);
  for (const type of ["input", "change"])
    control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return reaction();
}

/**
 * A slider that a page draws itself shows each value, but keeps one only when its handle is let go.
 * @param {HTMLInputElement} input It is hidden inside that handle.
 */
function letGo(input) {
  const handle = input.parentElement?.parentElement;
  if (!handle || (input.parentElement?.clientWidth ?? 0) > 1 || handle.clientWidth > 60) return;
  const { x, y, width, height } = handle.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2, pointerType: "mouse" };
  for (const type of ["pointerdown", "pointerup"])
    handle.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, composed: true }));
  return reaction();
}

/**
 * Offers `text` to the page's paste handlers, without the clipboard. True if one took it.
 * @param {string} text
 */
export function offerPaste(text) {
  world.pastedAt = performance.now();
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !edit?.field.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/**
 * Selects from `start` to `end` of the field's content, in UTF-16 units.
 * @param {number} id
 * @param {number} start
 * @param {number} end
 */
export async function selectText(id, start, end) {
  const { subject } = ensureUsable(id);
  await takeFocus(id, "press");
  disarm();
  if (subject instanceof HTMLInputElement || subject instanceof HTMLTextAreaElement) {
    if (subject.selectionStart === null)
      throw new Refusal("takesNoSelection", "inputs of its type allow no selection");
    subject.setSelectionRange(start, end);
    return true;
  }
  const [content, selection] = [contentOf(subject), /** @type {Selection} */ (getSelection())];
  /** @param {"move" | "extend"} how @param {string} text */
  const advance = (how, text) =>
    [...new Intl.Segmenter().segment(text)].forEach(() =>
      selection.modify(how, "forward", "character"),
    );
  selection.collapse(subject, 0);
  advance("move", content.slice(0, start));
  advance("extend", content.slice(start, end));
  return clean(String(selection)) === clean(content.slice(start, end));
}

/**
 * What is selected in a code editor that has the focus, or null if it will not say.
 * @param {number} id
 */
export async function copyCode(id) {
  await reaction();
  const { subject } = resolve(id);
  const editor = activeElement() === subject && editorOf(subject);
  return editor ? selectedCode(editor) : null;
}
