// What an element is and what it is called. The files of this folder share one function scope,
// in a world that the page's own scripts cannot reach.

/* exported INTERACTIVE, CONTAINERS, NAMED_BY_VALUE, NEVER_SHOWN, closedRoots, labelsByRoot, shadowOf, childrenOf, parentOf, lineageOf, clean, roleOf, nameOf, textOf, labelsOf, isRow, rowText, isDisabled, shownValue, choicesOf, elementAt */

const CONTROLS = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox spinbutton slider".split(
    " ",
  ),
);
const INTERACTIVE = [
  "a[href],button,input,select,textarea,summary,[onclick],[contenteditable]:not([contenteditable=false])",
  ...[...CONTROLS].map((role) => `[role=${role}]`),
].join();
/** What is no part of the text around it. The last two hold an item's own items. */
const TEXTLESS =
  "input,select,textarea,[aria-hidden=true],[role=treeitem] [role=group],[role=menuitem] [role=menu]";
const CONTAINERS = new Set(
  "dialog alertdialog form group radiogroup navigation region menu listbox tablist".split(" "),
);
/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button",
  summary: "button",
  select: "select",
  textarea: "textarea",
  img: "img",
  iframe: "iframe",
  frame: "iframe",
  dialog: "dialog",
  form: "form",
  fieldset: "group",
  nav: "navigation",
  progress: "progressbar",
  meter: "progressbar",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  search: "searchbox",
  password: "password",
};
const NAMED_BY_VALUE = new Set([
  "textbox",
  "textarea",
  "searchbox",
  "password",
  "combobox",
  "spinbutton",
  "slider",
  "select",
  "iframe",
  "progressbar",
]);
const NEVER_SHOWN = new Set(["script", "style", "noscript", "template", "head", "datalist"]);
const MAX_NAME = 400;
const MAX_ROW_TEXT = 200;
const ROW_LEVELS = 3;
const ROW_NODES = 80;
const ROW_PIECES = 8;

/** @typedef {{element: Element, outer: Row | null}} Row */

/** Closed shadow roots, which only DevTools can hand us. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** `input.labels` scans the document each time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();
/** A field that was a password stays one when the page reveals it. @type {WeakSet<Element>} */
const passwords = new WeakSet();
/** Those fields with their last values, by parent. @type {WeakMap<Node, Map<Element, string>>} */
const passwordsIn = new WeakMap();
/** @type {WeakSet<Element>} */
const knownInputs = new WeakSet();

/** @param {Element} element */
const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);

/**
 * Children as they are rendered: through shadow roots and slots.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement && element.assignedNodes();
  return assigned && assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * The element and those that it is rendered inside, innermost first.
 * @param {Element | null} element
 */
function lineageOf(element) {
  const lineage = [];
  for (let node = element; node; node = parentOf(node)) lineage.push(node);
  return lineage;
}

/**
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let root; element && (root = shadowOf(element));) {
    // Slotted text reports its host, where the part that shows it is wanted.
    const top = root.elementFromPoint(x, y);
    const inner =
      top === element
        ? root.elementsFromPoint(x, y).find((other) => other.getRootNode() === root)
        : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * A cut drops its unfinished word, which could be the start of a secret that masking would miss.
 * @param {string | null | undefined} text
 * @param {number} [limit]
 */
function clean(text, limit = MAX_NAME) {
  if (!text) return "";
  const line = text.replace(/\s+/g, " ").trim();
  return (
    line.length > limit ? `${line.slice(0, limit).replace(/[!-~]{1,200}$/, "")}…` : line
  ).toWellFormed();
}

/**
 * "Show password" may put a new input, with the same value, in the place of the first.
 * @param {HTMLInputElement} input
 */
function replacesPassword(input) {
  if (knownInputs.has(input) || input.type !== "text") return false;
  knownInputs.add(input);
  return [...(passwordsIn.get(input.parentNode ?? input) ?? [])].some(
    ([original, value]) => value && value === input.value && !original.checkVisibility(),
  );
}

