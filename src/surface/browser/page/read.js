// Reading a document into rows, and finding a row's node again.

/* global INTERACTIVE, CONTAINERS, NAMED_BY_VALUE, NEVER_SHOWN, closedRoots, labelsByRoot, shadowOf, childrenOf, clean, roleOf, nameOf, labelsOf, isRow, rowText, isDisabled, shownValue, textOf, choicesOf, topModal */
/* exported read, resolve, currentRoute, takeSuspects, adoptRoot, idOf, Refusal */

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {Node} node
 * @property {Element} subject What it stands for: itself, or a label's hidden control.
 * @property {Row | null} row
 * @property {Text[]} [texts] For static text, all of its nodes.
 * @property {string} meaning When this changes, the page has reused the node for something else.
 *
 * @typedef {object} Scope What an element inherits from its ancestors.
 * @property {number} depth
 * @property {Row | null} row
 * @property {boolean} mute Its text is part of a name, or cannot be seen.
 * @property {boolean} pointer
 * @property {string} collapsed Inside a box with no size: the kind of positioning that escapes it.
 * @property {{left: number, top: number, right: number, bottom: number}} clip
 */

// The same bits as in rows.rs.
const FLAG = {
  disabled: 1,
  checkable: 2,
  checked: 4,
  selected: 8,
  expandable: 16,
  expanded: 32,
  mixed: 64,
  onScreen: 128,
  clickable: 256,
  filled: 512,
  invalid: 1024,
};
/** Elements whose children are never shown as they are. */
const OPAQUE = new Set(["video", "audio", "title", "desc", "defs"]);
const MAX_ROWS = 50_000;
const MAX_TEXT = 20_000;
const MAX_SUSPECTS = 3000;

/** @type {WeakMap<Node, Entry>} */
const entries = new WeakMap();
/** Those of the latest read. @type {Map<number, Entry>} */
let listed = new Map();
let lastId = 0;
/** Elements that may have a closed shadow root. @type {Element[]} */
let suspects = [];
/** @type {WeakSet<Element>} */
const cleared = new WeakSet();

/** Input that was not sent, with one of the server's error codes. */
class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message = "") {
    super(message);
    this.code = code;
  }
}

/** The page's route when it was last read or checked. A script can navigate without loading. */
let route = "";
/** The history entry, and its address when we came to it. A search box may rewrite that at will. */
let arrival = { key: "", address: "" };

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
  route = currentRoute();
}

/**
 * A badge such as "Inbox (3)" may change without changing what the control is.
 * @param {string} role
 * @param {string} name
 * @param {string} context
 */
const meaningOf = (role, name, context) =>
  `${route}\n${role}\n${name.endsWith(")") ? name.replace(/ ?\(\d+\)$/, "") : name}\n${context}`;

/**
 * @param {Row | null} row
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
const contextOf = (row, element, role, name) =>
  row ? rowText(row, element, !(name && NAMED_BY_VALUE.has(role))) : "";

/**
 * @param {Row | null} row
 * @param {Node} text
 */
const meaningOfText = (row, text) =>
  `${route}\n${text.nodeValue}\n${row ? rowText(row, text, false) : ""}`;

/**
 * @param {Node} node
 * @param {Element} subject
 * @param {Row | null} row
 * @param {string} meaning
 */
function register(node, subject, row, meaning) {
  let entry = entries.get(node);
  if (entry?.meaning !== meaning || entry.subject !== subject)
    entries.set(node, (entry = { id: ++lastId, node, subject, row, meaning }));
  entry.row = row;
  listed.set(entry.id, entry);
  return entry;
}

/** @param {Element} frame */
const idOf = (frame) =>
  (
    entries.get(frame) ??
    register(frame, frame, null, meaningOf("iframe", nameOf(frame, "iframe"), ""))
  ).id;

/**
 * The entry with this id, if its node is still there and still means the same.
 * @param {number} id
 */
