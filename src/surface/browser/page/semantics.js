// What an element is and what it is called.

import { MAX_NAME, childrenOf, clean, shadowOf, writtenText } from "./dom.js";
import { drawnCode, editorOf } from "./editors.js";

const CONTROLS = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox spinbutton slider".split(
    " ",
  ),
);
export const INTERACTIVE = [
  "a[href],button,input,select,textarea,summary,[onclick],[contenteditable]:not([contenteditable=false])",
  ...[...CONTROLS].map((role) => `[role=${role}]`),
].join();
/** What is no part of the text around it. The last two hold an item's own items. */
const TEXTLESS =
  "input,select,textarea,[aria-hidden=true],[role=treeitem] [role=group],[role=menuitem] [role=menu]";
export const CONTAINERS = new Set(
  "dialog alertdialog form group radiogroup navigation region menu listbox tablist".split(" "),
);
/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button",
  summary: "button",
  select: "select",
  option: "option",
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
export const NAMED_BY_VALUE = new Set([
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
const ICON_ATTRIBUTES = ["title", "class", "id", "name", "icon", "data-icon", "data-testid"];
export const NEVER_SHOWN = new Set(["script", "style", "noscript", "template", "head", "datalist"]);
export const DIALOGS = "dialog,[role=dialog],[role=alertdialog]";

/** `input.labels` scans the document each time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
export const labelsByRoot = new Map();
/** A field that was a password stays one when the page reveals it. @type {WeakSet<Element>} */
const passwords = new WeakSet();
/** Those fields with their last values, by parent. @type {WeakMap<Node, Map<Element, string>>} */
const passwordsIn = new WeakMap();
/** @type {WeakSet<Element>} */
const knownInputs = new WeakSet();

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
export function roleOf(element) {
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
  if (declared === "textbox" && editorOf(element)) return "textarea";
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
export function labelsOf(control) {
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
export function textOf(element) {
  const only = element.firstChild;
  if (
    only instanceof Text &&
    !only.nextSibling &&
    !(element instanceof HTMLSlotElement) &&
    !shadowOf(element)
  )
    return writtenText(only);
  let text = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += writtenText(child);
    if (text.length > MAX_NAME * 8) break;
    if (!(child instanceof Element) || NEVER_SHOWN.has(child.localName) || child.matches(TEXTLESS))
      continue;
    const style = getComputedStyle(child);
    if (style.display === "none" || style.visibility === "hidden") continue;
    const own = child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const words = own ?? textOf(child);
    // An old price beside a new one is marked. A task that has been done keeps its name.
    const isOldPrice = /\p{Sc}/u.test(words) && style.textDecorationLine.includes("line-through");
    const inner = isOldPrice ? `~~${words.trim()}~~` : words;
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
export function nameOf(element, role) {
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
    clean(captions.map((other) => other.getAttribute("aria-label") || textOf(other)).join(" ")) ||
    clean(element.getAttribute("aria-label")) ||
    clean((legend ? [legend] : labelsOf(element)).map(textOf).join(" ")) ||
    clean(element.getAttribute("alt")) ||
    (element instanceof HTMLInputElement && role === "button" ? buttonText(element) : "") ||
    (isContainer || NAMED_BY_VALUE.has(role) ? "" : clean(textOf(element))) ||
    clean(
      element.getAttribute("title") ||
        element.getAttribute("placeholder") ||
        element.getAttribute("aria-placeholder") ||
        element.getAttribute("data-placeholder"),
    ) ||
    (isContainer || NAMED_BY_VALUE.has(role) ? "" : titleInside(element))
  );
}

/**
 * The tooltip of a control's icon.
 * @param {Element} control
 */
function titleInside(control) {
  const titled = control.firstElementChild && control.querySelector("[title],svg > title");
  return titled ? clean(titled.getAttribute("title") ?? titled.textContent) : "";
}

/**
 * A heading's level, or 0 for any other element.
 * @param {Element} element
 */
export function headingLevel(element) {
  const [own, declared] = [/^h([1-6])$/.exec(element.localName), element.getAttribute("role")];
  if (declared ? declared !== "heading" : !own) return 0;
  return Math.min(Math.max(parseInt(element.ariaLevel ?? own?.[1] ?? "") || 2, 1), 9);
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
export function shownValue(element, role) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => clean(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (!NAMED_BY_VALUE.has(role) || role === "iframe") return null;
  const editor = role === "textarea" && editorOf(element);
  if (editor) return drawnCode(editor).text;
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
export const choicesOf = (select) =>
  [...select.options].filter((option) => !option.matches(":disabled,[hidden]"));

/** @param {Element} element */
export const isDisabled = (element) => element.matches(":disabled,[aria-disabled=true]");

/**
 * What says what a control does when its name does not: its tooltip, and how its icon is named.
 * @param {Element} control
 * @param {string} name
 */
export function hintOf(control, name) {
  const title = control.getAttribute("title") ?? "";
  const isIcon = name === titleInside(control);
  if (/\p{L}/u.test(name) && !isIcon) return title === name ? "" : clean(title);
  const parts = [control, ...[...control.querySelectorAll("*")].slice(0, 6)];
  const words = parts.flatMap((part) => [
    ...ICON_ATTRIBUTES.map((attribute) => part.getAttribute(attribute)),
    (part.getAttribute("src") ?? part.getAttribute("xlink:href"))?.split("/").at(-1)?.slice(0, 60),
    part.localName === "use" ? part.getAttribute("href") : "",
  ]);
  return clean([...words, control.textContent].join(" "));
}