/** @param {HTMLInputElement} input */
function notePassword(input) {
  const parent = input.parentNode ?? input;
  passwords.add(input);
  passwordsIn.set(parent, (passwordsIn.get(parent) ?? new Map()).set(input, input.value));
}

/**
 * Whether a person would take it for a password field.
 * @param {HTMLInputElement} input
 */
function isMasked(input) {
  if (input.type === "password") return true;
  // Pop-ups give this hint only to keep autofill away.
  if (/(current|new)-password/.test(input.autocomplete) && input.role !== "combobox") return true;
  if (replacesPassword(input)) return true;
  return /disc|circle|square/.test(
    getComputedStyle(input).getPropertyValue("-webkit-text-security"),
  );
}

/**
 * The ARIA role, plus "select", "textarea", "password" and "iframe". Empty if it has none we list.
 * @param {Element} element
 */
function roleOf(element) {
  const tag = element.localName;
  const declared = element.getAttribute("role")?.trim().split(" ")[0] ?? "";
  if (element instanceof HTMLInputElement) {
    if (passwords.has(element) || isMasked(element)) {
      notePassword(element);
      return "password";
    }
    if (declared === "combobox" && (element.readOnly || element.ariaReadOnly === "true"))
      return "select";
    return CONTROLS.has(declared) ? declared : (INPUT_ROLES[element.type] ?? "textbox");
  }
  if (tag === "select" || (tag === "textarea" && declared !== "combobox")) return tag;
  if (
    element.hasAttribute("contenteditable") &&
    element instanceof HTMLElement &&
    element.isContentEditable
  )
    return "textarea";
  if (declared === "combobox" && tag !== "textarea") return "select";
  if (
    CONTROLS.has(declared) ||
    CONTAINERS.has(declared) ||
    declared === "heading" ||
    declared === "img" ||
    declared === "progressbar"
  )
    return declared;
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : "";
}

/** @param {Element} control */
function labelsOf(control) {
  if (!("labels" in control)) return [];
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labelsByRoot.set(root, (labels = new Map()));
    for (const label of root.querySelectorAll("label")) {
      const owner = label.control;
      if (owner) labels.set(owner, [...(labels.get(owner) ?? []), label]);
    }
  }
  return labels.get(control) ?? [];
}

/**
 * The text that an element shows, without that of fields inside it.
 * @param {Element} element
 * @returns {string}
 */
function textOf(element) {
  const only = element.firstChild;
  if (
    only instanceof Text &&
    !only.nextSibling &&
    !(element instanceof HTMLSlotElement) &&
    !shadowOf(element)
  )
    return only.data;
  let text = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    if (text.length > MAX_NAME * 8) break;
    if (!(child instanceof Element) || NEVER_SHOWN.has(child.localName) || child.matches(TEXTLESS))
      continue;
    const style = getComputedStyle(child);
    if (style.display === "none" || style.visibility === "hidden") continue;
    const own = child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const inner = own ?? textOf(child);
    const runsOn =
      own === null &&
      child.localName !== "br" &&
      (style.display === "inline" || style.display === "contents");
    text += runsOn ? inner : ` ${inner} `;
  }
  return text;
}

/**
 * The accessible name.
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  const referenced = element.hasAttribute("aria-labelledby")
    ? (element.ariaLabelledByElements ?? [])
    : [];
  // A pop-up often names itself among its labels, to have its value read out.
  const captions = referenced.filter((other) => other !== element || !NAMED_BY_VALUE.has(role));
  const isContainer = CONTAINERS.has(role);
  const legend =
    isContainer && element.firstElementChild?.localName === "legend"
      ? element.firstElementChild
      : null;
  return (
    clean(captions.map(textOf).join(" ")) ||
    clean(element.getAttribute("aria-label")) ||
    clean((legend ? [legend] : labelsOf(element)).map(textOf).join(" ")) ||
    clean(element.getAttribute("alt")) ||
    (element instanceof HTMLInputElement && role === "button" ? buttonText(element) : "") ||
    (isContainer || NAMED_BY_VALUE.has(role) ? "" : clean(textOf(element))) ||
    clean(
      element.getAttribute("title") ||
        element.getAttribute("placeholder") ||
        element.getAttribute("data-placeholder"),
    )
  );
}

/** @param {HTMLInputElement} input */
function buttonText(input) {
  if (input.type === "file") return "Choose file";
  return (
    clean(input.value) ||
    (input.type === "submit" ? "Submit" : input.type === "reset" ? "Reset" : "")
  );
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string | null}
 */