function resolve(id) {
  const entry = listed.get(id);
  if (!entry?.node.isConnected || !entry.subject.isConnected) throw new Refusal("stale");
  const { node, subject, row } = entry;
  beginVisit();
  const role = roleOf(subject);
  const name = node instanceof Element ? nameOf(subject, role) : "";
  const meaning =
    node instanceof Element
      ? meaningOf(role, name, contextOf(row, node, role, name))
      : meaningOfText(row, node);
  if (meaning !== entry.meaning) throw new Refusal("stale");
  return entry;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function flagsOf(element, role) {
  let flags = isDisabled(element) ? FLAG.disabled : 0;
  const isBox =
    element instanceof HTMLInputElement &&
    (element.type === "checkbox" || element.type === "radio");
  const checked = isBox
    ? String(element.matches("[type=checkbox]:indeterminate") ? "mixed" : element.checked)
    : (element.ariaChecked ?? element.ariaPressed);
  const expanded =
    element.localName === "summary"
      ? String(element.parentElement?.hasAttribute("open"))
      : element.ariaExpanded;
  if (checked !== null) flags |= FLAG.checkable | (checked === "true" ? FLAG.checked : 0);
  if (checked === "mixed") flags |= FLAG.mixed;
  if (expanded !== null) flags |= FLAG.expandable | (expanded === "true" ? FLAG.expanded : 0);
  if (element.ariaSelected === "true") flags |= FLAG.selected;
  if (role === "password" && shownValue(element, role)) flags |= FLAG.filled;
  // The bubble that says why a form was not submitted is no part of the page.
  if (role !== "link" && element.matches(":user-invalid,[aria-invalid=true]"))
    flags |= FLAG.invalid;
  return flags;
}

/**
 * What only a field has: its options, its purpose and the button that Return would press.
 * @param {Element} element
 * @param {Map<HTMLFormElement, string>} submitButtons
 */
function detailsOf(element, submitButtons) {
  if (element instanceof HTMLSelectElement)
    return { options: choicesOf(element).map((option) => clean(option.label)) };
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return null;
  const { form } = element;
  if (form && !submitButtons.has(form)) {
    const button = Element.prototype.querySelector.call(
      form,
      "button:not([type=button],[type=reset]),input[type=submit],input[type=image]",
    );
    submitButtons.set(form, button ? nameOf(button, "button") : "");
  }
  return {
    purpose: clean(`${element.type} ${element.name} ${element.autocomplete}`),
    submits: (form && submitButtons.get(form)) || null,
  };
}

/**
 * Whether it is a toast, drawer or dialog that is waiting out of sight for its turn.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isTransparent
 */
function isPutAway(element, style, isTransparent) {
  if (isTransparent && style.pointerEvents === "none") return true;
  if (style.position !== "fixed") return false;
  const box = element.getBoundingClientRect();
  return (
    box.width > 0 &&
    box.height > 0 &&
    (box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight)
  );
}

/** @param {Element} element */
function noteIfSuspect(element) {
  const tag = element.localName;
  const mayHost =
    tag.includes("-") ||
    (!element.firstChild && (tag === "div" || tag === "span" || tag === "section"));
  if (mayHost && !cleared.has(element) && !shadowOf(element) && suspects.length < MAX_SUSPECTS) {
    // An empty element with no size shows nothing, but may get a root later.
    if (
      tag.includes("-") ? element.matches(":defined") : element.getBoundingClientRect().height > 0
    )
      suspects.push(element);
  }
}

function takeSuspects() {
  suspects.forEach((element) => cleared.add(element));
  return suspects.splice(0);
}

/** @param {ShadowRoot} root */
const adoptRoot = (root) => void closedRoots.set(root.host, root);

/** The whole document as JSON text, which crosses DevTools faster than an object does. */
function read() {
  /** @type {unknown[][]} */
  const rows = [];
  /** @type {Map<HTMLFormElement, string>} */
  const submitButtons = new Map();
  /** Inline text that has no row yet. @type {{text: string, nodes: Text[], parent: Element, scope: Scope} | null} */
  let run = null;
  const viewportClip = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  listed = new Map();
  suspects = [];
  beginVisit();
  let showsPassword = false;

  /**
   * @param {number} id
   * @param {string} role
   * @param {string} name
   * @param {number} flags
   * @param {Element} boxed
   * @param {Scope} scope
   */
  function push(id, role, name, flags, boxed, { depth, clip }) {
    const box = boxed.getBoundingClientRect();
    if (
      box.right >= clip.left &&
      box.left < clip.right &&
      box.bottom >= clip.top &&
      box.top < clip.bottom
    )
      flags |= FLAG.onScreen;
    const row = /** @type {unknown[]} */ ([
      id,
      role,
      name,
      flags,
      depth,
      box.x | 0,
      box.y | 0,
      box.width | 0,
      box.height | 0,
    ]);
    rows.push(row);
    return row;
  }

  function flush() {
    if (!run) return;
    const { text, nodes, parent, scope } = run;
    run = null;
    if (!/[\p{L}\p{N}\p{S}%]|^\s*-\s*$/u.test(text)) return;
    // Text that invites a click belongs to its row, as a control does.
    const row = scope.pointer ? scope.row : null;
    const entry = register(nodes[0], parent, row, meaningOfText(row, nodes[0]));
    entry.texts = nodes;
    push(entry.id, "text", clean(text, MAX_TEXT), 0, parent, scope);
  }

  /**
   * @param {Element} element
   * @param {Element} subject
   * @param {string} role
   * @param {string} name
   * @param {Scope} scope
   */
  function list(element, subject, role, name, scope) {
    flush();
    const context = contextOf(scope.row, element, role, name);
    showsPassword ||=
      role === "password" &&
      subject.matches(":not([type=password])") &&
      Boolean(shownValue(subject, role));
    const { id } = register(element, subject, scope.row, meaningOf(role, name, context));
    const row = push(
      id,
      role,
      name,
      flagsOf(subject, role) | (role ? 0 : FLAG.clickable),
      element,
      scope,
    );
    const value = role === "password" ? null : shownValue(subject, role);
    const details = role === "link" ? null : detailsOf(subject, submitButtons);
    if (context || value !== null || details)
      row.push(context === name ? "" : context, value, details);
  }

  /**
   * Lists the element if it earns a row. Returns the scope for its children, if they need a visit.
   * @param {Element} element
   * @param {Scope} scope
   * @param {boolean} pointer
   * @returns {Scope | null}
   */
  function classify(element, scope, pointer) {
    const role = roleOf(element);
    if (element instanceof HTMLLabelElement && element.control) {
      // A styled label often stands in for a checkbox or file input that is not shown.
      const { control } = element;
      const isShown =
        control.checkVisibility({ visibilityProperty: true }) && control.ariaHidden !== "true";
      const standsIn = !isShown && control.matches("[type=checkbox],[type=radio],[type=file]");
      if (standsIn && labelsOf(control)[0] === element)
        list(element, control, roleOf(control), nameOf(control, roleOf(control)), scope);
      return isShown || standsIn ? { ...scope, mute: true } : scope;
    }
    if (element instanceof HTMLLegendElement && !element.previousElementSibling)
      return { ...scope, mute: true };
    const looksClickable =
      (pointer && (!scope.pointer || element.matches("li,tr"))) || element.hasAttribute("onclick");
    if (
      !role &&
      (!looksClickable ||
        scope.mute ||
        element === document.body ||
        element === document.documentElement)
    )
      return scope;
    const holdsControls =
      (element.firstElementChild !== null && element.querySelector(INTERACTIVE) !== null) ||
      Boolean(shadowOf(element)?.querySelector(INTERACTIVE));
    // Its parts are listed instead, so that a click on one touches no other.
    if (
      !role &&
      (holdsControls || element.querySelector("li + li, tr + tr") || textOf(element).length > 200)
    )
      return scope;
    const name = nameOf(element, role);
    if (CONTAINERS.has(role)) {
      if (!name && !role.endsWith("dialog")) return scope;
      list(element, element, role, name, scope);
      return { ...scope, depth: scope.depth + 1 };
    }
    if (role === "heading" && holdsControls) return scope;
    if ((role === "heading" || role === "img") && (!name || scope.mute) && !looksClickable)
      return null;
    list(element, element, role, name, scope);
    return holdsControls && role !== "textarea" ? { ...scope, mute: true } : null;
  }

  /**
   * @param {Element} element
   * @param {Scope} outer
   */
  function visit(element, outer) {
    const tag = element.localName;
    if (
      rows.length > MAX_ROWS ||
      NEVER_SHOWN.has(tag) ||
      element.ariaHidden === "true" ||
      element.hasAttribute("inert")
    )
      return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    const isBlock = (display !== "inline" && display !== "contents") || tag === "br";
    if (isBlock) flush();
    noteIfSuspect(element);
    const isTransparent = style.opacity === "0";
    if (
      isBlock &&
      !(element instanceof HTMLInputElement) &&
      isPutAway(element, style, isTransparent)
    )
      return;
    const escapes =
      outer.collapsed && (style.position === "fixed" || style.position === outer.collapsed);
    const isVisible = style.visibility === "visible" && (!outer.collapsed || escapes);
    const pointer = style.cursor === "pointer";
    let scope = isVisible ? classify(element, outer, pointer) : outer;
    if (
      !scope ||
      OPAQUE.has(tag) ||
      (tag === "svg" && !element.querySelector("text,a")) ||
      (isBlock && style.contentVisibility === "hidden")
    )
      return;

    let clip = escapes ? viewportClip : scope.clip;
    let collapsed = escapes ? "" : outer.collapsed;
    if (
      isBlock &&
      style.overflowY !== "visible" &&
      element !== document.body &&
      element !== document.documentElement
    ) {
      const box = element.getBoundingClientRect();
      if (box.height <= 1 || box.width <= 1)
        collapsed = style.position === "static" && collapsed !== "fixed" ? "absolute" : "fixed";
      else
        clip = {
          left: Math.max(clip.left, box.left),
          top: Math.max(clip.top, box.top),
          right: Math.min(clip.right, box.right),
          bottom: Math.min(clip.bottom, box.bottom),
        };
    }
    const row = isBlock && isRow(element) ? { element, outer: scope.row } : scope.row;
    scope = {
      depth: scope.depth,
      row,
      mute: scope.mute || isTransparent,
      pointer,
      clip,
      collapsed,
    };
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) {
        if (!isFolded || child.localName === "summary") visit(child, scope);
      } else if (child instanceof Text && isVisible && !collapsed && !scope.mute && !isFolded) {
        if (!run && !/\S/.test(child.data)) continue;
        run ??= { text: "", nodes: [], parent: element, scope };
        run.text += child.data;
        run.nodes.push(child);
      }
    }
    if (isBlock) flush();
  }

  const root = topModal() ?? document.documentElement;
  if (root)
    visit(root, {
      depth: 0,
      row: null,
      mute: false,
      pointer: false,
      clip: viewportClip,
      collapsed: "",
    });
  flush();
  return JSON.stringify({
    rows,
    suspects: suspects.length,
    showsPassword,
    title: clean(document.title),
    url: location.href,
    origin: self.origin,
    width: innerWidth,
    height: innerHeight,
    history: history.length,
  });
}
