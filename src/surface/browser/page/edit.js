// Focus, values, selections and scrolling.

/* global Refusal, ensureUsable, resolve, idOf, arm, disarm, heardEvents, nextTask, twoFrames, choicesOf, ensureNoDialogOver, shadowOf, parentOf, roleOf, shownValue, clean */
/* exported takeFocus, guardAroundFrame, describeFocus, noteTail, finishEdit, assign, offerPaste, selectText, scrollAround */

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

function activeElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/** @param {Element} field */
const contentOf = (field) => shownValue(field, roleOf(field)) ?? "";

/** @param {Element | null} element */
const isField = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** @param {Element | null} element */
const takesText = (element) => element?.matches(":read-write") ?? false;

/**
 * Keys would fill a date's parts in the order of the user's locale.
 * @param {Element} element
 */
function ensureTakesTyping(element) {
  if (element instanceof HTMLInputElement && ASSIGNED_TYPES.has(element.type))
    throw new Refusal("refused", `an input of type ${element.type} takes no typing; use setValue`);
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
function noteTail() {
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

/** @param {Element} field */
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
  };
}

/**
 * Focuses an element and arms the guard for it. Only "replace" moves the caret of a focused field.
 * @param {number} id
 * @param {"replace" | "insert" | "paste" | "press"} purpose
 * @param {boolean} [retry]
 */
async function takeFocus(id, purpose, retry) {
  if (retry) await twoFrames();
  const { subject } = ensureUsable(id);
  ensureNoDialogOver(subject);
  const replaces = purpose === "replace";
  // A pop-up takes typing as a search of its options.
  const writes =
    replaces ||
    (purpose !== "press" && isField(subject) && subject.readOnly && roleOf(subject) !== "select");
  if (writes && !takesText(subject))
    throw new Refusal("refused", "it is read-only; a click may open a picker");
  if (purpose !== "press") ensureTakesTyping(subject);
  const hadFocus = activeElement() === subject;
  if (subject instanceof HTMLElement || subject instanceof SVGElement) subject.focus();
  // Some fields select themselves a moment after they get the focus.
  if (!replaces && !hadFocus) await nextTask();
  if (activeElement() !== subject) {
    ensureNoDialogOver(subject, true);
    throw new Refusal("refused", "it did not take the focus; click it first");
  }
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
function guardAroundFrame(id) {
  ensureNoDialogOver(resolve(id).subject, true);
  arm();
}

/** Arms the guard for whatever has the focus, or names the frame that has it. */
function describeFocus() {
  const element = activeElement();
  if (element && element !== document.body) ensureNoDialogOver(element);
  if (element && roleOf(element) === "iframe") return { frame: idOf(element) };
  if (!element || (element === document.body && !document.body.isContentEditable)) {
    throw new Refusal("refused", "nothing has the focus. Name a field, or click one first");
  }
  // A space would press it.
  if (
    element.localName === "button" ||
    /^(button|link|checkbox|radio|switch|tab|option|menuitem|treeitem)/.test(roleOf(element))
  ) {
    throw new Refusal(
      "refused",
      `the focus is on a ${roleOf(element)}, which takes no text. Name a field`,
    );
  }
  ensureTakesTyping(element);
  return beginEdit(element);
}

/**
 * Ends an edit and says what became of `text`. The content itself never leaves the page.
 * @param {string} text
 * @param {boolean} replaces
 * @returns {"exact" | "differs" | "unchanged" | "unreadable" | "unseen" | "miss" | "slipped"}
 */
function finishEdit(text, replaces) {
  const [events, verdict, done] = [heardEvents(), disarm(), edit];
  edit = null;
  if (verdict === "miss" || verdict === "slipped") return verdict;
  const unconfirmed = verdict ? "unreadable" : "unseen";
  if (!done?.field.isConnected || shownValue(done.field, roleOf(done.field)) === null)
    return unconfirmed;
  const { field, before, start, end } = done;
  const [now, wanted] = [contentOf(field), text.replace(/\r\n?/g, "\n")];
  if (done.tail !== undefined && activeElement() === field)
    catchUpCaret(field, done.tail, wanted.split("\n").length - 1);
  // A field may complete what was typed, so more may follow it.
  const isInserted =
    start === null || end === null
      ? now !== before && now.includes(wanted)
      : now.startsWith(before.slice(0, start) + wanted) &&
        now.slice(start + wanted.length).endsWith(before.slice(end)) &&
        (now !== before || start < end);
  if (replaces ? now === wanted : isInserted) return "exact";
  // Some fields pass on what they get: to the next box of a code, or to an editor behind them.
  const wasTaken =
    !verdict || events.some((event) => event.type === "input" || event.defaultPrevented);
  if (!replaces && wasTaken && (activeElement() !== field || now === "")) return unconfirmed;
  return now === before ? "unchanged" : "differs";
}

/**
 * Sets a control that cannot be typed into. Returns null for one that can.
 * @param {number} id
 * @param {string} value
 */
function assign(id, value) {
  const { subject } = ensureUsable(id);
  ensureNoDialogOver(subject, true);
  if (subject instanceof HTMLSelectElement) {
    const options = choicesOf(subject);
    const tests = [
      (/** @type {HTMLOptionElement} */ option) => clean(option.label) === value,
      (/** @type {HTMLOptionElement} */ option) => option.value === value,
      (/** @type {HTMLOptionElement} */ option) =>
        clean(option.label).toLowerCase() === value.toLowerCase(),
    ];
    const found = tests.map((test) => options.filter(test)).find((matches) => matches.length) ?? [];
    if (new Set(found.map((option) => option.value)).size !== 1) {
      const labels = options.slice(0, 20).map((option) => JSON.stringify(clean(option.label, 40)));
      throw new Refusal(
        "not_found",
        `no single option has that label or value. Options: ${labels.join(", ")}`,
      );
    }
    subject.selectedIndex = found[0].index;
    announce(subject);
    return found[0].selected;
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
        "refused",
        subject.readOnly ? "it is read-only" : `an input of type ${subject.type} takes ${format}`,
      );
    subject.value = value;
    announce(subject);
    return subject.value === trial.value;
  }
  if (roleOf(subject) === "select" || roleOf(subject) === "slider")
    throw new Refusal("unsupported", "it is a custom control; click it, or use pressKey");
  return null;
}