function shownValue(element, role) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => clean(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (!NAMED_BY_VALUE.has(role) || role === "iframe") return null;
  // The `value` of a button or a list item is not what it shows.
  if ("value" in element && !element.matches("button,li"))
    return String(element.value).toWellFormed();
  if (role === "textarea" && element instanceof HTMLElement)
    return linesOf(element).join("\n").replaceAll("\u00a0", " ").toWellFormed();
  return element.getAttribute("aria-valuenow") ?? clean(textOf(element));
}

/**
 * Editors make a block of each line, and end an empty one with a break. The browser's own leaves
 * the first line bare.
 * @param {HTMLElement} editor
 */
function linesOf(editor) {
  const lines = [...editor.childNodes].map((line, at) => {
    if (line instanceof Text) return at === 0 && !line.data.includes("\n") ? line.data : null;
    const isBlock = line instanceof HTMLElement && getComputedStyle(line).display === "block";
    return isBlock ? line.innerText : null;
  });
  return (lines.every((line) => line !== null) ? lines : [editor.innerText]).map((line) =>
    line.replace(/\n$/, ""),
  );
}

/** @param {HTMLSelectElement} select */
const choicesOf = (select) =>
  [...select.options].filter((option) => !option.matches(":disabled,[hidden]"));

/** @param {Element} element */
const isDisabled = (element) => element.matches(":disabled,[aria-disabled=true]");

/**
 * Whether it is one of a series, whose controls are told apart by its text.
 * @param {Element} element
 */
function isRow(element) {
  const tag = element.localName;
  if (tag === "li" || tag === "tr" || tag === "article") return true;
  if (element.childNodes.length < 2) return false;
  const role = element.getAttribute("role");
  /** @param {Element | null} other */
  const isAlike = (other) =>
    other?.localName === tag &&
    other.classList[0] === element.classList[0] &&
    other.childElementCount === element.childElementCount;
  return (
    role === "row" ||
    role === "listitem" ||
    isAlike(element.previousElementSibling) ||
    isAlike(element.nextElementSibling)
  );
}

/**
 * The text that says which row a control is in: what comes before it in the nearest row that has
 * any, or else what follows. Buttons' own text and a quantity between two of them say nothing.
 * @param {Row | null} row
 * @param {Node} control
 * @param {boolean} mayFollow What follows a named field is usually a message about it.
 */
function rowText(row, control, mayFollow) {
  for (let level = 0; row && level < ROW_LEVELS; row = row.outer, level++) {
    /** @type {string[]} */
    const pieces = [];
    let [budget, afterButton, finished] = [ROW_NODES, false, false];
    /** @param {Element} element */
    const search = (element) => {
      for (const child of childrenOf(element)) {
        if (finished || --budget < 0) return;
        if (child === control) {
          finished = pieces.length > 0 || !mayFollow;
        } else if (child instanceof Text) {
          const piece = child.data.trim();
          if (piece && !(afterButton && /^\d{1,2}$/.test(piece)))
            finished = pieces.push(piece) === ROW_PIECES;
        } else if (child instanceof Element) {
          const isButton = child.matches("button,[role=button]");
          afterButton ||= isButton;
          if (
            !isButton &&
            !child.matches("select,textarea,script,style,[contenteditable]") &&
            (child.checkVisibility() || child instanceof HTMLSlotElement || child.contains(control))
          )
            search(child);
        }
      }
    };
    if (row.element.firstChild !== control || control.nextSibling) search(row.element);
    if (pieces.length) return clean(pieces.join(" "), MAX_ROW_TEXT);
  }
  return "";
}
