// Built from page/ by scripts/bundle.
var exported = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key) && key !== except)
          __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // page/agent.js
  var agent_exports = {};
  __export(agent_exports, {
    adoptListeners: () => adoptListeners,
    adoptRoot: () => adoptRoot,
    call: () => call,
    node: () => node,
    nodes: () => nodes,
    takeUnexamined: () => takeUnexamined
  });

  // page/dom.js
  var MAX_NAME = 400;
  var closedRoots = /* @__PURE__ */ new WeakMap();
  var shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);
  function childrenOf(element) {
    const assigned = element instanceof HTMLSlotElement && element.assignedNodes();
    if (assigned && assigned.length) return assigned;
    const children = [];
    for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
      children.push(child);
    return children;
  }
  function elementsIn(root, selector) {
    const list = root.querySelectorAll(selector);
    const elements = [];
    for (let at = 0, { length } = list; at < length; at++) elements.push(list[at]);
    return elements;
  }
  function allElements(root = document) {
    const own = elementsIn(root, "*");
    return own.concat(own.filter(shadowOf).flatMap((host) => allElements(shadowOf(host))));
  }
  function parentOf(node2) {
    const parent = node2.parentNode;
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
    return [...slots].find((slot) => slot.assignedNodes().includes(node2)) ?? parent;
  }
  function lineageOf(element) {
    const lineage = [];
    for (let node2 = element; node2; node2 = parentOf(node2)) lineage.push(node2);
    return lineage;
  }
  function elementAt(x, y) {
    let element = document.elementFromPoint(x, y);
    for (let root; element && (root = shadowOf(element)); ) {
      const top2 = root.elementFromPoint(x, y);
      const inner = top2 === element ? root.elementsFromPoint(x, y).find((other) => other.getRootNode() === root) : top2;
      if (!inner) break;
      element = inner;
    }
    return element;
  }
  function clean(text, limit = MAX_NAME) {
    if (!text) return "";
    const line = (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
    return (line.length > limit ? `${line.slice(0, limit).replace(/[!-~]{1,200}$/, "")}\u2026` : line).toWellFormed();
  }
  function boxesOf(node2) {
    if (node2 instanceof Element && node2.getClientRects().length) return [...node2.getClientRects()];
    const range = document.createRange();
    range.selectNodeContents(node2);
    return [...range.getClientRects()];
  }
  function activeElement() {
    let element = document.activeElement;
    for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
    return element;
  }
  var RAISED = { plain: "0123456789+-\u2212=()", sup: "\u2070\xB9\xB2\xB3\u2074\u2075\u2076\u2077\u2078\u2079\u207A\u207B\u207B\u207C\u207D\u207E", sub: "\u2080\u2081\u2082\u2083\u2084\u2085\u2086\u2087\u2088\u2089\u208A\u208B\u208B\u208C\u208D\u208E" };
  function writtenText({ data, parentElement }) {
    const tag = parentElement?.localName;
    if (tag !== "sup" && tag !== "sub" || /^\s*(st|nd|rd|th|\[.*|[^\p{L}\p{N}]*)\s*$/u.test(data))
      return data;
    const raised = [...data.trim()].map((sign) => RAISED[tag][RAISED.plain.indexOf(sign)]);
    return raised.every(Boolean) ? raised.join("") : `${tag === "sup" ? "^" : "_"}(${data.trim()})`;
  }
  function isCollapsed(element, style) {
    if (style.overflowY === "visible" || element.matches("html,body,input")) return false;
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) <= 1 && style.display !== "contents" && style.display !== "inline";
  }
  function isDecoration(element) {
    if (element.ariaHidden !== "true") return false;
    const isOtherWording = (other) => other?.textContent.trim() && isCollapsed(other, getComputedStyle(other));
    const sides = [element.previousElementSibling, element.nextElementSibling];
    return !(/\d/.test(element.textContent) && element.matches("span") && sides.some(isOtherWording));
  }
  function isPutAway(element, style, isTransparent) {
    if (isTransparent && style.pointerEvents === "none") return true;
    if (style.position !== "fixed") return false;
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.height > 0 && (box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight);
  }

  // page/editors.js
  var isOnePlainLine = (_, lines) => lines.length < 2 && !/\s\s|^.{500}/.test(lines[0]?.textContent ?? "");
  var KINDS = [
    {
      root: "monaco-editor",
      input: ".native-edit-context, textarea.inputarea, textarea[aria-roledescription]",
      line: ".lines-content > .view-lines > .view-line",
      drawsAll: isOnePlainLine
    },
    { root: "ace_editor", input: ".ace_text-input", line: ".ace_line", drawsAll: isOnePlainLine },
    {
      root: "CodeMirror",
      input: "textarea, [contenteditable=true]",
      line: ".CodeMirror-code .CodeMirror-line",
      drawsAll(root) {
        const [all, drawn] = [".CodeMirror-sizer", ".CodeMirror-lines"].map(
          (part) => root.querySelector(part)?.getBoundingClientRect().height ?? 0
        );
        const sizer = (
          /** @type {HTMLElement | null} */
          root.querySelector(".CodeMirror-sizer")
        );
        const wanted = parseFloat(sizer?.style.minHeight ?? "") || all;
        return drawn + 8 >= wanted && !root.querySelector(".CodeMirror-widget");
      }
    },
    {
      root: "cm-content",
      line: ".cm-line",
      drawsAll: (root) => !root.querySelector(".cm-gap, .cm-foldPlaceholder")
    }
  ];
  var ROOTS = KINDS.map(({ root }) => `.${root}`).join();
  var ROOT_CLASS = new RegExp(`(^| )(${KINDS.map(({ root }) => root).join("|")})( |$)`);
  function editorAt(root) {
    if (root.localName !== "div" || !ROOT_CLASS.test(root.className)) return null;
    const kind = KINDS.find((kind2) => root.classList.contains(kind2.root));
    const input = kind?.input ? root.querySelector(kind.input) : root;
    return kind && input ? { kind, root, input } : null;
  }
  function editorOf(input) {
    const root = input.closest(ROOTS);
    const editor = root && editorAt(root);
    return editor?.input === input ? editor : null;
  }
  function codeIn(node2) {
    if (!(node2 instanceof Element)) return node2.nodeValue ?? "";
    if (node2.matches("[contenteditable=false],[aria-hidden=true]")) return "";
    return node2.getAttribute("cm-text") ?? [...node2.childNodes].map(codeIn).join("");
  }
  function drawnCode({ kind, root, input }) {
    const lines = (
      /** @type {HTMLElement[]} */
      [...root.querySelectorAll(kind.line)]
    );
    lines.sort((one, other) => parseFloat(one.style.top) - parseFloat(other.style.top) || 0);
    if (!lines.length && input instanceof HTMLTextAreaElement)
      return { text: input.value, isWhole: !input.value };
    const text = lines.map(codeIn).join("\n").replaceAll("\xA0", " ");
    return { text: text.toWellFormed(), isWhole: kind.drawsAll(root, lines) };
  }
  function selectedCode({ kind, input }) {
    const clipboardData = new DataTransfer();
    const copy = new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true });
    if (!input.dispatchEvent(copy)) return clipboardData.getData("text/plain").toWellFormed();
    return kind.root === "CodeMirror" && input instanceof HTMLTextAreaElement ? input.value.slice(input.selectionStart, input.selectionEnd).toWellFormed() : null;
  }

  // page/semantics.js
  var CONTROLS = new Set(
    "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox spinbutton slider".split(
      " "
    )
  );
  var INTERACTIVE = [
    "a[href],button,input,select,textarea,summary,[onclick],[contenteditable]:not([contenteditable=false])",
    ...[...CONTROLS].map((role) => `[role=${role}]`)
  ].join();
  var TEXTLESS = "input,select,textarea,[aria-hidden=true],[role=treeitem] [role=group],[role=menuitem] [role=menu]";
  var CONTAINERS = new Set(
    "dialog alertdialog form group radiogroup navigation region menu listbox tablist".split(" ")
  );
  var TAG_ROLES = {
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
    h6: "heading"
  };
  var INPUT_ROLES = {
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    search: "searchbox",
    password: "password"
  };
  var NAMED_BY_VALUE = /* @__PURE__ */ new Set([
    "textbox",
    "textarea",
    "searchbox",
    "password",
    "combobox",
    "spinbutton",
    "slider",
    "select",
    "iframe",
    "progressbar"
  ]);
  var ICON_ATTRIBUTES = ["title", "class", "id", "name", "icon", "data-icon", "data-testid"];
  var NEVER_SHOWN = /* @__PURE__ */ new Set(["script", "style", "noscript", "template", "head", "datalist"]);
  var DIALOGS = "dialog,[role=dialog],[role=alertdialog]";
  var labelsByRoot = /* @__PURE__ */ new Map();
  var passwords = /* @__PURE__ */ new WeakSet();
  var passwordsIn = /* @__PURE__ */ new WeakMap();
  var knownInputs = /* @__PURE__ */ new WeakSet();
  function replacesPassword(input) {
    if (knownInputs.has(input) || input.type !== "text") return false;
    knownInputs.add(input);
    return [...passwordsIn.get(input.parentNode ?? input) ?? []].some(
      ([original, value]) => value && value === input.value && !original.checkVisibility()
    );
  }
  function notePassword(input) {
    const parent = input.parentNode ?? input;
    passwords.add(input);
    passwordsIn.set(parent, (passwordsIn.get(parent) ?? /* @__PURE__ */ new Map()).set(input, input.value));
  }
  function isMasked(input) {
    if (input.type === "password") return true;
    if (/(current|new)-password/.test(input.autocomplete) && input.role !== "combobox") return true;
    if (replacesPassword(input)) return true;
    return /disc|circle|square/.test(
      getComputedStyle(input).getPropertyValue("-webkit-text-security")
    );
  }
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
      return CONTROLS.has(declared) ? declared : INPUT_ROLES[element.type] ?? "textbox";
    }
    if (tag === "select" || tag === "textarea" && declared !== "combobox") return tag;
    if (element.hasAttribute("contenteditable") && element instanceof HTMLElement && element.isContentEditable)
      return "textarea";
    if (declared === "textbox" && editorOf(element)) return "textarea";
    if (declared === "combobox" && tag !== "textarea") return "select";
    if (CONTROLS.has(declared) || CONTAINERS.has(declared) || declared === "heading" || declared === "img" || declared === "progressbar")
      return declared;
    if (tag === "a") return element.hasAttribute("href") ? "link" : "";
    return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : "";
  }
  function labelsOf(control) {
    if (!("labels" in control)) return [];
    const root = (
      /** @type {Document | ShadowRoot} */
      control.getRootNode()
    );
    let labels = labelsByRoot.get(root);
    if (!labels) {
      labelsByRoot.set(root, labels = /* @__PURE__ */ new Map());
      for (const label of root.querySelectorAll("label")) {
        const owner = label.control;
        if (owner) labels.set(owner, [...labels.get(owner) ?? [], label]);
      }
    }
    return labels.get(control) ?? [];
  }
  function textOf(element) {
    const only = element.firstChild;
    if (only instanceof Text && !only.nextSibling && !(element instanceof HTMLSlotElement) && !shadowOf(element))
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
      const isOldPrice = /\p{Sc}/u.test(words) && style.textDecorationLine.includes("line-through");
      const inner = isOldPrice ? `~~${words.trim()}~~` : words;
      const runsOn = own === null && child.localName !== "br" && (style.display === "inline" || style.display === "contents");
      text += runsOn ? inner : ` ${inner} `;
    }
    return text;
  }
  function nameOf(element, role) {
    const referenced = element.hasAttribute("aria-labelledby") ? element.ariaLabelledByElements ?? [] : [];
    const captions = referenced.filter((other) => other !== element || !NAMED_BY_VALUE.has(role));
    const isContainer = CONTAINERS.has(role);
    const legend = isContainer && element.firstElementChild?.localName === "legend" ? element.firstElementChild : null;
    return clean(captions.map((other) => other.getAttribute("aria-label") || textOf(other)).join(" ")) || clean(element.getAttribute("aria-label")) || clean((legend ? [legend] : labelsOf(element)).map(textOf).join(" ")) || clean(element.getAttribute("alt")) || (element instanceof HTMLInputElement && role === "button" ? buttonText(element) : "") || (isContainer || NAMED_BY_VALUE.has(role) ? "" : clean(textOf(element))) || clean(
      element.getAttribute("title") || element.getAttribute("placeholder") || element.getAttribute("aria-placeholder") || element.getAttribute("data-placeholder")
    ) || (isContainer || NAMED_BY_VALUE.has(role) ? "" : titleInside(element));
  }
  function titleInside(control) {
    const titled = control.firstElementChild && control.querySelector("[title],svg > title");
    return titled ? clean(titled.getAttribute("title") ?? titled.textContent) : "";
  }
  function headingLevel(element) {
    const [own, declared] = [/^h([1-6])$/.exec(element.localName), element.getAttribute("role")];
    if (declared ? declared !== "heading" : !own) return 0;
    return Math.min(Math.max(parseInt(element.ariaLevel ?? own?.[1] ?? "") || 2, 1), 9);
  }
  function buttonText(input) {
    if (input.type === "file") return "Choose file";
    return clean(input.value) || (input.type === "submit" ? "Submit" : input.type === "reset" ? "Reset" : "");
  }
  function shownValue(element, role) {
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((option) => clean(option.label)).join(", ");
    if (element instanceof HTMLInputElement && element.type === "file")
      return [...element.files ?? []].map((file) => file.name).join(", ");
    if (!NAMED_BY_VALUE.has(role) || role === "iframe") return null;
    const editor = role === "textarea" && editorOf(element);
    if (editor) return drawnCode(editor).text;
    if ("value" in element && !element.matches("button,li"))
      return String(element.value).toWellFormed();
    if (role === "textarea" && element instanceof HTMLElement)
      return linesOf(element).join("\n").replaceAll("\xA0", " ").toWellFormed();
    return element.getAttribute("aria-valuenow") ?? clean(textOf(element));
  }
  function linesOf(editor) {
    const lines = [...editor.childNodes].map((line, at) => {
      if (line instanceof Text) return at === 0 && !line.data.includes("\n") ? line.data : null;
      const isBlock = line instanceof HTMLElement && getComputedStyle(line).display === "block";
      return isBlock ? line.innerText : null;
    });
    return (lines.every((line) => line !== null) ? lines : [editor.innerText]).map(
      (line) => line.replace(/\n$/, "")
    );
  }
  var choicesOf = (select3) => [...select3.options].filter((option) => !option.matches(":disabled,[hidden]"));
  var isDisabled = (element) => element.matches(":disabled,[aria-disabled=true]");
  function hintOf(control, name) {
    const title = control.getAttribute("title") ?? "";
    const isIcon = name === titleInside(control);
    if (/\p{L}/u.test(name) && !isIcon) return title === name ? "" : clean(title);
    const parts = [control, ...[...control.querySelectorAll("*")].slice(0, 6)];
    const words = parts.flatMap((part) => [
      ...ICON_ATTRIBUTES.map((attribute) => part.getAttribute(attribute)),
      (part.getAttribute("src") ?? part.getAttribute("xlink:href"))?.split("/").at(-1)?.slice(0, 60),
      part.localName === "use" ? part.getAttribute("href") : ""
    ]);
    return clean([...words, control.textContent].join(" "));
  }

  // page/records.js
  var NAMING_ATTRIBUTES = /* @__PURE__ */ new Set([
    "alt",
    "title",
    "aria-label",
    "href",
    "action",
    "data-id",
    "data-key"
  ]);
  var PASSING_ROLES = /* @__PURE__ */ new Set(["status", "alert", "timer", "tooltip", "progressbar"]);
  var CONTROLS2 = "button,a[href],[role=button]";
  var STEP_SIGN = /^\s*[-−–+＋－]\s*$/;
  var records = /* @__PURE__ */ new WeakMap();
  var fieldStates = /* @__PURE__ */ new WeakMap();
  var editedFields = /* @__PURE__ */ new WeakSet();
  var inUse = /* @__PURE__ */ new Set();
  var hovered = /* @__PURE__ */ new WeakSet();
  var lastToken = 0;
  var generation = 0;
  var valueOf = (field) => "value" in field ? String(field.value) : field.textContent;
  function stateOf(field) {
    const value = valueOf(field);
    let state = fieldStates.get(field);
    if (state?.value !== value) fieldStates.set(field, state = { value, token: ++lastToken });
    return state;
  }
  function noteOwnEdit(field) {
    editedFields.add(field);
    const state = fieldStates.get(field);
    if (state) state.value = valueOf(field);
  }
  function isQuantity(node2) {
    if (!(node2 instanceof Element || node2 instanceof Text)) return false;
    if (node2.nextElementSibling?.localName !== "button") return false;
    const sides = [node2.previousElementSibling, node2.nextElementSibling];
    return sides.every((side) => side?.localName === "button" && STEP_SIGN.test(side.textContent)) && /^\s*\d+\s*$/.test(node2 instanceof HTMLInputElement ? node2.value : node2.textContent ?? "");
  }
  function collect(node2, content, texts) {
    if (node2 instanceof Text) {
      const text = node2.data.trim();
      if (text && !isQuantity(node2)) texts.push(text);
      return;
    }
    if (!(node2 instanceof Element) || NEVER_SHOWN.has(node2.localName)) return;
    const [tag, role] = [node2.localName, node2.getAttribute("role") ?? ""];
    const isPassing = PASSING_ROLES.has(role) && !records.has(node2) && !node2.querySelector(CONTROLS2);
    if (isPassing || isQuantity(node2)) return;
    if (tag === "img") content.pictures.push(node2.getAttribute("src") ?? "");
    if (tag === "button" || tag === "a" || role === "button") texts = content.controls;
    if (editorAt(node2)) return;
    let isField2 = tag === "input" || tag === "select" || tag === "textarea";
    for (const name of node2.getAttributeNames()) {
      const value = NAMING_ATTRIBUTES.has(name) && node2.getAttribute(name);
      if (value) texts.push(value);
      isField2 ||= name === "contenteditable" && node2.getAttribute(name) !== "false";
    }
    if (isField2) {
      const { value, token } = stateOf(node2);
      content.fields.push(String(token));
      content.values.push(value);
      return;
    }
    for (const child of childrenOf(node2)) collect(child, content, texts);
  }
  function contentOf({ element, before, after }) {
    const content = { plain: [], controls: [], fields: [], values: [], pictures: [] };
    let node2 = element;
    let count = 1 + after;
    for (; before > 0 && node2.previousSibling; before--, count++) node2 = node2.previousSibling;
    for (; node2 && count > 0; count--, node2 = node2.nextSibling) collect(node2, content, content.plain);
    if (!content.plain.length) content.plain = content.pictures;
    return content;
  }
  function isOneWithinOther(one, other) {
    const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
    let found = 0;
    for (const item of longer) if (item === shorter[found]) found++;
    return found === shorter.length;
  }
  var nextGeneration = () => void generation++;
  function isSameRecord(was, now, isInUse) {
    const isKept = (part) => (isInUse || was[part].length === now[part].length) && isOneWithinOther(was[part], now[part]);
    const isBlanked = was.plain.length > 0 && now.plain.length === 0;
    return isKept("plain") && isKept("controls") && isKept("fields") && !isBlanked;
  }
  function refresh(record) {
    if (record.generation === generation) return record;
    const [{ content: was, beforeUse }, now] = [record, contentOf(record)];
    const isSame = was !== null && isSameRecord(was, now, beforeUse !== null) && (beforeUse === null || isSameRecord(beforeUse, now, true));
    if (!isSame) {
      record.version++;
      record.beforeUse &&= now;
    }
    record.content = now;
    record.summary = null;
    record.generation = generation;
    return record;
  }
  function recordAt(element, before = 0, after = 0) {
    let record = records.get(element);
    if (record?.before !== before || record.after !== after) {
      record = {
        element,
        before,
        after,
        content: null,
        version: 0,
        generation: -1,
        summary: null,
        beforeUse: null
      };
      records.set(element, record);
    }
    return record;
  }
  function summaryOf(record) {
    const { plain, controls, values } = (
      /** @type {Content} */
      refresh(record).content
    );
    record.summary ??= `${plain.join("\n")}\0${controls.join("\n")}\0${values.join("\n")}`;
    return record.summary;
  }
  function countTexts(record) {
    const { plain, values } = (
      /** @type {Content} */
      refresh(record).content
    );
    return plain.length + values.length;
  }
  function encloses({ element }, inner) {
    let node2 = inner;
    while (node2 && node2 !== element) node2 = parentOf(node2);
    return node2 !== null;
  }
  var isHovered = (element) => hovered.has(element);
  function isHoverEffect(control, was, now) {
    const words = (label) => label.match(/\S+/g) ?? [];
    return hovered.has(control) && isOneWithinOther(words(was), words(now));
  }
  function noteUse(event) {
    if (!event.isTrusted) return;
    nextGeneration();
    for (const node2 of event.composedPath()) {
      if (!(node2 instanceof Element)) continue;
      if (event instanceof PointerEvent) hovered.add(node2);
      const record = records.get(node2);
      if (!record) continue;
      refresh(record).beforeUse ??= record.content;
      inUse.add(record);
    }
  }
  function endUse(event) {
    if (!event.isTrusted) return;
    nextGeneration();
    for (const record of inUse) refresh(record).beforeUse = null;
    inUse.clear();
    hovered = /* @__PURE__ */ new WeakSet();
  }
  function noteTyping(event) {
    const [field] = event.composedPath();
    if (event.isTrusted && field instanceof Element) noteOwnEdit(field);
  }
  function watchOwnInput() {
    for (const type of ["pointerover", "pointerout", "beforeinput"])
      addEventListener(type, noteUse, true);
    for (const type of ["click", "keydown"]) addEventListener(type, endUse, true);
    addEventListener("input", noteTyping, true);
  }

  // page/refusal.js
  var Refusal = class extends Error {
    /**
     * @param {Reason} reason
     * @param {string} message
     */
    constructor(reason, message = "") {
      super(message);
      this.reason = reason;
    }
  };

  // page/entries.js
  var entries = /* @__PURE__ */ new WeakMap();
  var listed = /* @__PURE__ */ new Map();
  var listedBefore = listed;
  var located = /* @__PURE__ */ new Map();
  var MAX_LOCATED = 6e3;
  var lastId = 0;
  var route = "";
  var arrival = { key: "", address: "" };
  function currentRoute() {
    const key = navigation.currentEntry?.key ?? "";
    if (key !== arrival.key) {
      const isAnchor = document.querySelector(":target") !== null;
      arrival = { key, address: location.search + (isAnchor ? "" : location.hash) };
    }
    const hashPath = /^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "";
    return `${location.pathname}${hashPath} ${arrival.address}`;
  }
  function beginVisit() {
    labelsByRoot.clear();
    nextGeneration();
    route = currentRoute();
  }
  function beginRead() {
    listedBefore = listed;
    listed = /* @__PURE__ */ new Map();
    beginVisit();
  }
  var kindOf = ({ role, subject }) => `${route}
${role}
${role === "link" ? subject.getAttribute("href") : ""}`;
  function labelOf({ name, subject, texts, isLayout }) {
    if (isLayout) return "";
    if (texts) return texts.map((text) => text.data).join("");
    return name.endsWith("\u2026") ? `${name} ${subject.textContent}` : name;
  }
  var wordsOf = ({ role, subject }) => /^(link|button|menuitem|option|tab)$/.test(role) ? subject.textContent.trim() : "";
  function hasLeftRecord({ record, version, node: node2 }) {
    return record !== null && (refresh(record).version !== version || !encloses(record, node2));
  }
  function meansTheSame(entry, listing) {
    if (entry.subject !== listing.subject || entry.kind !== kindOf(listing)) return false;
    if (hasLeftRecord(entry)) return false;
    const label = labelOf(listing);
    return label === entry.label || isHoverEffect(entry.subject, entry.label, label) || isHovered(entry.subject) && entry.words !== "" && entry.words === wordsOf(listing);
  }
  function hasReopened({ id, subject }) {
    const wasAway = !listedBefore.has(id) && !listed.has(id);
    return wasAway && lineageOf(subject).some((outer) => outer.matches(`${DIALOGS},[role=menu]`));
  }
  function register(listing, record, hasTwins) {
    const { node: node2, subject, texts } = listing;
    let entry = entries.get(node2);
    const hasGrown = hasTwins && record && !(entry?.record && encloses(entry.record, record.element));
    if (!entry || hasGrown || hasReopened(entry) || !meansTheSame(entry, listing)) {
      const known = hasTwins || !entry?.record || !encloses(entry.record, node2) ? record : entry.record;
      const [kind, label] = [kindOf(listing), labelOf(listing)];
      entry = {
        id: ++lastId,
        node: node2,
        subject,
        kind,
        label,
        words: wordsOf(listing),
        record: known,
        version: 0
      };
      entries.set(node2, entry);
    } else if (hasTwins || !entry.record) {
      entry.record = record ?? entry.record;
    }
    entry.texts = texts;
    entry.isLayout = listing.isLayout;
    entry.version = entry.record ? refresh(entry.record).version : 0;
    listed.set(entry.id, entry);
    return entry;
  }
  function locate(listings, isMatch2) {
    beginVisit();
    return listings.map((listing) => {
      const { node: node2, subject } = listing;
      const row = subject.closest("li,tr,[role=row],[role=listitem]");
      const record = row && row.getElementsByTagName("*").length < 300 ? recordAt(row) : null;
      const [kind, label, words] = [kindOf(listing), labelOf(listing), wordsOf(listing)];
      const version = record ? refresh(record).version : 0;
      located.set(++lastId, {
        id: lastId,
        node: node2,
        subject,
        kind,
        label,
        words,
        record,
        version,
        isMatch: isMatch2
      });
      if (located.size > MAX_LOCATED) located.delete(located.keys().next().value ?? 0);
      return lastId;
    });
  }
  function locatedNode(id) {
    const node2 = located.get(id)?.node;
    return node2?.isConnected ? node2 : void 0;
  }
  var listedEntries = () => listed.values();
  var listedSubjects = () => new Set(listed.values().map((entry) => entry.subject));
  function idOfFrame(frame) {
    const listing = { node: frame, subject: frame, role: "iframe", name: nameOf(frame, "iframe") };
    return register(listing, null, false).id;
  }
  function resolve(id) {
    const entry = listed.get(id) ?? located.get(id);
    if (!entry?.node.isConnected || !entry.subject.isConnected) throw new Refusal("stale");
    const { node: node2, subject, texts, isLayout } = entry;
    beginVisit();
    const role = texts ? "text" : roleOf(subject);
    const name = texts || isLayout ? "" : nameOf(subject, role);
    const isWhole = !texts || texts.every((text) => text.isConnected);
    if (!isWhole || !meansTheSame(entry, { node: node2, subject, role, name, texts, isLayout }))
      throw new Refusal("stale");
    if (node2 instanceof Element && entry.isMatch?.(node2) === false) throw new Refusal("stale");
    return entry;
  }
  function ensureUsable(id, evenIfDisabled = false) {
    const entry = resolve(id);
    const shown = entry.node instanceof Element ? entry.node : entry.subject;
    if (!shown.checkVisibility({ visibilityProperty: true }) && getComputedStyle(shown).display !== "contents")
      throw new Refusal("stale");
    if (!evenIfDisabled && isDisabled(entry.subject)) throw new Refusal("disabled", "it is disabled");
    return { ...entry, shown };
  }
  var isListed = (element) => listed.has(entries.get(element)?.id ?? 0);
  function isListedControl(element) {
    return isListed(element) && !entries.get(element)?.isLayout && !roleOf(element);
  }

  // page/dialogs.js
  var ARIA_DIALOGS = "[role=dialog],[role=alertdialog],[aria-modal=true]";
  var topModal = () => elementAt(0, 0)?.closest("dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].at(-1);
  function isInert(element) {
    const modal = topModal();
    const nearest = lineageOf(element).find((node2) => node2 === modal || node2.hasAttribute("inert"));
    return nearest ? nearest !== modal : Boolean(modal);
  }
  function isUnderBackdrop(element) {
    const dialogs = [...document.querySelectorAll(ARIA_DIALOGS)];
    if (!dialogs.some((dialog) => dialog.checkVisibility({ visibilityProperty: true }))) return false;
    const lineage = lineageOf(element);
    if (dialogs.some((dialog) => lineage.includes(dialog)))
      element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const stack = document.elementsFromPoint(
      Math.min(Math.max(x + width / 2, 1), document.documentElement.clientWidth - 2),
      Math.min(Math.max(y + height / 2, 1), innerHeight - 2)
    );
    const own = stack.findIndex((layer) => lineage.includes(layer));
    const covers = stack.slice(0, Math.max(own, 0)).flatMap(lineageOf);
    return covers.some((layer) => !lineage.includes(layer) && isBackdrop(layer));
  }
  function isBackdrop(layer) {
    const { position, pointerEvents } = getComputedStyle(layer);
    if (position !== "fixed" || pointerEvents === "none") return false;
    const box = layer.getBoundingClientRect();
    return box.width >= innerWidth * 0.95 && box.height >= innerHeight * 0.95;
  }
  function probe(box) {
    const [left, top2] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [
      Math.min(box.right, innerWidth) - left,
      Math.min(box.bottom, innerHeight) - top2
    ];
    const parts = width > 0 && height > 0 ? [0.5, 0.03, 0.97] : [];
    return parts.flatMap(
      (across) => parts.map((down) => lineageOf(elementAt(left + width * across, top2 + height * down)))
    );
  }
  function findCover() {
    const corners = [elementAt(2, 2), elementAt(innerWidth - 24, innerHeight - 24)];
    const backdrop = corners.flatMap(lineageOf).find(isBackdrop);
    if (!backdrop) return null;
    const roots = /* @__PURE__ */ new Set([
      document,
      /** @type {ParentNode} */
      backdrop.getRootNode()
    ]);
    const dialogs = [...roots].flatMap((root) => [...root.querySelectorAll(ARIA_DIALOGS)]).filter((dialog) => dialog.checkVisibility({ visibilityProperty: true }));
    const front = [backdrop, ...dialogs];
    const hits = probe(backdrop.getBoundingClientRect());
    const missed = hits.filter((hit) => !front.some((layer) => hit.includes(layer)));
    if (!dialogs.length || missed.length > 2) return null;
    const holders = new Set(lineageOf(backdrop).slice(1));
    return (element) => !holders.has(element) && probe(element.getBoundingClientRect()).some((hit) => hit.includes(element));
  }
  function ensureNoDialogOver(element, mayBeInert = false) {
    if (isUnderBackdrop(element) || mayBeInert && isInert(element))
      throw new Refusal("behindDialog", "a dialog is in front of it");
  }

  // page/timing.js
  var ownRequests = 0;
  function startTimer(callback, ms) {
    ownRequests++;
    return setTimeout(callback, ms);
  }
  function requestFrame(callback) {
    ownRequests++;
    return requestAnimationFrame(callback);
  }
  function countPageRequests() {
    const [timer, frame] = [startTimer(() => {
    }), requestFrame(() => {
    })];
    clearTimeout(timer);
    cancelAnimationFrame(frame);
    return timer + frame - ownRequests;
  }
  var sleep = (ms) => new Promise((resolve2) => startTimer(resolve2, ms));
  var nextTask = () => sleep();
  var nextFrame = () => new Promise((resolve2) => {
    requestFrame(resolve2);
    startTimer(resolve2, 50);
  });
  var twoFrames = () => nextFrame().then(nextFrame);
  var reaction = () => nextTask().then(nextTask);

  // page/settle.js
  var QUIET_MS = 12;
  var SETTLE_MS = 300;
  var isRestyled = false;
  var restyling = new MutationObserver((records2) => {
    isRestyled = records2.some(
      ({ type, addedNodes }) => type === "attributes" || [...addedNodes].some((node2) => node2 instanceof Element)
    );
    if (isRestyled) restyling.disconnect();
  });
  var requestsBefore = null;
  function watchForRestyling() {
    requestsBefore ??= countPageRequests();
    if (isRestyled) return;
    const attributeFilter = ["class", "style", "hidden", "aria-expanded"];
    restyling.observe(document, { subtree: true, childList: true, attributeFilter });
  }
  async function settle(scrolled, next) {
    let changed = false;
    const observer = new MutationObserver(() => changed = true);
    observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true
    });
    const end = performance.now() + SETTLE_MS;
    const skipsFrames = next === "input" && requestsBefore === countPageRequests();
    if (scrolled || isRestyled && !skipsFrames) await twoFrames();
    await nextTask();
    while ((changed || isFadingIn()) && performance.now() < end) {
      changed = false;
      await (isRestyled ? twoFrames() : sleep(QUIET_MS));
    }
    observer.disconnect();
    restyling.disconnect();
    isRestyled &&= skipsFrames;
    requestsBefore = null;
  }
  function isFadingIn() {
    return document.getAnimations().some(({ effect, playState, currentTime }) => {
      if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
      const isAwaited = Number(currentTime) < 20 || effect.target && effect.getTiming().iterations === 1 && isBackdrop(effect.target);
      return isAwaited && effect.getKeyframes().some((frame) => "opacity" in frame || "visibility" in frame);
    });
  }

  // page/stoppable.js
  var STOPPABLE_EVENTS = [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "auxclick",
    "dblclick",
    "contextmenu",
    "keydown",
    "beforeinput"
  ];

  // page/constants.js
  var MAX_ROWS = 5e4;
  var BINDING = "jevBotTell";
  var REQUEST_EVENT = "jev-bot-request";
  var FLAG = {
    DISABLED: 1,
    CHECKABLE: 2,
    CHECKED: 4,
    SELECTED: 8,
    EXPANDABLE: 16,
    EXPANDED: 32,
    MIXED: 64,
    ON_SCREEN: 128,
    CLICKABLE: 256,
    FILLED: 512,
    INVALID: 1024,
    FOCUSED: 2048,
    EDITED: 4096,
    LEAVES_PAGE: 8192,
    CONTINUES_LINE: 16384,
    IN_RECORD: 32768,
    SHOWS_FOCUS: 65536,
    REQUIRED: 131072,
    READONLY: 262144,
    CURRENT: 524288,
    MULTIPLE: 1048576,
    STRUCK: 2097152,
    COVERED: 4194304,
    TRUNCATED: 8388608,
    FOLDED: 16777216,
    OFFERED: 33554432,
    SUGGESTS: 67108864,
    MORE_BELOW: 134217728,
    MORE_ABOVE: 268435456
  };

  // page/world.js
  var world = (
    /** @type {World & Record<string, unknown>} */
    globalThis
  );
  var IN_USE_MS = 2e4;
  var PASTE_MS = 1e3;
  function tell(news) {
    const binding = world[BINDING];
    if (typeof binding === "function") binding(JSON.stringify(news));
  }
  function hearRequests() {
    if (world.usedAt !== void 0) return;
    world.usedAt = 0;
    addEventListener(REQUEST_EVENT, (event) => {
      const request = (
        /** @type {CustomEvent} */
        event.detail
      );
      if (request === "print" && performance.now() - (world.usedAt ?? 0) > IN_USE_MS) return;
      const isOurPaste = performance.now() - (world.pastedAt ?? -Infinity) < PASTE_MS;
      if (request === "clipboard" && isOurPaste) return event.preventDefault();
      if (request === "print") event.preventDefault();
      tell({ request });
    });
  }

  // page/guard.js
  var GUARD_MS = 2e3;
  var TRAILING_EVENTS = ["input", "keyup"];
  var armed = null;
  function guardFor(event) {
    if (!armed || !event.isTrusted) return null;
    if (performance.now() <= armed.expires) return armed;
    if (armed.verdict === "miss") armed.verdict = "overheard";
    return null;
  }
  function stopIfAstray(guard, event) {
    const { type } = event;
    if (guard.verdict === "hit" && (type === "pointerup" || type === "keydown") && guard.slipped())
      guard.verdict = "slipped";
    const isAstray = guard.verdict === "slipped" ? type === "click" || type === "keydown" : guard.verdict === "miss" || guard.verdict === "overheard";
    if (!isAstray) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function checkFirst(event) {
    const guard = guardFor(event);
    if (!guard) return;
    if (!guard.verdict && guard.accepts(event)) guard.approved = event;
    else guard.verdict ??= guard.approved ? "overheard" : "miss";
    stopIfAstray(guard, event);
  }
  function judge(guard, event) {
    const wasApproved = guard.approved === event;
    if (wasApproved && event instanceof MouseEvent || guard.accepts(event)) return "hit";
    return wasApproved && event.type === "beforeinput" ? "miss" : "overheard";
  }
  function checkAgain(event) {
    const guard = guardFor(event);
    if (!guard) return;
    if (STOPPABLE_EVENTS.includes(event.type)) {
      guard.verdict ??= judge(guard, event);
      stopIfAstray(guard, event);
    }
    guard.events.push(event);
    guard.waiter?.heard();
  }
  function arm(accepts = () => false, slipped = () => false) {
    world.hearFirst = checkFirst;
    for (const type of [...STOPPABLE_EVENTS, ...TRAILING_EVENTS])
      addEventListener(type, checkAgain, true);
    watchForRestyling();
    armed = { accepts, slipped, verdict: null, expires: performance.now() + GUARD_MS, events: [] };
  }
  var heardEvents = () => armed?.events ?? [];
  function disarm() {
    const verdict = armed?.verdict ?? null;
    armed = null;
    return verdict;
  }
  async function inputOver({ event, count }, readsBack) {
    const own = armed;
    if (!own) return;
    await new Promise((resolve2) => {
      let isOver = false;
      const finish = () => {
        if (!isOver) reaction().then(resolve2);
        isOver = true;
      };
      const heard = () => {
        const arrived = own.events.filter(({ type }) => type === event).length;
        if (own.verdict === "hit" && arrived >= count) finish();
      };
      const hurry2 = () => readsBack && own.verdict === "hit" ? finish() : resolve2(void 0);
      own.waiter = { heard, hurry: hurry2 };
      heard();
    });
    if (armed !== own) throw new Refusal("unfit", "later input has begun");
  }
  var hurry = () => armed?.waiter?.hurry();

  // page/aim.js
  var STEADY_MS = 1e3;
  var PROBES = [
    [0.5, 0.5],
    [0.15, 0.5],
    [0.85, 0.5],
    [0.5, 0.15],
    [0.5, 0.85],
    [0.05, 0.1],
    [0.95, 0.9]
  ];
  function isInside(hit, owners) {
    for (let node2 = hit; node2; node2 = parentOf(node2)) {
      if (owners.includes(node2)) return true;
      if (node2.matches("[role=combobox] > [role=textbox][aria-readonly=true]")) continue;
      if (node2.matches(INTERACTIVE) || isListedControl(node2)) return false;
    }
    return false;
  }
  function clearPoint(nodes2, isOurs) {
    for (const box of nodes2.flatMap(boxesOf).slice(0, 8)) {
      const [left, top2] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [
        Math.min(box.right, innerWidth) - left,
        Math.min(box.bottom, innerHeight) - top2
      ];
      if (width < 2 || height < 2) continue;
      for (const [across, down] of PROBES) {
        const point = { x: left + width * across, y: top2 + height * down };
        if (isOurs(elementAt(point.x, point.y))) return point;
      }
    }
    return null;
  }
  function coveredBy(cover) {
    if (!cover) return new Refusal("covered", "it cannot be scrolled into view");
    const name = clean(nameOf(cover, roleOf(cover)) || textOf(cover), 60);
    return new Refusal(
      "covered",
      `it is covered by <${cover.localName}${cover.id && `#${cover.id}`}> ${JSON.stringify(name)}`
    );
  }
  function isAnimated(element) {
    const isMoving = ({ playState, id }) => playState === "running" && id !== "highlight";
    return lineageOf(element).some((node2) => node2.getAnimations().some(isMoving));
  }
  async function steady(element) {
    const place2 = () => JSON.stringify(element.getBoundingClientRect());
    for (let still = 0, end = performance.now() + STEADY_MS; still < 2 && performance.now() < end; ) {
      const before = place2();
      await nextFrame();
      still = before === place2() ? still + 1 : 0;
    }
  }
  function textsToAimAt({ node: node2, subject, texts, isMatch: isMatch2 }) {
    if (texts || isMatch2) return texts ?? [];
    const role = roleOf(subject);
    if (NAMED_BY_VALUE.has(role) || CONTAINERS.has(role)) return [];
    if (!(node2 instanceof Element && node2.firstElementChild)) return [];
    const walker = document.createTreeWalker(node2, NodeFilter.SHOW_TEXT);
    const found = [];
    for (let text; text = walker.nextNode(); )
      if (clean(text.nodeValue) && isInside(text.parentElement, [node2])) found.push(text);
    return found;
  }
  var isWording = ({ nodeValue, parentElement }) => /[\p{L}\p{N}]/u.test(nodeValue ?? "") && !parentElement?.closest("[aria-hidden=true],[role=img],i[class]");
  function casingOf(input) {
    if (!input.matches("input[role=combobox]")) return [];
    const casing = [input.parentElement, input.parentElement?.parentElement].find(
      (box) => box && box.clientWidth > 20 && box.clientHeight > 10
    );
    const isSnug = casing && casing.clientHeight < 80 && casing.querySelectorAll("input").length === 1;
    return isSnug ? [casing] : [];
  }
  function drawingOf(input) {
    if (!input.matches("input:is([type=checkbox],[type=radio],[type=range])")) return [];
    const isSized = (box) => box.clientWidth > 4 && box.clientHeight > 4;
    const boxes = lineageOf(input).slice(0, 4);
    const drawing = boxes.every(isSized) ? null : boxes.slice(1).find(isSized);
    const isSnug = drawing && drawing.clientHeight < 80 && drawing.clientWidth < 300;
    return isSnug && drawing.querySelectorAll(INTERACTIVE).length === 1 ? [drawing] : [];
  }
  function fillingOf({ subject: item, isMatch: isMatch2 }) {
    if (!isMatch2 && !/^(tab|option|menuitem|treeitem)/.test(roleOf(item))) return [];
    const name = clean(textOf(item));
    return [...item.querySelectorAll("a,button")].filter((it) => name && clean(textOf(it)) === name).slice(0, 1);
  }
  function isShapeUnder(hit, label) {
    if (!(label instanceof SVGTextContentElement && hit instanceof SVGGeometryElement)) return false;
    const isBeneath = hit.compareDocumentPosition(label) & Node.DOCUMENT_POSITION_FOLLOWING;
    return Boolean(isBeneath) && hit.ownerSVGElement === label.ownerSVGElement;
  }
  async function aim(id, { presses, retry, scroll }, words) {
    let entry = ensureUsable(id, !presses);
    if (retry || isAnimated(entry.shown)) {
      await steady(entry.shown);
      entry = ensureUsable(id, !presses);
    }
    const texts = textsToAimAt(entry);
    const named = texts.find(
      (text) => words && clean(text.nodeValue, Infinity).includes(words) && boxesOf(text).length
    );
    const shown = (named && parentOf(named)) ?? entry.shown;
    const labels = labelsOf(entry.subject);
    const casing = casingOf(entry.subject);
    const drawing = drawingOf(entry.subject);
    const owners = [
      shown,
      entry.shown,
      entry.subject,
      ...casing,
      ...labels,
      ...drawing,
      ...fillingOf(entry)
    ];
    const parts = named ? [named] : [...texts.filter(isWording).slice(0, 1), entry.node, ...casing, ...labels, ...drawing];
    if (entry.isMatch && entry.node instanceof HTMLLabelElement) parts.unshift(entry.subject);
    const isOurs = (hit) => (isInside(hit, owners) || isShapeUnder(hit, shown)) && !(casing.length && hit?.closest("svg,img,[role=img],[aria-hidden=true]"));
    let point = clearPoint(parts, isOurs);
    if (scroll && (!point || window !== top)) {
      shown.scrollIntoView({
        block: point && !retry ? "nearest" : "center",
        inline: "nearest",
        behavior: "instant"
      });
      point = clearPoint(parts, isOurs);
    }
    if (!point) {
      const box = shown.getBoundingClientRect();
      throw coveredBy(elementAt(box.x + box.width / 2, box.y + box.height / 2));
    }
    const { x, y } = point;
    const accepts = (event) => {
      try {
        ensureUsable(id);
      } catch {
        return false;
      }
      if (!(event instanceof MouseEvent)) return false;
      const [hit, target] = [elementAt(event.clientX, event.clientY), event.composedPath()[0]];
      if (!(target instanceof Element) || !isOurs(hit)) return false;
      return isOurs(target) || Boolean(shadowOf(target)) && lineageOf(hit).includes(target);
    };
    const slipped = () => {
      nextGeneration();
      if (entry.node.isConnected && hasLeftRecord(entry)) return true;
      const boxes = owners.flatMap(boxesOf);
      return boxes.length > 0 && !boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    };
    if (presses) arm(accepts, slipped);
    return point;
  }
  async function aimThroughFrame(id, inner, presses) {
    const frame = (
      /** @type {HTMLElement} */
      resolve(id).node
    );
    await steady(frame);
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const x = box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * box.width / frame.offsetWidth;
    const y = box.y + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * box.height / frame.offsetHeight;
    if (elementAt(x, y) !== frame) throw coveredBy(elementAt(x, y));
    if (presses) arm();
    return { x, y };
  }
  function highlight(id) {
    const keyframes = ["#ff5a1f", "transparent"].map((colour) => ({
      outline: `3px solid ${colour}`,
      outlineOffset: "2px"
    }));
    ensureUsable(id).shown.animate(keyframes, { id: "highlight", duration: 900, easing: "ease-in" });
  }

  // page/alerts.js
  var LIVE = "[role=alert],[role=status],[aria-live=assertive],[aria-live=polite]";
  var MAX_CHARS = 300;
  var showing = /* @__PURE__ */ new Map();
  function messageOf(alert) {
    const isShort = alert.isConnected && alert.textContent.length < MAX_CHARS * 4;
    const isSeen2 = isShort && alert.checkVisibility() && alert.getBoundingClientRect().width !== 1;
    return isSeen2 ? clean(textOf(alert), MAX_CHARS) : "";
  }
  function check(alerts) {
    for (const alert of alerts) {
      const [was, now] = [showing.get(alert) ?? "", messageOf(alert)];
      if (now === was) continue;
      if (was) tell({ alertWent: was });
      if (now) tell({ alertCame: now });
      if (now) showing.set(alert, now);
      else showing.delete(alert);
    }
  }
  var recheckAlerts = () => check([...showing.keys()]);
  function watchAlerts() {
    const observer = new MutationObserver((records2) => {
      const alerts = new Set(showing.keys());
      for (const { target, addedNodes } of records2) {
        const around = (target instanceof Element ? target : target.parentElement)?.closest(LIVE);
        if (around) alerts.add(around);
        for (const node2 of addedNodes) {
          if (!(node2 instanceof Element)) continue;
          if (node2.matches(LIVE)) alerts.add(node2);
          else if (node2.firstElementChild)
            node2.querySelectorAll(LIVE).forEach((it) => alerts.add(it));
        }
      }
      check([...alerts].filter((alert) => !alert.querySelector(LIVE) || showing.has(alert)));
    });
    const attributeFilter = ["class", "hidden", "style"];
    observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter
    });
  }

  // page/icons.js
  var ICON_CLASS = /(?:^|\s)(?:[\w-]*icon|fa|bi|mdi|lucide|feather|ti|ph|ri|bx|pi|la)-{1,2}([a-z][\w-]*)(?=\s|$)/g;
  var STYLE_WORD = /^(solid|regular|light|thin|brands|fw|xs|sm|md|lg|xl|small|large|spin|only|button|btn|white|wrapper|container|left|right)$/;
  var READABLE = /^[a-z]{2,}([-_]+[a-z]+)*$/i;
  var LAYOUT_CLASS = /^(btn|button|icon|link|active|flex|block|inline|relative|absolute|rounded|border|small|large|ui|(btn|text|bg|items|justify|float|pull|cursor|d|w|h|[mp][trblxy]?)-.*)$/;
  var MAX_PARTS = 6;
  var fileName = (address) => address?.startsWith("data:") ? "" : /([\w-]+)(\.\w+)?(\?.*)?$/.exec(address ?? "")?.[1];
  function iconOf(part) {
    const classes = [...(part.getAttribute("class") ?? "").matchAll(ICON_CLASS)];
    return part.getAttribute("data-icon") ?? part.getAttribute("icon") ?? (part.localName.endsWith("-icon") ? part.getAttribute("name") : null) ?? classes.map(([, name]) => name).find((name) => !STYLE_WORD.test(name)) ?? (part.matches("img,use,input") ? fileName(
      part.getAttribute("src") ?? part.getAttribute("href") ?? part.getAttribute("xlink:href")
    ) : "");
  }
  var drawnWords = (part) => /^"(\p{L}[\p{L}\p{N} ]+)"$/u.exec(getComputedStyle(part, "::before").content)?.[1];
  function guessName(control) {
    const parts = [control, ...[...control.querySelectorAll("*")].slice(0, MAX_PARTS)];
    const classes = parts.flatMap((part) => [...part.classList]);
    const guess = parts.map(drawnWords).find(Boolean) ?? parts.map(iconOf).find(Boolean) ?? [control.getAttribute("id"), control.getAttribute("data-testid"), ...classes].find(
      (word) => word && READABLE.test(word) && !LAYOUT_CLASS.test(word)
    );
    return clean(guess?.replace(/[-_]+/g, " "), 60);
  }
  function cellIconName(icon) {
    if (icon.localName !== "svg" && icon.firstChild) return "";
    const cell = icon.parentElement?.closest("td,[role=cell],[role=gridcell]");
    const title = icon.querySelector("title")?.textContent ?? "";
    if (cell?.textContent.trim() !== title.trim() || !icon.getBoundingClientRect().width) return "";
    const own = clean(icon.ariaLabel || icon.getAttribute("title") || title);
    return own || clean(iconOf(icon)?.replace(/[-_]+/g, " "), 60);
  }

  // page/tables.js
  var DECLARED = {
    table: "table",
    grid: "table",
    treegrid: "table",
    row: "row",
    cell: "cell",
    gridcell: "cell",
    rowheader: "cell",
    columnheader: "columnheader"
  };
  function holdsData(table) {
    if (table.tHead || table.caption || table.querySelector(":scope > * > tr > th")) return true;
    const isWide = (row) => row.cells.length > 1;
    return [...table.rows].some(isWide) && !table.querySelector("table");
  }
  function tablePartOf(element) {
    const declared = element.getAttribute("role");
    if (element instanceof HTMLTableCellElement && /^(none|presentation)$/.test(declared ?? ""))
      return "cell";
    if (declared) return Object.hasOwn(DECLARED, declared) ? DECLARED[declared] : "";
    if (element instanceof HTMLTableElement) return holdsData(element) ? "table" : "";
    if (element instanceof HTMLTableRowElement) return "row";
    if (!(element instanceof HTMLTableCellElement)) return "";
    const headsColumn = element.localName === "th" && element.scope !== "row" && (element.closest("thead") || !element.parentElement?.querySelector(":scope > td:not(:empty)"));
    return headsColumn ? "columnheader" : "cell";
  }
  function partsIn(holder, isWanted) {
    return childrenOf(holder).flatMap((child) => {
      if (!(child instanceof Element) || getComputedStyle(child).display === "none") return [];
      const part = tablePartOf(child);
      if (isWanted(part)) return [child];
      return part === "table" || child.ariaHidden === "true" ? [] : partsIn(child, isWanted);
    });
  }
  var rowsIn = (table) => partsIn(table, (part) => part === "row");
  var cellsIn = (row) => partsIn(row, (part) => part === "cell" || part === "columnheader");
  var tableName = (table) => clean((table.ariaLabelledByElements ?? []).map(textOf).join(" ")) || clean(table.ariaLabel) || (table instanceof HTMLTableElement && table.caption ? clean(textOf(table.caption)) : "");
  var widthOf = (cell) => Math.min(Number(cell.ariaColSpan ?? cell.getAttribute("colspan")) || 1, 100);
  var Columns = class {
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
      const column = declared >= 1 && declared <= 1e3 ? declared - 1 : this.#next;
      this.#next = column + widthOf(cell);
      const height = Number(cell.getAttribute("rowspan"));
      for (let at = column; height > 1 && at < this.#next; at++)
        this.#takenUntil[at] = this.rows + height - 1;
      return column;
    }
  };
  function childrenInOrder(element) {
    const first = element.firstElementChild;
    const key = first?.ariaColIndex ? "ariaColIndex" : first?.ariaRowIndex ? "ariaRowIndex" : null;
    if (!key || element.shadowRoot) return childrenOf(element);
    const placeOf = (child) => Number(child[key] ?? Infinity);
    return [...element.children].sort((one, other) => placeOf(one) - placeOf(other) || 0);
  }
  function undrawnTotal(table, rows) {
    const declared = Number(table.ariaRowCount);
    const drawn = new Set(rows.map((row) => row.ariaRowIndex ?? row)).size;
    if (declared) return declared > drawn || declared < 0 ? declared : 0;
    const last = rows.at(-1);
    const scroller = last && scrollerIn(table, last, true);
    if (!scroller) return 0;
    const boxes = rows.filter((row) => scroller.contains(row)).map((row) => row.getBoundingClientRect());
    const extent = boxes.reduce((sum, box) => sum + box.height, 0);
    const length = table.textContent.trim().length;
    let room = table.contains(scroller) ? scroller : table;
    while (room !== scroller && room.parentElement?.textContent.trim().length === length)
      room = room.parentElement;
    return extent * 1.5 < room.scrollHeight ? -1 : 0;
  }
  function scrollerIn(table, row, vertical) {
    const limit = table.parentElement?.parentElement?.parentElement;
    for (let box = row.parentElement; box && box !== limit; box = box.parentElement) {
      const hidden = vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
      const overflow = hidden > 1 && getComputedStyle(box)[vertical ? "overflowY" : "overflowX"];
      if ((overflow === "auto" || overflow === "scroll") && !box.matches("html,body")) return box;
    }
    return null;
  }

  // page/markdown.js
  var Writer = class {
    text = "";
    /** What is owed before the next piece. */
    #gap = "";
    /** Whether nothing but a marker, such as a bullet, is on the line so far. */
    #isMarked = false;
    /** @param {" " | "\n" | "\n\n"} gap */
    separate(gap) {
      const weight = (it) => it === " " ? 0.5 : it.length;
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
  };
  function ownText(element, { isKnown, isPlain }) {
    const editor = editorAt(element);
    if (editor) return drawnCode(editor).text;
    if (element instanceof HTMLImageElement) return element.alt;
    if (element.matches("video,audio,iframe,title,desc,defs")) return "";
    if (element.ariaChecked && !element.textContent.trim())
      return element.ariaChecked === "true" ? "[x]" : "[ ]";
    if (!element.matches("input,select,textarea")) return isPlain && cellIconName(element) || null;
    const role = roleOf(element);
    if (role === "password") return "";
    if (element.matches("[type=checkbox],[type=radio]"))
      return element.matches(":checked") ? "[x]" : "[ ]";
    if (!isKnown(element)) return "";
    return shownValue(element, role) ?? element.getAttribute("value") ?? "";
  }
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
  function rowText(row, columns, { isKnown }) {
    const texts = [];
    columns.beginRow();
    for (const cell of cellsIn(row))
      texts[columns.place(cell)] = cellText(cell, isKnown).replace(/\s*\n\s*/g, " ");
    return texts.join("	");
  }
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
    const isParagraph = level || isFenced || part === "table" || tag === "p" && !isPlain;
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
      const marker = element instanceof HTMLLIElement && !isPlain && (job.markerOf?.(element) ?? "- ");
      if (marker && element.textContent.trim()) writer.mark(marker);
      if (isFenced) writer.mark("```\n");
      const isStruck = style.textDecorationLine.includes("line-through") && element.textContent.trim();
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
  function cellText(cell, isKnown) {
    const writer = new Writer();
    writeChildren(cell, getComputedStyle(cell), { writer, isPlain: true, isKnown });
    return writer.text.trim().toWellFormed();
  }
  function markdownOf(id) {
    const named = id === null ? null : resolve(id).subject;
    const [writer, rank] = [new Writer(), named ? headingLevel(named) : 0];
    const section = {};
    const atHeading = (heading) => {
      if (heading === named) section.start = writer.text.length;
      else if (section.start !== void 0 && headingLevel(heading) <= rank)
        section.end ??= writer.text.length;
    };
    const root = named && !rank ? named : document.documentElement;
    if (root) writeElement(root, { writer, isPlain: false, atHeading, isKnown: isListed });
    return writer.text.slice(section.start, section.end).replace(/^\n+/, "").trimEnd().toWellFormed();
  }

  // page/collect.js
  var SCROLL_LIMIT_MS = 12e3;
  var DRAW_LIMIT_MS = 1e3;
  var isHeader = (cell) => tablePartOf(cell) === "columnheader";
  function isAmongHeaders(row, [first, ...rest]) {
    if (row === first || !cellsIn(first).some(isHeader)) return false;
    if (row instanceof HTMLTableRowElement) return row.parentElement?.localName === "thead";
    const group = lineageOf(row).find((holder) => holder.contains(first));
    const hasData = cellsIn(row).some((it) => it.textContent.trim() && !it.querySelector("select"));
    return !hasData && !group?.contains(rest.at(-1) ?? row);
  }
  function isHeaderRow(row, first) {
    const [cells, isInHead] = [cellsIn(row), row.parentElement?.localName === "thead"];
    const isSection = first.parentElement?.localName === "thead" || row !== first && cells.length === 1 && widthOf(cells[0]) > 1;
    return cells.some(isHeader) && (isInHead || !isSection);
  }
  function positionOf(row, scroller) {
    const { top: top2, height } = row.getBoundingClientRect();
    return (top2 - scroller.getBoundingClientRect().top + scroller.scrollTop) / height;
  }
  var Collection = class {
    /** By their place in the table. @type {Map<number, string[]>} */
    rows = /* @__PURE__ */ new Map();
    /** @type {Map<number, string[]>} */
    headers = /* @__PURE__ */ new Map();
    /** Two drawings had no row in common, so some between them may be missing. */
    hasGap = false;
    /**
     * @param {Element} table
     * @param {Element | null} scroller
     */
    addDrawn(table, scroller) {
      const columns = new Columns();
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
      const fits = (start2) => rows.slice(0, size - start2).every((row, at) => `${row}` === `${this.rows.get(start2 + at)}`);
      const starts = [...this.rows.keys()].slice(-rows.length * 2).filter(fits);
      const [start] = starts.sort(
        (one, other) => Math.abs(one - estimate) - Math.abs(other - estimate)
      );
      this.hasGap ||= size > 0 && start === void 0;
      rows.forEach((row, at) => this.rows.set((start ?? size) + at, row));
    }
    /** @param {number} declared How many rows the table says that it has, headers included. */
    finish(declared) {
      const inOrder = (rows2) => [...rows2].sort(([one], [other]) => one - other).map(([, texts]) => texts);
      const [headers, rows] = [inOrder(this.headers), inOrder(this.rows)];
      const width = [...headers, ...rows].reduce((most, row) => Math.max(most, row.length), 0);
      const columns = Array.from(
        { length: headers.length && width },
        (_, at) => headers.map((row) => row[at]).filter(Boolean).join(" ")
      );
      return {
        columns,
        rows: rows.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? "")),
        total: Math.max(rows.length, declared - headers.length)
      };
    }
  };
  var Axis = class {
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
        const reach2 = Math.max(...rows.map((row) => row.getBoundingClientRect().bottom)) - view.top;
        return { reach: reach2, length: this.scroller.clientHeight, all: this.scroller.scrollHeight };
      }
      const ends = rows.slice(-1).flatMap(cellsIn).map((cell) => cell.getBoundingClientRect().right);
      const reach = Math.max(...ends) - view.left;
      return { reach, length: this.scroller.clientWidth, all: this.scroller.scrollWidth };
    }
    /** Waits until the grid has filled the view, and stopped changing. */
    async awaitDrawing() {
      const end = performance.now() + DRAW_LIMIT_MS;
      for (let before = null; performance.now() < end; ) {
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
      const isBlank = (part) => !part.textContent.trim() && !part.querySelector("input,img,svg");
      const pieces = Map.groupBy(rowsIn(this.table), (row) => row.ariaRowIndex ?? row);
      const blanks = [...pieces.values()].filter((row) => row.every(isBlank));
      return this.isVertical && blanks.filter(([row]) => cellsIn(row).length > 1 || row.ariaRowIndex).length > 1;
    }
    /**
     * Calls `visit` for each drawing from the start on. False if `visit` ended that by returning false.
     * @param {() => Promise<boolean>} visit
     */
    async traverse(visit) {
      for (let wanted = 0; ; ) {
        const before = this.offset;
        this.scrollTo(wanted);
        if (wanted > 0 && this.offset <= before) return true;
        if (this.offset !== before) await this.awaitDrawing();
        const { reach, length, all } = this.measure();
        const goesOn = await visit();
        if (this.offset + reach >= all - 1) return true;
        if (!goesOn) return false;
        const isNumbered = this.table.querySelector("[aria-rowindex]") !== null;
        wanted = this.offset + Math.max((isNumbered ? reach : length) - length * 0.3, length * 0.4);
      }
    }
  };
  async function collectRows(id, limit) {
    const table = resolve(id).subject;
    const [drawn, collection] = [rowsIn(table), new Collection()];
    const last = drawn.at(-1);
    const down = last && undrawnTotal(table, drawn) ? scrollerIn(table, last, true) : null;
    const hasHiddenColumns = last && Number(table.ariaColCount) > cellsIn(last).length;
    const body = drawn.filter((row) => !cellsIn(row).some(isHeader));
    const across = hasHiddenColumns ? body.map((row) => scrollerIn(table, row, false)).find(Boolean) ?? null : null;
    const end = performance.now() + SCROLL_LIMIT_MS;
    const [rows, columns] = [
      down && new Axis(table, down, true),
      across && new Axis(table, across, false)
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
      isCut: !hasAll || collection.hasGap || Boolean(rows?.hasBlanks)
    };
  }

  // page/edit.js
  var ASSIGNED_TYPES = /* @__PURE__ */ new Set([
    "date",
    "time",
    "datetime-local",
    "month",
    "week",
    "color",
    "range"
  ]);
  var edit = null;
  var contentOf2 = (field) => shownValue(field, roleOf(field)) ?? "";
  var isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  var takesText = (element) => element !== null && (element.matches(":read-write") || Boolean(editorOf(element)));
  function ensureTakesTyping(element) {
    if (element instanceof HTMLInputElement && ASSIGNED_TYPES.has(element.type))
      throw new Refusal("takesNoTyping", `an input of type ${element.type} takes no typing`);
  }
  function tailOf(field) {
    const selection = getSelection();
    if (isField(field) || !takesText(field) || !selection?.rangeCount) return 0;
    const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
    if (!anchorNode || !focusNode || !field.contains(anchorNode)) return 0;
    selection.collapseToEnd();
    selection.modify("extend", "forward", "documentboundary");
    const tail = String(selection).length;
    selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    return tail;
  }
  function noteTail() {
    if (edit) edit.tail = tailOf(edit.field);
  }
  function catchUpCaret(field, tail, breaks) {
    for (; breaks > 0 && tailOf(field) > tail; breaks--)
      getSelection()?.modify("move", "forward", "character");
  }
  function beginEdit(field) {
    const { selectionStart: start = null, selectionEnd: end = null } = isField(field) ? field : {};
    edit = { field, before: contentOf2(field), start, end };
    arm(
      (event) => !(event instanceof MouseEvent) && activeElement() === field,
      // Keys may follow the focus to the next box of a code, but a space would press a button.
      () => activeElement() !== field && !takesText(activeElement())
    );
    return {
      password: roleOf(field) === "password",
      multiline: roleOf(field) === "textarea",
      oneLine: field instanceof HTMLInputElement,
      empty: isField(field) && !field.value && !field.validity.badInput,
      isCode: editorOf(field) !== null,
      isNew: false
    };
  }
  async function takeFocus(id, purpose, retry) {
    if (retry) await twoFrames();
    const { subject } = ensureUsable(id);
    if (purpose === "press" && subject.matches("html,body"))
      return beginEdit(activeElement() ?? subject);
    ensureNoDialogOver(subject);
    const replaces = purpose === "replace";
    const writes = replaces || purpose !== "press" && isField(subject) && subject.readOnly && roleOf(subject) !== "select";
    if (writes && !takesText(subject))
      throw new Refusal("unfit", "it is read-only; a click may open a picker");
    if (purpose !== "press") ensureTakesTyping(subject);
    const hadFocus = activeElement() === subject;
    if (subject instanceof HTMLElement || subject instanceof SVGElement) subject.focus();
    if (!replaces && !hadFocus) await nextTask();
    if (activeElement() !== subject) {
      ensureNoDialogOver(subject, true);
      throw new Refusal("unfit", "it did not take the focus; click it first");
    }
    if (editorOf(subject)) return { ...beginEdit(subject), isNew: !hadFocus };
    if (replaces || !hadFocus) {
      if (isField(subject)) subject.select();
      else if (roleOf(subject) === "textarea") getSelection()?.selectAllChildren(subject);
      if (!replaces && (isField(subject) || roleOf(subject) === "textarea"))
        getSelection()?.modify("move", "forward", "documentboundary");
    }
    return beginEdit(subject);
  }
  function guardAroundFrame(id) {
    ensureNoDialogOver(resolve(id).subject, true);
    arm();
  }
  function describeFocus() {
    const element = activeElement();
    if (element && element !== document.body) ensureNoDialogOver(element);
    if (element && roleOf(element) === "iframe") return { frame: idOfFrame(element) };
    if (!element || element === document.body && !document.body.isContentEditable) {
      throw new Refusal("unfit", "nothing has the focus. Name a field, or click one first");
    }
    if (element.localName === "button" || /^(button|link|checkbox|radio|switch|tab|option|menuitem|treeitem)/.test(roleOf(element))) {
      throw new Refusal(
        "unfit",
        `the focus is on a ${roleOf(element)}, which takes no text. Name a field`
      );
    }
    ensureTakesTyping(element);
    return beginEdit(element);
  }
  function holdsOtherNumber(field) {
    const [held, shown] = [parseFloat(field.ariaValueNow ?? ""), Number(contentOf2(field))];
    return Number.isFinite(held) && Number.isFinite(shown) && held !== shown;
  }
  function finishEdit(text, replaces) {
    const [events, verdict, done] = [heardEvents(), disarm(), edit];
    edit = null;
    if (verdict && verdict !== "hit") return verdict;
    const unconfirmed = verdict ? "unreadable" : "unseen";
    if (!done?.field.isConnected || shownValue(done.field, roleOf(done.field)) === null)
      return unconfirmed;
    const { field, before, start, end } = done;
    const [now, wanted] = [contentOf2(field), text.replace(/\r\n?/g, "\n")];
    if (editorOf(field)) return now !== before && now.includes(wanted) ? "exact" : unconfirmed;
    if (done.tail !== void 0 && activeElement() === field)
      catchUpCaret(field, done.tail, wanted.split("\n").length - 1);
    const isInserted = start === null || end === null ? now !== before && now.includes(wanted) : now.startsWith(before.slice(0, start) + wanted) && now.slice(start + wanted.length).endsWith(before.slice(end)) && (now !== before || start < end);
    if (replaces ? now === wanted : isInserted)
      return holdsOtherNumber(field) ? unconfirmed : "exact";
    const wasTaken = !verdict || events.some((event) => event.type === "input" || event.defaultPrevented);
    if (!replaces && wasTaken && (activeElement() !== field || now === "")) return unconfirmed;
    return now === before ? "unchanged" : "differs";
  }
  function optionNamed(select3, value) {
    const options = choicesOf(select3);
    const tests = [
      (option) => clean(option.label) === value,
      (option) => option.value === value,
      (option) => clean(option.label).toLowerCase() === value.toLowerCase()
    ];
    const found = tests.map((test) => options.filter(test)).find((matches2) => matches2.length) ?? [];
    if (new Set(found.map((option) => option.value)).size === 1) return found[0];
    throw noSuchOption(options, value);
  }
  function noSuchOption(options, value) {
    const labels = options.map((option) => clean(option.label, 120));
    const alike = labels.filter((label) => label.toLowerCase().includes(value.toLowerCase()));
    const shown = (alike.length ? alike : labels).slice(0, 20).map((label) => JSON.stringify(label));
    return new Refusal(
      "noSuchOption",
      `no single option has that label or value. Options: ${shown.join(", ")}`
    );
  }
  async function select(control, wanted) {
    if (control.multiple)
      for (const option of choicesOf(control)) option.selected = wanted.includes(option);
    else control.selectedIndex = wanted[0]?.index ?? -1;
    const chosen = () => JSON.stringify([...control.selectedOptions].map((option) => option.value));
    const before = chosen();
    await announce(control);
    return chosen() === before;
  }
  async function choose(id, choices) {
    await leaveFieldFor(id);
    const { subject } = resolve(id);
    if (!(subject instanceof HTMLSelectElement))
      throw new Refusal("badQuery", "it is no select. Click it, and then its option");
    if (choices.length > 1 && !subject.multiple) throw new Refusal("badQuery", "it takes one option");
    ensureNoDialogOver(subject, true);
    const options = choicesOf(subject);
    const wanted = choices.map(({ valueOrLabel, value, label, index }) => {
      const found = options.find(
        (it) => (valueOrLabel === null || it.value === valueOrLabel || clean(it.label) === clean(valueOrLabel)) && (value ?? it.value) === it.value && clean(label ?? it.label) === clean(it.label) && (index ?? it.index) === it.index
      );
      if (!found) throw noSuchOption(options, valueOrLabel ?? label ?? "");
      return found;
    });
    const values = options.filter((it) => wanted.includes(it)).map((option) => option.value);
    return [values, await select(subject, wanted)];
  }
  async function assign(id, values) {
    await leaveFieldFor(id);
    const [{ subject }, [value]] = [ensureUsable(id), values];
    ensureNoDialogOver(subject, true);
    if (subject instanceof HTMLSelectElement) {
      return select(
        subject,
        values.map((value2) => optionNamed(subject, value2))
      );
    }
    if (subject instanceof HTMLInputElement && ASSIGNED_TYPES.has(subject.type)) {
      const trial = (
        /** @type {HTMLInputElement} */
        subject.cloneNode()
      );
      trial.value = value;
      const fits = subject.type === "range" ? Number(trial.value) === Number(value) : trial.value === value.toLowerCase() || trial.value === value;
      const format = subject.type === "range" ? `${subject.min || 0} to ${subject.max || 100} in steps of ${subject.step || 1}` : "formats like 2030-12-31, 23:59 or #ff0000";
      if (!fits || subject.readOnly)
        throw new Refusal(
          "unfit",
          subject.readOnly ? "it is read-only" : `an input of type ${subject.type} takes ${format}`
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
  async function leaveFieldFor(id) {
    const [{ subject }, field] = [resolve(id), activeElement()];
    const isAssigned = subject instanceof HTMLSelectElement || subject instanceof HTMLInputElement && ASSIGNED_TYPES.has(subject.type);
    if (!isAssigned || field === subject || !(field instanceof HTMLElement)) return;
    if (!editedFields.has(field)) return;
    field.blur();
    await reaction();
  }
  function announce(control) {
    noteOwnEdit(control);
    for (const type of ["input", "change"])
      control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return reaction();
  }
  function letGo(input) {
    const handle = input.parentElement?.parentElement;
    if (!handle || (input.parentElement?.clientWidth ?? 0) > 1 || handle.clientWidth > 60) return;
    const { x, y, width, height } = handle.getBoundingClientRect();
    const at = { clientX: x + width / 2, clientY: y + height / 2, pointerType: "mouse" };
    for (const type of ["pointerdown", "pointerup"])
      handle.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, composed: true }));
    return reaction();
  }
  function offerPaste(text) {
    world.pastedAt = performance.now();
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    return !edit?.field.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true })
    );
  }
  async function selectText(id, start, end) {
    const { subject } = ensureUsable(id);
    await takeFocus(id, "press");
    disarm();
    if (subject instanceof HTMLInputElement || subject instanceof HTMLTextAreaElement) {
      if (subject.selectionStart === null)
        throw new Refusal("takesNoSelection", "inputs of its type allow no selection");
      subject.setSelectionRange(start, end);
      return true;
    }
    const [content, selection] = [
      contentOf2(subject),
      /** @type {Selection} */
      getSelection()
    ];
    const advance = (how, text) => [...new Intl.Segmenter().segment(text)].forEach(
      () => selection.modify(how, "forward", "character")
    );
    selection.collapse(subject, 0);
    advance("move", content.slice(0, start));
    advance("extend", content.slice(start, end));
    return clean(String(selection)) === clean(content.slice(start, end));
  }
  async function copyCode(id) {
    await reaction();
    const { subject } = resolve(id);
    const editor = activeElement() === subject && editorOf(subject);
    return editor ? selectedCode(editor) : null;
  }

  // page/examined.js
  var HOSTS = new Set(
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(
      " "
    )
  );
  var fresh = [];
  var examined = /* @__PURE__ */ new WeakSet();
  var passedOver = /* @__PURE__ */ new WeakSet();
  var listening = /* @__PURE__ */ new WeakSet();
  var examinedAt = "";
  var progress = () => `${document.readyState} ${performance.getEntriesByType("resource").length}`;
  var mayHost = (element) => (HOSTS.has(element.localName) || element.localName.includes("-")) && !shadowOf(element);
  var isReady = (element) => element.localName.includes("-") ? element.matches(":defined") : element.firstChild !== null || element.getBoundingClientRect().height > 0;
  var mayHideRoot = (element) => mayHost(element) && !examined.has(element) && !passedOver.has(element) && element.checkVisibility() && isReady(element);
  var beginNoting = () => void (fresh = []);
  function noteElement(element) {
    if (!examined.has(element) && isReady(element)) fresh.push(element);
  }
  var countUnexamined = () => fresh.length || progress() !== examinedAt ? fresh.filter(mayHost).length : null;
  function takeUnexamined(wantsHosts) {
    examinedAt = progress();
    fresh.forEach((element) => examined.add(element));
    for (const element of allElements()) if (mayHideRoot(element)) passedOver.add(element);
    return fresh.splice(0).filter((element) => wantsHosts && mayHost(element));
  }
  function noteListeners(nodes2) {
    const elements = nodes2.filter((node2) => node2 instanceof Element);
    elements.forEach((element) => listening.add(element));
    return elements.filter(
      (it) => examined.has(it) || it.checkVisibility() && !it.closest(INTERACTIVE)
    );
  }
  var hasListener = (element) => listening.has(element);
  var adoptRoot = (root) => void closedRoots.set(root.host, root);

  // page/namesakes.js
  var NAMING = [
    "aria-label",
    "title",
    "alt",
    "placeholder",
    "aria-placeholder",
    "data-placeholder"
  ];
  var NAMED_OTHERWISE = "[aria-labelledby],input:is([type=submit],[type=reset],[type=button],[type=file],[type=image])";
  var MAX_SUSPECTS = 300;
  var wordsOf2 = (name) => name.match(/[\p{L}\p{N}]+/gu) ?? [];
  function* holdersOf(holder, word) {
    for (let child = holder.firstChild; child; child = child.nextSibling) {
      if (!child.textContent?.includes(word)) continue;
      if (!(child instanceof Element)) yield parentOf(child);
      else yield* [child, ...holdersOf(child, word)];
    }
  }
  function suspectsIn(roots, word) {
    const named = [NAMED_OTHERWISE, ...NAMING.map((name) => `[${name}*="${word}"]`)].join();
    const sources = roots.flatMap((root) => [
      ...holdersOf(root, word),
      ...root.querySelectorAll(named)
    ]);
    if (sources.length > MAX_SUSPECTS) return null;
    const around = [...new Set(sources.flatMap(lineageOf))];
    const labelled = around.map((it) => it instanceof HTMLLabelElement && it.control);
    return /* @__PURE__ */ new Set([
      ...around,
      ...labelled.filter((control) => control !== null && control !== false)
    ]);
  }
  function hidesContent(element) {
    const style = getComputedStyle(element);
    if (isDecoration(element) || element.hasAttribute("inert")) return true;
    const isTransparent = style.opacity === "0" && element.localName !== "input";
    return isCollapsed(element, style) || isPutAway(element, style, isTransparent);
  }
  function hasNoNamesake(id) {
    const { subject, shown } = ensureUsable(id);
    const words = wordsOf2(nameOf(subject, roleOf(subject)));
    const [longest] = words.toSorted((one, other) => other.length - one.length);
    if (!longest || lineageOf(shown).some(hidesContent)) return false;
    const elements = allElements();
    if (elements.some(mayHideRoot)) return false;
    const roots = [document, ...elements.map(shadowOf).filter((root) => root !== void 0)];
    const suspects = suspectsIn(roots, longest);
    if (!suspects) return false;
    const own = [subject, ...labelsOf(subject), ...subject.ariaLabelledByElements ?? []];
    const wrappers = new Set(own.flatMap(lineageOf));
    return !suspects.values().some((other) => {
      const role = roleOf(other);
      const isOwn = own.some((part) => part.contains(other)) && !(role && other.matches("input"));
      if (other === subject || isOwn || !role && wrappers.has(other)) return false;
      const isDrawn = other.checkVisibility() || getComputedStyle(other).display === "contents";
      return isDrawn && `${wordsOf2(nameOf(other, role))}` === `${words}`;
    });
  }

  // page/aria.js
  var setOf = (list) => new Set(list.trim().split(/\s+/));
  var NAMED_BY_CONTENT = setOf(`button cell checkbox columnheader gridcell heading link menuitem
  menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem`);
  var ROLES = setOf(`alert alertdialog application article banner blockquote caption code
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed
  figure form generic grid group img insertion list listbox listitem log main mark marquee math menu
  menubar meter navigation none note paragraph presentation progressbar radiogroup region rowgroup
  scrollbar search searchbox separator slider spinbutton status strong subscript superscript table
  tablist tabpanel term textbox time timer toolbar tree treegrid`).union(NAMED_BY_CONTENT);
  var TAGS = `article:article blockquote:blockquote button:button caption:caption code:code
  complementary:aside definition:dd deletion:del dialog:dialog document:html emphasis:em figure:figure
  group:details,fieldset,optgroup heading:h1,h2,h3,h4,h5,h6 img:svg insertion:ins list:menu,ol,ul
  listbox:datalist listitem:li main:main mark:mark math:math meter:meter navigation:nav option:option
  paragraph:p progressbar:progress row:tr rowgroup:tbody,tfoot,thead search:search separator:hr
  status:output strong:strong subscript:sub superscript:sup table:table term:dfn,dt textbox:textarea
  time:time`;
  var TAG_ROLES2 = new Map(
    [...setOf(TAGS)].flatMap((entry) => {
      const [role, tags] = entry.split(":");
      return tags.split(",").map((tag) => [tag, role]);
    })
  );
  var VARYING_TAGS = {
    link: "a,area",
    banner: "header",
    contentinfo: "footer",
    form: "form",
    region: "section",
    img: "img",
    presentation: "img",
    cell: "td",
    gridcell: "td",
    rowheader: "th",
    columnheader: "th"
  };
  var SECTIONS = ":is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main],[role=navigation],[role=region]";
  var NAMED = "[aria-label],[aria-labelledby]";
  var FOCUSABLE = "a[href],button:enabled,input:enabled,select:enabled,textarea:enabled,[tabindex]";
  var LAYOUT_ONLY = ":is([role=none],[role=presentation])";
  var outerOf = ({ parentNode }) => parentNode instanceof ShadowRoot ? parentNode.host : parentNode instanceof Element ? parentNode : null;
  function closestThrough(element, selector) {
    const root = element?.getRootNode();
    const outside = () => root instanceof ShadowRoot ? closestThrough(root.host, selector) : null;
    return element?.closest(selector) ?? outside();
  }
  function inputRole({ type, list }) {
    if (type === "hidden") return "";
    if (type === "checkbox" || type === "radio") return type;
    if (/^(button|file|image|reset|submit)$/.test(type)) return "button";
    if (type === "number" || type === "range") return type === "range" ? "slider" : "spinbutton";
    if (list && /^(email|search|tel|text|url)$/.test(type)) return "combobox";
    return type === "search" ? "searchbox" : "textbox";
  }
  function cellRole(cell) {
    const table = cell.closest("table");
    if (cell.localName === "td") return table?.matches("[role$=grid]") ? "gridcell" : "cell";
    if (cell.scope) return cell.scope.startsWith("row") ? "rowheader" : "columnheader";
    const sides = [cell.previousElementSibling, cell.nextElementSibling];
    if (!sides.some(Boolean) && table?.rows.length === 1) return "";
    const isData = (side) => side?.localName === "td" && (side.textContent.trim() || side.firstElementChild);
    return sides.some(isData) ? "rowheader" : "columnheader";
  }
  function implicitRole(element) {
    const tag = element.localName;
    const owner = tag === "li" ? element.parentElement : /^t[bdfhr]/.test(tag) && element.closest("table");
    if (owner && owner.matches(LAYOUT_ONLY)) return "";
    if (element instanceof HTMLInputElement) return inputRole(element);
    if (element instanceof HTMLTableCellElement) return cellRole(element);
    if (element instanceof HTMLSelectElement)
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    switch (tag) {
      case "a":
      case "area":
        return element.hasAttribute("href") ? "link" : "";
      case "header":
      case "footer":
        return closestThrough(element, SECTIONS) ? "" : tag === "header" ? "banner" : "contentinfo";
      case "form":
      case "section":
        return element.matches(NAMED) ? tag === "form" ? tag : "region" : "";
      case "img":
        return element.matches(`[alt=""]:not([title],[tabindex],${NAMED})`) ? "presentation" : "img";
      default:
        return TAG_ROLES2.get(tag) ?? "";
    }
  }
  function mayHaveRole(role) {
    const tags = [...TAG_ROLES2].filter(([, own]) => own === role).map(([tag]) => tag);
    return [...tags, "[role]", VARYING_TAGS[role] ?? "input,select"].join();
  }
  function ariaRole(element) {
    const declared = element.getAttribute("role")?.split(" ").find((role) => ROLES.has(role));
    const isOverruled = /^(none|presentation)$/.test(declared ?? "") && element.matches(`${FOCUSABLE},${NAMED}`);
    return declared && !isOverruled ? declared : implicitRole(element);
  }
  function isVisible(node2) {
    if (!(node2 instanceof Element))
      return node2 instanceof Text && boxesOf(node2).some((box) => box.width > 0 && box.height > 0);
    if (!node2.checkVisibility({ visibilityProperty: true }))
      return getComputedStyle(node2).display === "contents" && [...node2.childNodes].some(isVisible);
    const { width, height } = node2.getBoundingClientRect();
    return width > 0 && height > 0;
  }
  function isHidden(element) {
    if (closestThrough(element, "[aria-hidden=true i]")) return true;
    if (element.checkVisibility({ visibilityProperty: true })) return false;
    const { display } = getComputedStyle(element);
    const select3 = element.localName === "option" && element.closest("select");
    if (select3) return display === "none" || isHidden(select3);
    const shows = (child) => child instanceof Element ? !isHidden(child) : isVisible(child);
    return display !== "contents" || !childrenOf(element).some(shows);
  }
  function isAriaDisabled(element) {
    const nearest = closestThrough(element, "[aria-disabled]");
    return element.matches(":disabled") || nearest?.ariaDisabled === "true" && ariaRole(element) !== "";
  }
  function embeddedValue(element) {
    const role = ariaRole(element);
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((option) => option.text).join(" ");
    if (role === "textbox" || role === "searchbox" || role === "combobox")
      return "value" in element ? String(element.value) : element.textContent;
    if (!/^(meter|progressbar|scrollbar|slider|spinbutton)$/.test(role))
      return role === "menu" ? "" : null;
    return element.ariaValueText ?? element.ariaValueNow ?? element.getAttribute("value") ?? "";
  }
  function nativeName(element, naming) {
    const labelText = (label) => nameWith(label, {
      ...naming,
      isPart: true,
      includesHidden: naming.includesHidden || isHidden(label)
    });
    const [type, title] = [
      element instanceof HTMLInputElement && element.type,
      element.getAttribute("title")
    ];
    if (type === "button" || type === "submit" || type === "reset") {
      const usual = { button: title, submit: "Submit", reset: "Reset" }[type];
      return element.getAttribute("value")?.trim() || usual;
    }
    const caption = /^(fieldset|figure|table|svg)$/.test(element.localName) ? element.querySelector(":scope > :is(legend,figcaption,caption,title)") : null;
    if (caption?.localName === "title") return caption.textContent;
    const labels = caption ? [caption] : naming.isReferenced ? [] : labelsOf(element);
    if (labels.length) return labels.map(labelText).join(" ");
    if (type === "file") return "Choose File";
    if (element.matches("img,area,input[type=image]"))
      return element.getAttribute("alt") || title || "";
    if (element.matches("input,textarea,select"))
      return title || element.getAttribute("placeholder") || "";
    return null;
  }
  function contentName(element, naming) {
    const generated = (pseudo) => /"((?:\\.|[^"\\])*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1].replace(/\\(.)/g, "$1") ?? "";
    const texts = childrenOf(element).map((child) => {
      if (!(child instanceof Element)) return child instanceof Text ? child.data : "";
      const text = nameWith(child, { ...naming, isPart: true });
      const runsOn = child.localName !== "br" && /^(inline|contents)$/.test(getComputedStyle(child).display);
      return runsOn ? text : ` ${text} `;
    });
    return generated("::before") + texts.join("") + generated("::after");
  }
  function nameWith(element, naming) {
    const { visited, isPart, isReferenced, includesHidden } = naming;
    if (visited.has(element) || NEVER_SHOWN.has(element.localName)) return "";
    if (isPart && !includesHidden && isHidden(element)) return "";
    const references = isReferenced ? null : element.ariaLabelledByElements;
    const referenced = references?.map(
      (other) => nameWith(other, {
        visited,
        isPart: true,
        isReferenced: true,
        includesHidden: includesHidden || isHidden(other)
      })
    );
    if (referenced?.join("").trim()) return referenced.join(" ");
    visited.add(element);
    const own = (isPart ? embeddedValue(element) : null) ?? (element.ariaLabel?.trim() || nativeName(element, naming));
    if (own !== null) return own;
    const content = isPart || NAMED_BY_CONTENT.has(ariaRole(element)) ? contentName(element, naming) : "";
    return content.trim() ? content : element.getAttribute("title") ?? content;
  }
  var ariaName = (element, includesHidden) => nameWith(element, { visited: /* @__PURE__ */ new Set(), isPart: false, isReferenced: false, includesHidden });

  // page/series.js
  var ROW_TAGS = /* @__PURE__ */ new Set(["li", "tr", "article"]);
  var ROW_ROLES = /* @__PURE__ */ new Set(["row", "listitem", "article"]);
  var CARD_CLASS = /(^|[\s_-])(card|item|tile|result|entry)(\s|$)/i;
  var LIST_CLASS = /(^|[\s_-])(list|results|items|rows)(\s|$)/i;
  var ROW_LEVELS = 3;
  var MAX_RECORD_LINES = 150;
  var MAX_QUESTION_LINES = 12;
  var isMarkedAsRow = (element) => ROW_TAGS.has(element.localName) || ROW_ROLES.has(element.getAttribute("role") ?? "");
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
  var isNamedAsList = (element) => LIST_CLASS.test(`${element?.getAttribute("id")} ${element?.getAttribute("class")}`);
  function isRow(branch) {
    const { element } = branch;
    const siblings = [element.previousElementSibling, element.nextElementSibling];
    branch.isRow ??= isMarkedAsRow(element) || !element.matches("td,th,[role=cell],[role=gridcell]") && (siblings.some((sibling) => areAlike(element, sibling)) || CARD_CLASS.test(element.getAttribute("class") ?? "") || isNamedAsList(element.parentElement));
    return branch.isRow;
  }
  var sizeOf = ({ start, end }) => end - start;
  var isTableRow = (element) => element.matches("tr,[role=row]");
  function questionAround({ outer }) {
    while (outer && sizeOf(outer) <= MAX_QUESTION_LINES) {
      if (outer.element.matches(DIALOGS))
        return outer.element.querySelector("input,select,textarea") ? null : outer;
      outer = outer.outer;
    }
    return null;
  }
  function detailsAround(row, countNamingLines) {
    const { outer } = row;
    if (!outer || !isTableRow(row.element) || sizeOf(outer) > MAX_RECORD_LINES) return null;
    const countButtons = (part) => sizeOf(part) - countNamingLines(part);
    return countButtons(outer) === countButtons(row) ? outer : null;
  }
  function placeAlone({ branch, role, name, isOperable }, countNamingLines) {
    let found = null;
    let levels = ROW_LEVELS;
    for (let row = branch.outer; row && levels > 0 && sizeOf(row) <= MAX_RECORD_LINES; row = row.outer) {
      const addsNothing = sizeOf(row) === 1 && (role === "link" || !isMarkedAsRow(row.element));
      if (addsNothing || !isRow(row)) continue;
      found = row;
      if (countNamingLines(row) > countNamingLines(branch)) break;
      levels--;
    }
    const isFormPart = found && name && NAMED_BY_VALUE.has(role) && !isMarkedAsRow(found.element);
    const whole = role === "button" ? questionAround(branch) ?? (found && detailsAround(found, countNamingLines)) : null;
    const holder = whole ?? found;
    const record = holder && isOperable && !isFormPart ? recordAt(holder.element) : null;
    return { record, span: found, hasTwins: false };
  }
  function ancestorsBetween(branch, previous, next) {
    const chain = [branch];
    for (let { outer } = branch; outer && outer.start > previous && outer.end <= next; ) {
      chain.push(outer);
      outer = outer.outer;
    }
    return chain;
  }
  function repeatedHeight(chain, other) {
    if (!other) return 0;
    const [top2, otherTop] = [chain[chain.length - 1], other[other.length - 1]];
    if (top2.outer === otherTop.outer && areAlike(top2.element, otherTop.element)) return chain.length;
    const height = Math.min(chain.length, other.length);
    for (let level = 0; level < height; level++)
      if (chain[level].element.localName !== other[level].element.localName) return 0;
    return height;
  }
  function repeatedParts(twins) {
    const chains = twins.map(
      ({ branch }, at) => ancestorsBetween(
        branch,
        twins[at - 1]?.branch.start ?? -1,
        twins[at + 1]?.branch.start ?? Infinity
      )
    );
    return chains.map((chain, at) => {
      const height = Math.max(
        repeatedHeight(chain, chains[at - 1]),
        repeatedHeight(chain, chains[at + 1])
      );
      if (!height) return null;
      const part = chain[height - 1];
      return part.outer && isMarkedAsRow(part.outer.element) && !isMarkedAsRow(part.element) ? part.outer : part;
    });
  }
  function countNodesBetween(first, second) {
    let count = 0;
    for (let node2 = first.nextSibling; node2 && node2 !== second; node2 = node2.nextSibling) count++;
    return count;
  }
  function sharesLine(element, side) {
    const own = element.getBoundingClientRect();
    for (let node2 = element[side]; node2; node2 = node2[side]) {
      const boxes = boxesOf(node2).filter((box) => box.width > 0);
      if (boxes.length && node2.textContent?.trim())
        return boxes.some((box) => box.top < own.bottom - 1 && box.bottom > own.top + 1);
    }
    return false;
  }
  function placeInFlatList(found) {
    const parent = found[0]?.outer;
    if (!parent || isMarkedAsRow(parent.element) || found.some((part) => part?.outer !== parent || part.element === parent.element))
      return null;
    const parts = (
      /** @type {Branch[]} */
      found
    );
    const hasGaps = parts.every(
      (part, at) => at === 0 || part.start > parts[at - 1].end && part.start - parts[at - 1].end <= MAX_RECORD_LINES && !(sizeOf(part) > 1 && areAlike(part.element, part.element.previousElementSibling))
    );
    if (!hasGaps) return null;
    const last = parts.length - 1;
    const [leads, trails] = [parts[0].start > parent.start, parts[last].end < parent.end];
    const gaps = parts.slice(1).map((part, at) => ({
      nodes: countNodesBetween(parts[at].element, part.element),
      lines: part.start - parts[at].end
    }));
    const ends = [parts[0].start - parent.start, parent.end - parts[last].end].filter(Boolean);
    const fewest = gaps.reduce(
      (least, gap) => Math.min(least, gap.lines),
      Math.max(...ends, 0) || Infinity
    );
    return parts.map(({ element, start, end }, at) => {
      const before = leads || !trails ? gaps[Math.max(at - 1, 0)].nodes : 0;
      const after = trails || !leads ? gaps[Math.min(at, last - 1)].nodes : 0;
      const [isNamedBefore, isNamedAfter] = leads === trails ? [sharesLine(element, "previousSibling"), sharesLine(element, "nextSibling")] : [leads, trails];
      const span = {
        start: Math.max(start - (isNamedBefore ? fewest : 0), parent.start),
        end: Math.min(end + (isNamedAfter ? fewest : 0), parent.end)
      };
      return { record: recordAt(element, before, after), span, hasTwins: true };
    });
  }
  function countBelow(sorted, limit) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = low + high >> 1;
      if (sorted[middle] < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  function ownerOf(part) {
    let row = part;
    while (row && sizeOf(row) <= MAX_RECORD_LINES && !isMarkedAsRow(row.element)) row = row.outer;
    const isOwner = row && sizeOf(row) <= MAX_RECORD_LINES && !row.element.matches("article,[role=article]");
    return isOwner && row ? row.element : part.element;
  }
  function widen({ outer }, positions, widened) {
    if (!outer) return null;
    if (!widened.has(outer)) {
      const previous = positions[countBelow(positions, outer.start) - 1] ?? -1;
      const next = positions[countBelow(positions, outer.end)] ?? Infinity;
      const holdsAll = previous < 0 && next === Infinity;
      widened.set(outer, holdsAll ? outer : ancestorsBetween(outer, previous, next).pop() ?? outer);
    }
    return widened.get(outer) ?? null;
  }
  function placeTwins(twins) {
    const parts = repeatedParts(twins);
    const placements = placeInFlatList(parts) ?? parts.map((part) => part && { record: recordAt(ownerOf(part)), span: part, hasTwins: true });
    const positions = twins.map(({ branch }) => branch.start);
    const widened = /* @__PURE__ */ new Map();
    const needsNames = twins[0].role === "button" && twins[0].name !== "" && parts.every((part) => part && isTableRow(part.element));
    for (let isSettled = false; !isSettled; ) {
      const counts = /* @__PURE__ */ new Map();
      const summaries = /* @__PURE__ */ new Map();
      const held = /* @__PURE__ */ new Map();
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
  function place(items) {
    const groups = /* @__PURE__ */ new Map();
    const namingLines = [0];
    for (const item of items) {
      const { role, name, subject } = item;
      namingLines.push(namingLines[namingLines.length - 1] + (role === "button" ? 0 : 1));
      if (CONTAINERS.has(role)) continue;
      const key = `${role}
${name || item.guess}
${role === "link" ? subject.getAttribute("href") : ""}`;
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
    const byTwins = /* @__PURE__ */ new Map();
    for (const twins of groups.values())
      if (twins.length > 1)
        placeTwins(twins).forEach((placement, at) => byTwins.set(twins[at], placement));
    const countNamingLines = ({ start, end }) => namingLines[end] - namingLines[start];
    return items.map((item) => byTwins.get(item) ?? placeAlone(item, countNamingLines));
  }

  // page/rows.js
  var MAX_ADDRESS = 2e3;
  var FREE_TEXT_TYPES = /* @__PURE__ */ new Set(["text", "textarea", "password", "email", "search"]);
  var SUBMIT_BUTTON = "button:not([type=button],[type=reset]),input[type=submit],input[type=image]";
  function defaultButtonOf(form, known) {
    const root = (
      /** @type {ParentNode} */
      Node.prototype.getRootNode.call(form)
    );
    let byForm = known.get(root);
    if (!byForm) {
      known.set(root, byForm = /* @__PURE__ */ new Map());
      const buttons = (
        /** @type {NodeListOf<HTMLButtonElement>} */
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
  function complaintOf(field) {
    const own = field.ariaErrorMessageElements ?? field.ariaDescribedByElements ?? [];
    const browsers = "validationMessage" in field ? String(field.validationMessage) : "";
    return clean(browsers) || clean(own.map(textOf).join(" "));
  }
  function addTableDetails({ subject, part, column, scope, grid }, details) {
    if (part === "table" && grid) details.totalRows = undrawnTotal(subject, grid.rows) || void 0;
    if (part === "row" && scope.grid)
      details.position = Number(subject.ariaRowIndex) >>> 0 || void 0;
    if (column !== void 0) details.position = column + 1;
    if (part === "columnheader") details.entry = "columnHeader";
    const sort = subject.ariaSort;
    if (sort === "ascending" || sort === "descending") details.sort = sort;
  }
  function detailsOf(found, defaultButtons) {
    const { subject, role, name, flags, guess, branch, position, isOperable } = found;
    const details = {};
    const id = subject.getAttribute("id");
    if (id) details.id = id;
    if (guess) details.guess = guess;
    if ((branch.until ?? 0) > position + 1) details.inside = (branch.until ?? 0) - position - 1;
    if (found.part || found.column !== void 0) addTableDetails(found, details);
    if (role === "heading") details.level = headingLevel(subject);
    const url = subject instanceof HTMLAnchorElement && subject.href;
    if (url) details.url = url.length > MAX_ADDRESS ? clean(url, MAX_ADDRESS) : url;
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
      details.submits = form ? defaultButtonOf(form, defaultButtons) : void 0;
    } else if (isOperable) {
      const hint = hintOf(subject, name);
      if (hint) details.hint = hint;
    }
    return details;
  }
  function rowAlone(id, listing, flags, { x, y, width, height }) {
    const { subject, role, name } = listing;
    const found = { ...listing, flags, branch: {}, position: 0, isOperable: false };
    const details = detailsOf(
      /** @type {Found} */
      found,
      /* @__PURE__ */ new Map()
    );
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
      details
    ];
  }
  function spanOf({ branch }, { span, record }, entry) {
    const known = entry.record;
    if (!known || known === record) return span;
    let row = branch;
    while (row && row.element !== known.element) row = row.outer;
    return (known.before || known.after ? row?.outer : row) ?? span;
  }
  function placeInTable({ part, branch, scope }) {
    const row = part === "row" ? branch : part === "table" ? null : scope.tableRow;
    return { record: row && recordAt(row.element), span: row, hasTwins: false };
  }
  function rowsOf(all, lines) {
    const [placements, focused] = [place(lines), activeElement()];
    const defaultButtons = /* @__PURE__ */ new Map();
    const around = ({ start, end }, at) => end > start ? [Math.max(at - lines[start].position, 0), Math.max(lines[end - 1].position + 1 - at, 0)] : [0, 0];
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
      const row = [
        entry.id,
        found.part || role || (subject.localName === "a" ? "link" : ""),
        name,
        flags,
        scope.depth,
        box.x | 0,
        box.y | 0,
        box.width | 0,
        box.height | 0
      ];
      const value = texts ? null : shownValue(subject, role);
      const hasDetails = Object.keys(details).length > 0;
      if (span || value !== null || hasDetails)
        row.push(span ? around(span, position) : [0, 0], value, hasDetails ? details : null);
      return row;
    });
  }

  // page/states.js
  var SUGGESTING = "input:is([aria-autocomplete=list],[aria-autocomplete=both],[class*=autocomplete i],[class*=typeahead i])";
  var roomIn = ({ scrollTop, scrollHeight, clientHeight }) => (scrollTop > 1 ? FLAG.MORE_ABOVE : 0) | (scrollTop + clientHeight < scrollHeight - 1 ? FLAG.MORE_BELOW : 0);
  var leavesPage = (link) => !/^(#?$|#[^/!]|javascript:|mailto:|tel:)/.test(link.getAttribute("href") ?? "") && link.getAttribute("target") !== "_blank";
  var offeredLists = /* @__PURE__ */ new Map();
  function isOffered(entry) {
    const list = entry.closest("[role=listbox],[role=menu]") ?? entry.parentElement ?? entry;
    const offers = (opener) => {
      const named = `${opener.getAttribute("aria-controls") ?? ""} ${opener.getAttribute("aria-owns") ?? ""}`;
      const ids = named.match(/\S+/g);
      if (ids) return ids.some((id) => list.closest(`#${CSS.escape(id)}`));
      return opener.contains(list) || opener.nextElementSibling?.contains(list);
    };
    const root = (
      /** @type {ParentNode} */
      list.getRootNode()
    );
    if (!offeredLists.has(list))
      offeredLists.set(list, [...root.querySelectorAll("[aria-expanded=true]")].some(offers));
    return offeredLists.get(list);
  }
  function flagsOf(element, role) {
    const leaves = role === "link" && leavesPage(element) ? FLAG.LEAVES_PAGE : 0;
    const isAria = (name) => name.startsWith("aria-");
    if (element.localName === "a" && !element.getAttributeNames().some(isAria)) return leaves;
    let flags = isDisabled(element) ? FLAG.DISABLED : 0;
    const isBox = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
    const checked = isBox ? String(element.matches("[type=checkbox]:indeterminate") ? "mixed" : element.checked) : element.ariaChecked ?? element.ariaPressed;
    const expanded = element.localName === "summary" ? String(element.parentElement?.hasAttribute("open")) : element.ariaExpanded;
    if (checked !== null) flags |= FLAG.CHECKABLE | (checked === "true" ? FLAG.CHECKED : 0);
    if (checked === "mixed") flags |= FLAG.MIXED;
    if (expanded !== null) flags |= FLAG.EXPANDABLE | (expanded === "true" ? FLAG.EXPANDED : 0);
    if (element.ariaSelected === "true" || role === "option" && element.matches("option:checked"))
      flags |= FLAG.SELECTED;
    if (role === "password" && shownValue(element, role)) flags |= FLAG.FILLED;
    if (role !== "link" && element.matches(":user-invalid,[aria-invalid=true]"))
      flags |= FLAG.INVALID;
    if ((element.getAttribute("aria-current") || "false") !== "false") flags |= FLAG.CURRENT;
    if (isBox || NAMED_BY_VALUE.has(role)) {
      if (element.matches(":required,[aria-required=true]")) flags |= FLAG.REQUIRED;
      if (role !== "select" && element.matches("[readonly],[aria-readonly=true]"))
        flags |= FLAG.READONLY;
      if (element.matches("select[multiple]")) flags |= FLAG.MULTIPLE;
      if (element.matches(SUGGESTING)) flags |= FLAG.SUGGESTS;
      if (role === "textarea") flags |= roomIn(element);
    }
    if (/^(option|menuitem)/.test(role) && isOffered(element)) flags |= FLAG.OFFERED;
    if (editedFields.has(element)) flags |= FLAG.EDITED;
    return flags | leaves;
  }

  // page/texts.js
  var textCache = /* @__PURE__ */ new Map();
  var normalised = (text) => text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();
  function matcherOf(test) {
    if ("regExp" in test) {
      const expression = new RegExp(...test.regExp);
      return (text) => text.search(expression) >= 0;
    }
    const wanted = "whole" in test ? normalised(test.whole) : normalised(test.part).toLowerCase();
    if ("whole" in test) return (text) => normalised(text) === wanted;
    return (text) => normalised(text).toLowerCase().includes(wanted);
  }
  var hasNoText = (element) => element.matches("script,noscript,style,head,head *");
  function fullText(holder) {
    let text = textCache.get(holder);
    if (text !== void 0) return text;
    text = "";
    if (holder instanceof HTMLInputElement) {
      if (["submit", "button", "reset"].includes(holder.type)) text = holder.value;
    } else if (holder instanceof ShadowRoot || !hasNoText(holder)) {
      for (let child = holder.firstChild; child; child = child.nextSibling) {
        if (child instanceof Element) text += fullText(child);
        else if (child instanceof Text) text += child.data;
      }
      if (holder instanceof Element && holder.shadowRoot) text += fullText(holder.shadowRoot);
    }
    textCache.set(holder, text);
    return text;
  }
  function isInnermostWith(element, fits) {
    if (!fits(fullText(element)) || hasNoText(element)) return false;
    const parts = [...element.children, ...element.shadowRoot ? [element.shadowRoot] : []];
    return !parts.some((part) => fits(fullText(part)));
  }
  function hasOwnText(element, whole) {
    if (hasNoText(element)) return false;
    const runs = [element instanceof HTMLInputElement ? fullText(element) : ""];
    for (const child of element.childNodes) {
      if (child instanceof Text) runs[runs.length - 1] += child.data;
      else if (child instanceof Element) runs.push("");
    }
    return runs.some(matcherOf({ whole }));
  }

  // page/css.js
  var OWN_CLASSES = /:(has-text|text-is|text-matches|text|visible|scope)(?![\w-])/;
  var PSEUDO_CLASS = /:([\w-]+)(\(_*\))?/g;
  function outline(source) {
    const literals = /\\[\da-f]{1,6} ?|\\.|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/gis;
    let depth = 0;
    const unquoted = source.replace(literals, (literal) => "_".repeat(literal.length));
    return unquoted.replace(/./gs, (sign) => {
      if (sign === "(" || sign === "[") return depth++ ? "_" : sign;
      if (sign === ")" || sign === "]") return --depth ? "_" : sign;
      return depth ? "_" : sign;
    });
  }
  function splitOutside(source, separator) {
    let start = 0;
    return outline(source).split(separator).map(
      ({ length }) => source.slice(start, (start += length + separator.length) - separator.length)
    );
  }
  function unquote(quoted) {
    const inner = /^\s*(["'])(.*)\1\s*$/s.exec(quoted)?.[2];
    if (inner === void 0) throw new SyntaxError(`${quoted} must be in quotes`);
    return inner.replace(/\\(.)/gs, "$1");
  }
  function descendants(root, native = "*") {
    const all = elementsIn(root, "*");
    const hosts = (root instanceof Element ? [root] : []).concat(all).filter((it) => it.shadowRoot);
    const inner = hosts.flatMap(
      (it) => descendants(
        /** @type {ShadowRoot} */
        it.shadowRoot,
        native
      )
    );
    return (native === "*" ? all : elementsIn(root, native)).concat(inner);
  }
  var isScope = (element, scope) => element === (scope instanceof Document ? scope.documentElement : scope);
  function testFor(name, argument) {
    if (name === "scope") return isScope;
    if (name === "visible") return isVisible;
    if (name === "text-is") return (element) => hasOwnText(element, unquote(argument));
    if (name === "text-matches") {
      const [source, flags = ""] = splitOutside(argument, ",").map(unquote);
      const fits = matcherOf({ regExp: [source, flags] });
      return (element) => isInnermostWith(element, fits);
    }
    if (name === "text" || name === "has-text") {
      const fits = matcherOf({ part: unquote(argument) });
      return (element) => name === "text" ? isInnermostWith(element, fits) : fits(fullText(element));
    }
    if (!OWN_CLASSES.test(argument)) return null;
    const list = parseList(argument);
    if (name === "has") return (element) => list.some((it) => select2(it, element).length);
    const matchesAny = (element, scope) => list.some((it) => matches(element, it, scope, scope));
    if (name === "is") return matchesAny;
    return name === "not" ? (element, scope) => !matchesAny(element, scope) : null;
  }
  function parseCompound(source, combinator) {
    const tests = [];
    let [native, copied] = ["", 0];
    for (const { 0: whole, 1: name, index } of outline(source).matchAll(PSEUDO_CLASS)) {
      const test = testFor(name, source.slice(index + name.length + 2, index + whole.length - 1));
      if (!test) continue;
      tests.push(test);
      native += source.slice(copied, index);
      copied = index + whole.length;
    }
    native = native + source.slice(copied) || "*";
    document.createDocumentFragment().querySelector(native);
    return { combinator, native, tests };
  }
  function parseList(source) {
    return splitOutside(source, ",").map((given) => {
      const selector = given.trim().replace(/^[>+~]/, ":scope $&");
      if (/(^|[>+~])$/.test(outline(selector))) throw new SyntaxError("it is unfinished");
      return [...outline(selector).matchAll(/(\s*[>+~]?\s*)([^\s>+~]+)/g)].map((found) => {
        const text = selector.slice(found.index + found[1].length, found.index + found[0].length);
        return parseCompound(text, found[1].trim());
      });
    });
  }
  function matches(element, compounds, scope, root) {
    const { combinator, native, tests } = compounds[compounds.length - 1];
    if (!element.matches(native) || !tests.every((test) => test(element, scope))) return false;
    if (compounds.length === 1) return true;
    const [earlier, isSibling] = [compounds.slice(0, -1), combinator === "+" || combinator === "~"];
    for (let other = element; other !== root; ) {
      const next = isSibling ? other.previousElementSibling : outerOf(other);
      if (!next) return false;
      if (matches(next, earlier, scope, root)) return true;
      if (combinator === ">" || combinator === "+") return false;
      other = next;
    }
    return false;
  }
  function select2(compounds, scope) {
    const root = compounds[0].tests.includes(isScope) && scope instanceof Element && outerOf(scope) || scope;
    const candidates = descendants(root, compounds[compounds.length - 1].native);
    return candidates.filter((element) => matches(element, compounds, scope, root));
  }
  function inPageOrder(elements) {
    const wanted = new Set(elements);
    const within = (holder) => [...holder.children].flatMap((child) => [
      ...wanted.has(child) ? [child] : [],
      ...within(child),
      ...child.shadowRoot ? within(child.shadowRoot) : []
    ]);
    return wanted.size > 1 ? within(document) : [...wanted];
  }
  function cssFinder(source) {
    const list = parseList(source);
    return (scope) => {
      const found = list.flatMap((compounds) => select2(compounds, scope));
      return list.length > 1 ? inPageOrder(found) : found;
    };
  }

  // page/steps.js
  var EVERYWHERE = { inside: descendants, enough: Infinity };
  var INWARD = /* @__PURE__ */ new Set(["role", "text", "label", "attribute", "hasText", "has", "visible"]);
  var searching = (find) => (found) => [...new Set(found.flatMap(find))];
  var keeping = (holds) => (found) => found.filter((it) => it instanceof Element && holds(it));
  var searchingFor = (holds, { inside, enough }) => searching((scope) => inside(scope).values().filter(holds).take(enough).toArray());
  var searchingText = (holds, { inside, enough } = EVERYWHERE) => searchingFor(holds, {
    inside: (scope) => [...scope instanceof Element ? [scope] : [], ...inside(scope)],
    enough
  });
  function byRole({ role, name, states }, reach) {
    if (!ROLES.has(role)) throw new SyntaxError(`${JSON.stringify(role)} is no ARIA role`);
    const [fits, includesHidden] = [name && matcherOf(name), states.includeHidden ?? false];
    const is = (wanted, own) => wanted === null || String(wanted) === String(own());
    const checked = (it) => it instanceof HTMLInputElement ? it.indeterminate ? "mixed" : it.checked : it.ariaChecked ?? false;
    const holds = (it) => ariaRole(it) === role && is(states.checked, () => checked(it)) && is(states.pressed, () => it.ariaPressed ?? false) && is(
      states.selected,
      () => it instanceof HTMLOptionElement ? it.selected : it.ariaSelected === "true"
    ) && is(states.expanded, () => it instanceof HTMLDetailsElement ? it.open : it.ariaExpanded) && is(states.level, () => headingLevel(it) || it.ariaLevel) && is(states.disabled, () => isAriaDisabled(it)) && (includesHidden || !isHidden(it)) && (!fits || fits(normalised(ariaName(it, includesHidden))));
    return searchingFor(holds, {
      ...reach,
      inside: (scope) => reach.inside(scope, mayHaveRole(role))
    });
  }
  function labelTexts(element) {
    const referenced = element.ariaLabelledByElements;
    if (referenced?.length) return referenced.map(fullText);
    return element.ariaLabel?.trim() ? [element.ariaLabel] : labelsOf(element).map(fullText);
  }
  function byXPath(source) {
    return searching((scope) => {
      const path = source.startsWith("/") && scope instanceof Element ? `.${source}` : source;
      const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      const nodes2 = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
      return nodes2.filter((node2) => node2 instanceof Element);
    });
  }
  function stageOfPart(part) {
    const implied = /^\(*\/\/|^\.\./.test(part) ? "xpath" : /^["']/.test(part) ? "text" : "css";
    const [, engine = implied, body = part] = /^([\w:-]+)\s*=(.*)$/s.exec(part) ?? [];
    const [, source, flags] = /^\/(.*)\/([a-z]*)$/s.exec(body) ?? [];
    const isQuoted = /^(["']).*\1$/s.test(body);
    switch (engine) {
      case "css":
        return searching(cssFinder(body));
      case "xpath":
        return byXPath(body);
      case "text":
        if (isQuoted) return searchingText((element) => hasOwnText(element, unquote(body)));
        return stageOf({ by: "text", text: source ? { regExp: [source, flags] } : { part: body } });
      case "id":
      case "data-testid":
        return stageOf({
          by: "attribute",
          name: engine,
          text: { whole: isQuoted ? unquote(body) : body }
        });
      case "nth":
        return stageOf({ by: "nth", index: Number(body) });
      case "visible":
        return stageOf({ by: "visible", holds: body === "true" });
      default:
        throw new SyntaxError(`${engine}= is not supported. Use getByRole, getByLabel or CSS`);
    }
  }
  var inTurn = (stages) => (found, root) => stages.reduce((last, stage) => stage(last, root), found);
  function stageOf(step, reach = EVERYWHERE) {
    const fits = "text" in step ? matcherOf(step.text) : () => false;
    const inner = inTurn("steps" in step ? step.steps.map((part) => stageOf(part)) : []);
    switch (step.by) {
      case "selector":
        return inTurn(splitOutside(step.source, ">>").map((part) => stageOfPart(part.trim())));
      case "role":
        return byRole(step, reach);
      case "text":
        return searchingText((element) => isInnermostWith(element, fits), reach);
      case "label":
        return searchingFor((element) => labelTexts(element).some(fits), reach);
      case "attribute":
        return searching(
          (scope) => reach.inside(scope, `[${step.name}]`).filter((it) => fits(it.getAttribute(step.name) ?? ""))
        );
      case "hasText":
        return keeping((element) => fits(fullText(element)) === step.holds);
      case "has":
        return keeping((element) => inner([element], element).length > 0 === step.holds);
      case "visible":
        return keeping((element) => isVisible(element) === step.holds);
      case "and":
        return (found, root) => [...new Set(inner([root], root)).intersection(new Set(found))];
      case "or":
        return (found, root) => inPageOrder(elementsAmong([...found, ...inner([root], root)]));
      case "nth":
        return (found) => found.slice(step.index, step.index + 1 || void 0);
      case "unlisted":
        return (found) => [...new Set(found).difference(listedSubjects())];
      case "same":
        return () => elementsAmong([locatedNode(step.id)]);
      case "frame":
        throw new SyntaxError("a frame cannot be inside has, and or or");
    }
  }
  var elementsAmong = (nodes2) => nodes2.filter((node2) => node2 instanceof Element);
  function isMatch(steps, element) {
    const path = [];
    for (let node2 = (
      /** @type {Element | null} */
      element
    ); node2; node2 = outerOf(node2))
      path.push(node2);
    path.push(document);
    const lastOutward = steps.findLastIndex((step) => !INWARD.has(step.by));
    const onPath = (scope, native = "*") => elementsAmong(path.slice(0, Math.max(path.indexOf(scope), 0))).filter(
      (it) => it.matches(native)
    );
    return search(steps, (at) => at > lastOutward ? onPath : descendants).includes(element);
  }
  function search(steps, insideFor = () => descendants) {
    labelsByRoot.clear();
    try {
      const stages = steps.map((step, at) => {
        const next = steps[at + 1];
        const enough = next?.by === "nth" && next.index >= 0 ? next.index + 1 : Infinity;
        return stageOf(step, { inside: insideFor(at), enough });
      });
      return elementsAmong(inTurn(stages)([document], document));
    } catch (error) {
      if (!(error instanceof Error) || error.name !== "SyntaxError") throw error;
      throw new Refusal(
        "badQuery",
        `the selector is not valid: ${error.message.replace(/^Failed to.*?: /, "")}`
      );
    } finally {
      textCache.clear();
    }
  }

  // page/query.js
  var FIELDS = "input,textarea,select,[contenteditable]";
  var PRESSED = "button,[role=button],[role=checkbox],[role=radio],[role=switch]";
  function subjectOf(match) {
    const subject = match.matches(FIELDS) ? match : match.closest(PRESSED) ?? match;
    if (subject.matches(`${FIELDS},${PRESSED},a`)) return subject;
    return editorAt(subject)?.input ?? subject.closest("label")?.control ?? subject;
  }
  function propertyOf(match, property) {
    if (typeof property === "object") return match.getAttribute(property.attribute);
    if (property === "innerHtml") return match.innerHTML;
    if (property !== "value")
      return property === "innerText" && match instanceof HTMLElement ? match.innerText : match.textContent;
    const field = subjectOf(match);
    if (roleOf(field) === "password") throw new Refusal("unfit", "a password field is not read");
    if (field.matches("input,textarea,select") && "value" in field) return String(field.value);
    throw new Refusal("badQuery", "only an input, a text area or a select has such a value");
  }
  function query(steps, property, limit) {
    const matches2 = search(steps);
    const listings = matches2.slice(0, limit).map((node2) => {
      const subject = subjectOf(node2);
      const role = roleOf(subject);
      return { node: node2, subject, role, name: nameOf(subject, role) };
    });
    const rows = locate(listings, (node2) => isMatch(steps, node2)).map((id, at) => {
      const { node: node2, subject, role } = listings[at];
      const flags = flagsOf(subject, role) & ~FLAG.DISABLED | (isAriaDisabled(subject) ? FLAG.DISABLED : 0) | (isVisible(node2) ? FLAG.ON_SCREEN : FLAG.FOLDED);
      return rowAlone(id, listings[at], flags, node2.getBoundingClientRect());
    });
    const values = property ? matches2.map((match) => propertyOf(match, property)) : [];
    return { count: matches2.length, rows, values, origin: self.origin };
  }
  function enterFrame(id) {
    const { subject } = resolve(id);
    if (roleOf(subject) !== "iframe") throw new Refusal("badQuery", "that element is no frame");
    return idOfFrame(subject);
  }
  function listedBy(steps, inside) {
    const matches2 = new Set(search(steps).filter((match) => !inside || isVisible(match)));
    if (inside && matches2.size > 1)
      throw new Refusal("several", `within matches ${matches2.size} elements`);
    const entries2 = [...listedEntries()];
    const withRows = new Set(entries2.filter((it) => !it.texts).map((it) => it.subject));
    const kept = entries2.filter(({ subject, texts }) => {
      if (inside) return lineageOf(subject).some((outer) => matches2.has(outer));
      const isFirst = !texts || !withRows.has(subject);
      withRows.add(subject);
      return isFirst && matches2.has(subject);
    });
    return kept.map((entry) => entry.id);
  }
  async function saveMedia(id) {
    const match = (
      /** @type {Element} */
      resolve(id).node
    );
    const inside = match.querySelectorAll("img,video,audio");
    const holder = match.closest("img,video,audio,a[href]") ?? (inside.length === 1 && inside[0]);
    const address = holder && (Reflect.get(holder, "currentSrc") || Reflect.get(holder, "href"));
    if (!address) throw new Refusal("unfit", "it is not one picture, video or link");
    const response = await fetch(address).catch(() => null);
    if (!response?.ok)
      throw new Refusal("unfit", "the page is not allowed to fetch that, or it is missing");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = address.startsWith("http") ? new URL(address).pathname.split("/").at(-1) ?? "" : "";
    link.click();
    URL.revokeObjectURL(link.href);
  }

  // page/pressable.js
  var MAX_CHARS2 = 200;
  var MIN_SIDE = 8;
  var holdsControls = (element) => element.firstElementChild !== null && element.querySelector(INTERACTIVE) !== null || Boolean(shadowOf(element)?.querySelector(INTERACTIVE));
  function delegates(element) {
    const { width, height } = element.getBoundingClientRect();
    if (Math.min(width, height) < MIN_SIDE || width * height > innerWidth * innerHeight / 4)
      return true;
    const parts = [...element.children];
    const hasOwnText2 = [...element.childNodes].some((it) => it instanceof Text && it.data.trim());
    if (hasOwnText2 || !parts.length) return false;
    if (parts.length === 1)
      return !parts[0].matches("svg") && parts[0].childElementCount > 0 && delegates(parts[0]);
    const [{ localName, classList }] = parts;
    return parts.every(hasListener) || parts.every((part) => part.localName === localName && part.classList[0] === classList[0]);
  }
  var isHandle = (element) => !element.firstChild && element.getAttribute("tabindex") === "0";
  function listensForItself(element) {
    return (hasListener(element) || isHandle(element)) && !delegates(element);
  }
  var isMoreThanOneThing = (element) => element.matches("html,body") || holdsControls(element) || element.querySelector("li + li, tr + tr") !== null || textOf(element).length > MAX_CHARS2;
  var holdsListeners = (element) => element.firstElementChild !== null && [...element.querySelectorAll("*")].some((part) => hasListener(part) || isHandle(part));
  var adoptListeners = (...nodes2) => noteListeners(nodes2).some((element) => {
    const role = roleOf(element);
    if (role) return role === "img" || role === "heading";
    if (isListedControl(element) && !holdsListeners(element)) return false;
    return listensForItself(element) && !isMoreThanOneThing(element);
  });

  // page/read.js
  var OPAQUE = /* @__PURE__ */ new Set(["video", "audio", "title", "desc", "defs"]);
  var MAX_TEXT = 1e6;
  var DRAWN_INPUTS = "input:is([type=checkbox],[type=radio],[type=file],[type=range])";
  var Walk = class {
    /** @type {Found[]} */
    all = [];
    /** Those that are not only the layout of a table. @type {Found[]} */
    lines = [];
    showsPassword = false;
    /** Inline text that has no row yet. @type {Run | null} */
    run = null;
    /** Whether the next row goes on with the line of text that the last one is in. */
    isLineOpen = false;
    viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    /** @param {boolean} listsLayout */
    constructor(listsLayout) {
      this.listsLayout = listsLayout;
      const modal = topModal();
      this.isInFront = modal ? null : findCover();
      const root = modal ?? document.documentElement;
      if (!root) return;
      this.visit(root, {
        depth: 0,
        branch: null,
        form: null,
        grid: null,
        tableRow: null,
        editor: null,
        mute: false,
        hasParts: false,
        pointer: false,
        isStruck: false,
        isCovered: this.isInFront !== null,
        collapsed: "",
        isForReaders: false,
        clip: this.viewport
      });
      this.flush();
    }
    /**
     * @param {Omit<Item, "branch"> & InTable} item
     * @param {number} flags
     * @param {Element} boxed
     * @param {Scope} scope
     */
    push(item, flags, boxed, scope) {
      const { node: node2, subject, role, name, texts, guess, isOperable, isLayout, part, column, grid } = item;
      const [box, { clip }] = [boxed.getBoundingClientRect(), scope];
      if (box.right >= clip.left && box.left < clip.right && box.bottom >= clip.top && box.top < clip.bottom)
        flags |= FLAG.ON_SCREEN;
      const isInline = role === "text" || role === "link";
      if (isInline && this.isLineOpen) flags |= FLAG.CONTINUES_LINE;
      if (scope.isCovered) flags |= FLAG.COVERED;
      if (scope.isStruck) flags |= FLAG.STRUCK;
      this.isLineOpen = isInline;
      const [start, position] = [this.lines.length, this.all.length];
      const branch = {
        element: boxed,
        outer: scope.branch,
        start,
        end: isLayout ? start : start + 1,
        until: 0
      };
      const found = {
        node: node2,
        subject,
        role,
        name,
        texts,
        guess,
        isOperable,
        isLayout,
        part,
        column,
        grid,
        branch,
        flags,
        box,
        scope,
        position
      };
      this.all.push(found);
      if (!isLayout) this.lines.push(found);
    }
    /**
     * @param {Text} node
     * @param {Element} parent
     * @param {Scope} scope
     * @param {CSSStyleDeclaration} style
     */
    addText(node2, parent, scope, style) {
      const isBlank = !/\S/.test(node2.data);
      if (!isBlank && this.run?.scope.isStruck === !scope.isStruck) this.flush();
      const spacing = style.whiteSpaceCollapse;
      if (isBlank && !this.run && spacing === "collapse") return;
      const text = writtenText(node2);
      const run = this.run ??= { text: "", nodes: [], parent, scope, isCode: false };
      run.nodes.push(node2);
      run.isCode ||= spacing !== "collapse";
      if (spacing === "preserve" || spacing === "break-spaces") run.text += text;
      else {
        const words = text.replace(spacing === "collapse" ? /\s+/g : /[^\S\n]+/g, " ");
        run.text += /[^ \n]$/.test(run.text.slice(-1)) ? words : words.replace(/^ /, "");
      }
    }
    flush() {
      if (!this.run) return;
      const { text, nodes: nodes2, parent, scope, isCode } = this.run;
      this.run = null;
      const meaningful = isCode || scope.tableRow ? /\S/ : /[\p{L}\p{N}\p{S}%]|^\s*-\s*$/u;
      if (!meaningful.test(text)) return;
      const isCut = text.length > MAX_TEXT;
      const name = isCode && !isCut ? text.replace(/^\s*\n/, "").trimEnd().toWellFormed() : clean(text, MAX_TEXT);
      const item = {
        node: nodes2[0],
        subject: parent,
        role: "text",
        name,
        texts: nodes2,
        isOperable: scope.pointer
      };
      this.push(item, isCut ? FLAG.TRUNCATED : 0, parent, scope);
    }
    /**
     * @param {Element} element
     * @param {Element} subject
     * @param {string} role
     * @param {Scope} scope
     * @param {InTable & {name?: string}} [known]
     */
    list(element, subject, role, scope, { name = nameOf(subject, role), part, column } = {}) {
      this.flush();
      if (!part && element instanceof HTMLTableCellElement)
        column = scope.grid?.columns.place(element);
      this.showsPassword ||= role === "password" && subject.matches(":not([type=password])") && Boolean(shownValue(subject, role));
      const flags = flagsOf(subject, role) | (role ? 0 : FLAG.CLICKABLE) | (element.localName === "option" ? FLAG.FOLDED : 0);
      const isOperable = !CONTAINERS.has(role) && (role !== "heading" || scope.pointer);
      const isIcon = !name && !part && (role === "" || role === "button" || role === "link" || role === "menuitem" || role === "tab");
      const guess = isIcon ? guessName(subject) : "";
      this.push(
        { node: element, subject, role, name, guess, isOperable, part, column },
        flags,
        element,
        scope
      );
    }
    /**
     * A styled label often stands in for a checkbox or file input that is not shown.
     * @param {Element} label
     * @param {HTMLElement} control
     * @param {Scope} scope
     */
    classifyLabel(label, control, scope) {
      const isShown = control.checkVisibility({ visibilityProperty: true }) && control.ariaHidden !== "true";
      const standsIn = !isShown && control.matches("[type=checkbox],[type=radio],[type=file]");
      if (standsIn && labelsOf(control)[0] === label)
        this.list(label, control, roleOf(control), scope);
      return isShown || standsIn ? { ...scope, mute: true, hasParts: false } : scope;
    }
    /**
     * @param {Element} element
     * @param {Part} part
     * @param {Scope} scope
     * @param {boolean} isPressable
     * @returns {Scope | null}
     */
    classifyTablePart(element, part, scope, isPressable) {
      const grid = part === "table" ? { columns: new Columns(), rows: [] } : scope.grid;
      if (part === "row") {
        grid?.columns.beginRow();
        grid?.rows.push(element);
      }
      const isCell = part !== "table" && part !== "row";
      const column = isCell ? grid?.columns.place(element) : void 0;
      if (isPressable && part !== "table") {
        this.list(element, element, "", scope, { part, column });
        if (isCell) return null;
      } else {
        this.flush();
        const name = part === "table" ? tableName(element) : "";
        const item = {
          node: element,
          subject: element,
          role: "",
          name,
          isOperable: false,
          isLayout: true,
          part,
          column,
          grid: grid ?? void 0
        };
        const flags = element.hasAttribute("role") ? flagsOf(element, "") : 0;
        this.push(item, flags, element, scope);
      }
      const tableRow = part === "row" ? this.all[this.all.length - 1].branch : isCell ? scope.tableRow : null;
      return { ...scope, depth: scope.depth + 1, grid: isCell ? null : grid, tableRow };
    }
    /**
     * @param {Element} element
     * @param {Scope} scope
     * @param {boolean} pointer
     * @returns {Scope | null}
     */
    classifyRoleless(element, scope, pointer) {
      if (scope.editor || scope.mute && !scope.hasParts) return scope;
      const hasCursor = pointer && (!scope.pointer || element.matches("li,tr"));
      const isMarked = !scope.mute && (hasCursor || element.hasAttribute("onclick"));
      const isPressable = (isMarked || listensForItself(element)) && !isMoreThanOneThing(element);
      const part = this.listsLayout && !scope.mute ? tablePartOf(element) : "";
      if (part === "table" || part && scope.grid)
        return this.classifyTablePart(element, part, scope, isPressable);
      if (!isPressable) {
        const guess = scope.tableRow && !scope.mute ? cellIconName(element) : "";
        if (!guess) return scope;
        const icon = { node: element, subject: element, role: "", name: nameOf(element, ""), guess };
        this.push({ ...icon, isOperable: false }, 0, element, scope);
        return null;
      }
      const hasParts = holdsListeners(element);
      if (hasParts && element.childElementCount > 1 && [...element.children].every(listensForItself))
        return scope;
      const name = nameOf(element, "");
      if (scope.mute && name && name === this.lines.at(-1)?.name) return scope;
      this.list(element, element, "", scope, { name });
      return hasParts ? { ...scope, mute: true, hasParts } : null;
    }
    /**
     * Lists the element if it earns a row. Returns the scope for its children, if they need a visit.
     * @param {Element} element
     * @param {Scope} scope
     * @param {boolean} pointer
     * @returns {Scope | null}
     */
    classify(element, scope, pointer) {
      if (element === scope.editor?.input) return null;
      const editor = editorAt(element);
      if (editor) {
        this.list(element, editor.input, "textarea", scope);
        return editor.input === element ? null : { ...scope, mute: true, editor };
      }
      if (element instanceof HTMLLabelElement && element.control)
        return this.classifyLabel(element, element.control, scope);
      if (element instanceof HTMLLegendElement && !element.previousElementSibling)
        return { ...scope, mute: true };
      const role = roleOf(element);
      if (!role) return this.classifyRoleless(element, scope, pointer);
      const name = nameOf(element, role);
      if (CONTAINERS.has(role)) {
        if (!name && !role.endsWith("dialog")) return scope;
        this.list(element, element, role, scope, { name });
        return { ...scope, depth: scope.depth + 1 };
      }
      const hasControls = holdsControls(element);
      if (role === "heading" || role === "img") {
        const isMarked = pointer && !scope.pointer || element.hasAttribute("onclick");
        const isPressable = !hasControls && (isMarked || !scope.mute && listensForItself(element));
        if ((!name || scope.mute) && !isPressable) return hasControls ? scope : null;
        this.list(element, element, role, scope, { name });
        const found = this.all[this.all.length - 1];
        if (isPressable) found.flags |= FLAG.CLICKABLE;
        if (isPressable && !name) found.guess = guessName(element);
      } else {
        this.list(element, element, role, scope, { name });
      }
      const showsOptions = element instanceof HTMLSelectElement && (element.multiple || element.size > 1);
      return hasControls && role !== "textarea" || showsOptions ? { ...scope, mute: true, hasParts: false } : null;
    }
    /**
     * @param {Element} element
     * @param {Scope} outer
     */
    visit(element, outer) {
      const tag = element.localName;
      if (this.all.length > MAX_ROWS || NEVER_SHOWN.has(tag)) return;
      const style = getComputedStyle(element);
      const { display } = style;
      if (display === "none") return;
      const isLeftOut = isDecoration(element) || element.hasAttribute("inert");
      if (outer.grid && (tag === "td" || tag === "th") && (isLeftOut || style.visibility !== "visible"))
        return void outer.grid.columns.place(element);
      if (isLeftOut) return;
      const isBlock = display !== "inline" && display !== "contents" || tag === "br";
      const endsLine = isBlock && !display.startsWith("inline") && tag !== "br";
      if (isBlock) this.flush();
      if (endsLine) this.isLineOpen = false;
      if (!outer.editor && tag !== "br" && !(tag === "a" && element.hasAttribute("href")))
        noteElement(element);
      const isTransparent = style.opacity === "0";
      if (isBlock && !(element instanceof HTMLInputElement) && isPutAway(element, style, isTransparent))
        return;
      if (outer.isCovered && style.position !== "static" && this.isInFront?.(element))
        outer = { ...outer, isCovered: false };
      if (!outer.isStruck && style.textDecorationLine.includes("line-through"))
        outer = { ...outer, isStruck: true };
      const escapes = outer.collapsed && (style.position === "fixed" || style.position === outer.collapsed);
      const isDrawnElsewhere = outer.isForReaders && element.matches(DRAWN_INPUTS);
      const isVisible2 = style.visibility === "visible" && (!outer.collapsed || escapes || isDrawnElsewhere);
      const pointer = style.cursor === "pointer";
      const position = this.all.length;
      const inner = isVisible2 ? this.classify(element, outer, pointer) : outer;
      if (endsLine) this.isLineOpen = false;
      const isDrawing = tag === "svg" && !element.querySelector("text,a,[role=button],[onclick]");
      if (!inner || OPAQUE.has(tag) || isDrawing || isBlock && style.contentVisibility === "hidden")
        return;
      const [last, start] = [this.all.at(-1), this.lines.length];
      const isListed2 = last?.node === element && this.all.length > position;
      const branch = isListed2 ? last.branch : { element, outer: inner.branch, start, end: start, until: 0 };
      const scope = { ...inner, branch, pointer };
      scope.mute ||= isTransparent;
      if (tag === "form") scope.form = branch;
      if (escapes) Object.assign(scope, { clip: this.viewport, collapsed: "", isForReaders: false });
      const clips = isBlock && style.overflowY !== "visible" && tag !== "body" && tag !== "html";
      if (clips) clipTo(element, style, scope);
      const isFolded = element instanceof HTMLDetailsElement && !element.open;
      const hasText = isVisible2 && !scope.collapsed && !scope.mute && !isFolded;
      for (const child of scope.grid ? childrenInOrder(element) : childrenOf(element)) {
        if (child instanceof Element) {
          if (!isFolded || child.localName === "summary") this.visit(child, scope);
        } else if (hasText && child instanceof Text) {
          this.addText(child, element, scope, style);
        }
      }
      if (isBlock || isListed2) this.flush();
      if (endsLine) this.isLineOpen = false;
      [branch.end, branch.until] = [this.lines.length, this.all.length];
      if (clips && /auto|scroll/.test(style.overflowY)) this.markPane(element, start);
    }
    /**
     * A pane has no row, so the first thing in view in it stands for it.
     * @param {Element} pane
     * @param {number} start Its first line.
     */
    markPane(pane, start) {
      const room = roomIn(pane);
      if (!room) return;
      const first = this.lines.slice(start).find(({ flags }) => flags & FLAG.ON_SCREEN);
      if (first) first.flags |= room;
    }
  };
  function clipTo(element, style, scope) {
    const [box, { clip, collapsed }] = [element.getBoundingClientRect(), scope];
    if (box.height <= 1 || box.width <= 1) {
      scope.isForReaders = (!collapsed || scope.isForReaders) && Math.max(box.height, box.width) <= 1;
      scope.collapsed = style.position === "static" && collapsed !== "fixed" ? "absolute" : "fixed";
      return;
    }
    scope.clip = {
      left: Math.max(clip.left, box.left),
      top: Math.max(clip.top, box.top),
      right: Math.min(clip.right, box.right),
      bottom: Math.min(clip.bottom, box.bottom)
    };
  }
  function walk(listsLayout) {
    beginNoting();
    offeredLists.clear();
    return new Walk(listsLayout);
  }
  function read() {
    beginRead();
    recheckAlerts();
    let found = walk(true);
    const lacksLayout = found.all.length > MAX_ROWS && found.lines.length < found.all.length;
    if (lacksLayout) found = walk(false);
    const content = {
      rows: found.all.length > MAX_ROWS ? null : rowsOf(found.all, found.lines),
      unexamined: countUnexamined(),
      showsPassword: found.showsPassword,
      lacksLayout,
      isPdf: document.contentType === "application/pdf",
      title: clean(document.title),
      url: location.href,
      origin: self.origin,
      width: innerWidth,
      height: innerHeight,
      history: history.length
    };
    return JSON.stringify(content);
  }

  // page/seen.js
  var MIN_SIDE2 = 2;
  var hasArea = (box) => box.right - box.left >= MIN_SIDE2 && box.bottom - box.top >= MIN_SIDE2;
  var overlap = (one, other) => ({
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom)
  });
  function shapeOf(box, style) {
    const isPositioned = style.position === "absolute" || style.position === "fixed";
    const clip = style.clipPath === "none" && isPositioned ? style.getPropertyValue("clip") : style.clipPath;
    const [, shape, list = ""] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(clip) ?? [];
    const lengths = list.split(/[\s,]+/);
    const pixels = (length, size) => parseFloat(length) * (length.endsWith("%") ? size / 100 : 1);
    const xOf = (length) => box.left + pixels(length, box.width);
    const yOf = (length) => box.top + pixels(length, box.height);
    const [top2, right = top2, bottom = top2, left = right] = lengths;
    let kept = null;
    if (shape === "rect") {
      kept = { left: xOf(left), top: yOf(top2), right: xOf(right), bottom: yOf(bottom) };
    } else if (shape === "inset") {
      const [across, down] = [pixels(right, box.width), pixels(bottom, box.height)];
      kept = { left: xOf(left), top: yOf(top2), right: box.right - across, bottom: box.bottom - down };
    } else if (shape === "polygon") {
      const xs = lengths.filter((_, at) => at % 2 === 0).map(xOf);
      const ys = lengths.filter((_, at) => at % 2 === 1).map(yOf);
      kept = {
        left: Math.min(...xs),
        top: Math.min(...ys),
        right: Math.max(...xs),
        bottom: Math.max(...ys)
      };
    } else if ((shape === "circle" || shape === "ellipse") && parseFloat(top2) === 0) {
      kept = { left: 0, top: 0, right: 0, bottom: 0 };
    }
    return kept && !Object.values(kept).some(Number.isNaN) ? kept : null;
  }
  function scrolledIntoView(box, element, view, { overflowX, overflowY, direction }) {
    const reach = (overflow, hidden) => {
      if (overflow === "visible") return Infinity;
      return overflow === "auto" || overflow === "scroll" ? hidden : 0;
    };
    const across = element.scrollWidth - element.clientWidth;
    const down = element.scrollHeight - element.clientHeight;
    const hiddenLeft = element.scrollLeft + (direction === "rtl" ? across : 0);
    const isReversed = getComputedStyle(element).flexDirection === "column-reverse";
    const hiddenAbove = element.scrollTop + (isReversed ? down : 0);
    const reachable = overlap(box, {
      left: view.left - reach(overflowX, hiddenLeft),
      top: view.top - reach(overflowY, hiddenAbove),
      right: view.right + reach(overflowX, across - hiddenLeft),
      bottom: view.bottom + reach(overflowY, down - hiddenAbove)
    });
    const isOutside = hasArea(reachable) && !hasArea(overlap(reachable, view));
    return isOutside && overflowX !== "visible" && overflowY !== "visible" ? view : reachable;
  }
  function isReachable(box, holder) {
    const { body, documentElement: root } = document;
    const scroller = getComputedStyle(root).overflow === "visible" && body ? body : root;
    let position = "static";
    for (const element of lineageOf(holder)) {
      const style = getComputedStyle(element);
      const rect = element.getBoundingClientRect();
      const escapes = style.transform === "none" && (position === "fixed" || position === "absolute" && style.position === "static");
      if (!escapes) position = style.position;
      const cutsOff = style.overflow !== "visible" && !["inline", "contents"].includes(style.display);
      if (cutsOff && !escapes && element !== root && element !== scroller)
        box = scrolledIntoView(box, element, rect, style);
      box = overlap(box, shapeOf(rect, style) ?? box);
    }
    const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    if (position === "fixed") return hasArea(overlap(box, viewport));
    const { overflowX, overflowY, direction } = getComputedStyle(scroller);
    const isLocked = [...document.querySelectorAll(DIALOGS)].some((open) => open.checkVisibility());
    const page = {
      overflowX: overflowX === "visible" ? "auto" : overflowX,
      overflowY: overflowY === "visible" || isLocked ? "auto" : overflowY,
      direction
    };
    return hasArea(scrolledIntoView(box, document.scrollingElement ?? root, viewport, page));
  }
  function isUnpainted(holder) {
    let isTurned = false;
    for (const style of lineageOf(holder).reverse().map((element) => getComputedStyle(element))) {
      if (style.transform !== "none" && new DOMMatrix(style.transform).m33 < 0) isTurned = !isTurned;
      if (isTurned && style.backfaceVisibility === "hidden") return true;
      if (style.filter.includes("opacity(0)")) return true;
    }
    return false;
  }
  function isSeen(node2) {
    const holder = node2 instanceof Element ? node2 : parentOf(node2);
    const boxed = lineageOf(holder).find(
      (element) => getComputedStyle(element).display !== "contents"
    );
    if (!holder || !boxed?.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      return false;
    return !isUnpainted(holder) && boxesOf(node2).some((box) => isReachable(box, holder));
  }
  function isLegible(text) {
    const holder = parentOf(text);
    if (!holder || holder instanceof HTMLElement && holder.isContentEditable) return false;
    const isClear = /^rgba\(.*, 0\)$/.test(getComputedStyle(holder).color);
    const isPainted = () => lineageOf(holder).some((element) => getComputedStyle(element).backgroundClip === "text");
    return (!isClear || isPainted()) && isSeen(text);
  }
  function textIn(node2) {
    if (node2 instanceof Text) return !node2.data.trim() || isLegible(node2) ? writtenText(node2) : "";
    if (!(node2 instanceof Element) || NEVER_SHOWN.has(node2.localName) || node2.matches("select,textarea"))
      return "";
    const text = childrenOf(node2).map(textIn).join("");
    return getComputedStyle(node2).display === "inline" && node2.localName !== "br" ? text : ` ${text} `;
  }
  function seenText(id) {
    const { subject, texts } = resolve(id);
    if (texts) return texts.map(textIn).join("");
    const role = roleOf(subject);
    if (subject instanceof HTMLInputElement && role === "button")
      return isSeen(subject) ? subject.value : "";
    const captions = [...subject.ariaLabelledByElements ?? [], ...labelsOf(subject)];
    if (captions.length || NAMED_BY_VALUE.has(role)) return captions.map(textIn).join(" ");
    const isContainer = CONTAINERS.has(role);
    const shown = isContainer ? subject.querySelector(":scope > legend") : subject;
    return shown ? textIn(shown) : "";
  }

  // page/viewport.js
  function measureViewport() {
    const parts = [0.1, 0.5, 0.9];
    const panes = parts.flatMap(
      (across) => parts.map(
        (down) => lineageOf(elementAt(across * innerWidth, down * innerHeight)).reduce(
          (scrolled, node2) => scrolled + node2.scrollTop,
          0
        )
      )
    );
    return {
      size: [innerWidth, innerHeight],
      page: [
        Math.max(document.scrollingElement?.scrollWidth ?? 0, innerWidth),
        Math.max(document.scrollingElement?.scrollHeight ?? 0, innerHeight)
      ],
      scroll: [scrollX, scrollY],
      content: `${currentRoute()} ${panes}`
    };
  }
  function mainScroller(scrolls) {
    const page = document.scrollingElement;
    if (page && scrolls(page) && !topModal() && !findCover()) return page;
    const panesIn = (element) => [
      ...element !== page && scrolls(element) ? [element] : [],
      ...childrenOf(element).flatMap((child) => child instanceof Element ? panesIn(child) : [])
    ];
    const areaInView = (pane) => {
      const box = pane.getBoundingClientRect();
      const [left, top2] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [
        Math.min(box.right, innerWidth) - left,
        Math.min(box.bottom, innerHeight) - top2
      ];
      const middle = width > 0 && height > 0 ? elementAt(left + width / 2, top2 + height / 2) : null;
      return lineageOf(middle).includes(pane) ? width * height : 0;
    };
    const panes = panesIn(document.documentElement).map((pane) => ({ pane, area: areaInView(pane) }));
    const [largest] = panes.sort((one, other) => other.area - one.area);
    return largest?.area ? largest.pane : page && scrolls(page) ? page : void 0;
  }
  function scrollAround(id, vertical, pages) {
    const scrolls = (element) => {
      const overflows = vertical ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1;
      return overflows && (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element)[vertical ? "overflowY" : "overflowX"]));
    };
    const around = (element) => lineageOf(element).find(scrolls);
    const scroller = id === null ? mainScroller(scrolls) : around(resolve(id).subject);
    if (!scroller) return null;
    const before = scroller.scrollTop + scroller.scrollLeft;
    const distance = vertical ? { top: scroller.clientHeight * pages } : { left: scroller.clientWidth * pages };
    scroller.scrollBy({ ...distance, behavior: "instant" });
    return scroller.scrollTop + scroller.scrollLeft !== before;
  }

  // page/agent.js
  watchOwnInput();
  watchAlerts();
  hearRequests();
  function dispatch(call2) {
    switch (call2.method) {
      case "read":
        return read();
      case "settle":
        return settle(call2.scrolled, call2.next).then(() => call2.call && dispatch(call2.call));
      case "awaitReaction":
        return reaction();
      case "text":
        return markdownOf(call2.id);
      case "query":
        return query(call2.steps, call2.property, call2.limit);
      case "hasNoNamesake":
        return hasNoNamesake(call2.id);
      case "enterFrame":
        return enterFrame(call2.id);
      case "listed":
        return listedBy(call2.steps, call2.inside);
      case "choose":
        return choose(call2.id, call2.choices);
      case "saveMedia":
        return saveMedia(call2.id);
      case "collectRows":
        return collectRows(call2.id, call2.limit);
      case "copyCode":
        return copyCode(call2.id);
      case "viewport":
        return measureViewport();
      case "address":
        return [location.href, document.title.toWellFormed()];
      case "seenText":
        return seenText(call2.id).toWellFormed();
      case "isSeen":
        return isSeen(resolve(call2.id).node);
      case "aim":
        return aim(call2.id, call2.approach, call2.words);
      case "aimThroughFrame":
        return aimThroughFrame(call2.id, call2.point, call2.presses);
      case "highlight":
        return highlight(call2.id);
      case "scroll":
        return scrollAround(call2.id, call2.vertical, call2.pages);
      case "afterInput":
        return inputOver(call2.last, call2.next.method === "finishEdit").then(
          () => dispatch(call2.next)
        );
      case "hurry":
        return hurry();
      case "disarm":
        return disarm();
      case "focus":
        return takeFocus(call2.id, call2.purpose, call2.retry);
      case "guardAroundFrame":
        return guardAroundFrame(call2.id);
      case "describeFocus":
        return describeFocus();
      case "noteTail":
        return noteTail();
      case "finishEdit":
        return finishEdit(call2.text, call2.replaces);
      case "assign":
        return assign(call2.id, call2.values);
      case "offerPaste":
        return offerPaste(call2.text);
      case "selectText":
        return selectText(call2.id, call2.start, call2.end);
    }
  }
  async function call(request) {
    world.usedAt = performance.now();
    try {
      return { Ok: await dispatch(request) ?? null };
    } catch (error) {
      if (error instanceof Refusal) return { Err: { reason: error.reason, message: error.message } };
      throw error;
    }
  }
  var node = (id) => resolve(id).subject;
  var nodes = (ids) => ids.map((id) => locatedNode(id) ?? node(id));
  return __toCommonJS(agent_exports);
})();