/** @param {Element} control */
function announce(control) {
  for (const type of ["input", "change"])
    control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/**
 * Offers `text` to the page's paste handlers, without the clipboard. True if one took it.
 * @param {string} text
 */
function offerPaste(text) {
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
async function selectText(id, start, end) {
  const { subject } = ensureUsable(id);
  await takeFocus(id, "press");
  disarm();
  if (subject instanceof HTMLInputElement || subject instanceof HTMLTextAreaElement) {
    if (subject.selectionStart === null)
      throw new Refusal("unsupported", "inputs of its type allow no selection; use setValue");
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
 * Scrolls the nearest scroller around an element, or else the page's main one.
 * @param {number | null} id
 * @param {boolean} vertical
 * @param {number} pages Negative for up or left.
 * @returns {boolean | null} Whether it moved, or null if nothing scrolls.
 */
function scrollAround(id, vertical, pages) {
  /** @param {Element} element */
  const scrolls = (element) => {
    const overflows = vertical
      ? element.scrollHeight > element.clientHeight + 1
      : element.scrollWidth > element.clientWidth + 1;
    return (
      overflows &&
      (element === document.scrollingElement ||
        /auto|scroll/.test(getComputedStyle(element)[vertical ? "overflowY" : "overflowX"]))
    );
  };
  const page = document.scrollingElement;
  let scroller =
    id !== null
      ? resolve(id).subject
      : page && scrolls(page)
        ? page
        : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  while (scroller && !scrolls(scroller)) scroller = parentOf(scroller);
  if (!scroller) return null;
  const before = scroller.scrollTop + scroller.scrollLeft;
  const distance = vertical
    ? { top: scroller.clientHeight * pages }
    : { left: scroller.clientWidth * pages };
  scroller.scrollBy({ ...distance, behavior: "instant" });
  return scroller.scrollTop + scroller.scrollLeft !== before;
}
