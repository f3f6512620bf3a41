// Walking a document, to find what earns a row.

import { recheckAlerts } from "./alerts.js";
import { FLAG, MAX_ROWS } from "./constants.js";
import { findCover, topModal } from "./dialogs.js";
import { childrenOf, clean, isDecoration, isPutAway, writtenText } from "./dom.js";
import { editorAt } from "./editors.js";
import { beginRead } from "./entries.js";
import { beginNoting, countUnexamined, noteElement } from "./examined.js";
import { cellIconName, guessName } from "./icons.js";
import {
  holdsControls,
  holdsListeners,
  isMoreThanOneThing,
  listensForItself,
} from "./pressable.js";
import { rowsOf } from "./rows.js";
import { CONTAINERS, NEVER_SHOWN, labelsOf, nameOf, roleOf, shownValue } from "./semantics.js";
import { flagsOf, offeredLists, roomIn } from "./states.js";
import { Columns, childrenInOrder, tableName, tablePartOf } from "./tables.js";

/** @import { Editor } from "./editors.js" */
/** @import { Content } from "./protocol.js" */
/** @import { Branch, Item } from "./series.js" */
/** @import { Part } from "./tables.js" */

/**
 * @typedef {object} Scope What an element inherits from its ancestors.
 * @property {number} depth
 * @property {Branch | null} branch
 * @property {Branch | null} form
 * @property {Grid | null} grid The table that its rows belong to.
 * @property {Branch | null} tableRow
 * @property {Editor | null} editor
 * @property {boolean} mute Its text is part of a name, or cannot be seen.
 * @property {boolean} hasParts It is in something pressable whose parts may have listeners too.
 * @property {boolean} pointer
 * @property {boolean} isStruck
 * @property {boolean} isCovered
 * @property {string} collapsed Inside a box with no size: the kind of positioning that escapes it.
 * @property {boolean} isForReaders That box is the one pixel by which pages hide from the eye alone.
 * @property {{left: number, top: number, right: number, bottom: number}} clip
 *
 * @typedef {{columns: Columns, rows: Element[]}} Grid
 * @typedef {{part?: Part, column?: number, grid?: Grid}} InTable
 * @typedef {Item & InTable & {flags: number, box: DOMRect, scope: Scope, position: number}} Found
 * @typedef {{text: string, nodes: Text[], parent: Element, scope: Scope, isCode: boolean}} Run
 */

/** Elements whose children are never shown as they are. */
const OPAQUE = new Set(["video", "audio", "title", "desc", "defs"]);
const MAX_TEXT = 1_000_000;
/** Inputs that are often hidden behind a drawing of themselves. A hidden text field is a trap. */
const DRAWN_INPUTS = "input:is([type=checkbox],[type=radio],[type=file],[type=range])";

/** One pass over the document. */
class Walk {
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
      clip: this.viewport,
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
    const { node, subject, role, name, texts, guess, isOperable, isLayout, part, column, grid } =
      item;
    const [box, { clip }] = [boxed.getBoundingClientRect(), scope];
    if (
      box.right >= clip.left &&
      box.left < clip.right &&
      box.bottom >= clip.top &&
      box.top < clip.bottom
    )
      flags |= FLAG.ON_SCREEN;
    const isInline = role === "text" || role === "link";
    if (isInline && this.isLineOpen) flags |= FLAG.CONTINUES_LINE;
    if (scope.isCovered) flags |= FLAG.COVERED;
    if (scope.isStruck) flags |= FLAG.STRUCK;
    this.isLineOpen = isInline;
    const [start, position] = [this.lines.length, this.all.length];
    // Text has no element of its own, so it starts from the one that holds it.
    const branch = {
      element: boxed,
      outer: scope.branch,
      start,
      end: isLayout ? start : start + 1,
      until: 0,
    };
    const found = {
      node,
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
      position,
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
  addText(node, parent, scope, style) {
    const isBlank = !/\S/.test(node.data);
    if (!isBlank && this.run?.scope.isStruck === !scope.isStruck) this.flush();
    const spacing = style.whiteSpaceCollapse;
    // Indentation is the only blank text that can begin a line.
    if (isBlank && !this.run && spacing === "collapse") return;
    const text = writtenText(node);
    const run = (this.run ??= { text: "", nodes: [], parent, scope, isCode: false });
    run.nodes.push(node);
    run.isCode ||= spacing !== "collapse";
    if (spacing === "preserve" || spacing === "break-spaces") run.text += text;
    else {
      const words = text.replace(spacing === "collapse" ? /\s+/g : /[^\S\n]+/g, " ");
      run.text += /[^ \n]$/.test(run.text.slice(-1)) ? words : words.replace(/^ /, "");
    }
  }

  flush() {
    if (!this.run) return;
    const { text, nodes, parent, scope, isCode } = this.run;
    this.run = null;
    // A brace is a line of code, and a dash what a cell holds. Elsewhere they only separate things.
    const meaningful = isCode || scope.tableRow ? /\S/ : /[\p{L}\p{N}\p{S}%]|^\s*-\s*$/u;
    if (!meaningful.test(text)) return;
    const isCut = text.length > MAX_TEXT;
    const name =
      isCode && !isCut
        ? text
            .replace(/^\s*\n/, "")
            .trimEnd()
            .toWellFormed()
        : clean(text, MAX_TEXT);
    // Text that invites a click belongs to its row, as a control does.
    const item = {
      node: nodes[0],
      subject: parent,
      role: "text",
      name,
      texts: nodes,
      isOperable: scope.pointer,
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
    // A cell may have been given the role of a control.
    if (!part && element instanceof HTMLTableCellElement)
      column = scope.grid?.columns.place(element);
    this.showsPassword ||=
      role === "password" &&
      subject.matches(":not([type=password])") &&
      Boolean(shownValue(subject, role));
    const flags =
      flagsOf(subject, role) |
      (role ? 0 : FLAG.CLICKABLE) |
      (element.localName === "option" ? FLAG.FOLDED : 0);
    const isOperable = !CONTAINERS.has(role) && (role !== "heading" || scope.pointer);
    const isIcon =
      !name &&
      !part &&
      (role === "" ||
        role === "button" ||
        role === "link" ||
        role === "menuitem" ||
        role === "tab");
    const guess = isIcon ? guessName(subject) : "";
    this.push(
      { node: element, subject, role, name, guess, isOperable, part, column },
      flags,
      element,
      scope,
    );
  }

  /**
   * A styled label often stands in for a checkbox or file input that is not shown.
   * @param {Element} label
   * @param {HTMLElement} control
   * @param {Scope} scope
   */
  classifyLabel(label, control, scope) {
    const isShown =
      control.checkVisibility({ visibilityProperty: true }) && control.ariaHidden !== "true";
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
    const column = isCell ? grid?.columns.place(element) : undefined;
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
        grid: grid ?? undefined,
      };
      const flags = element.hasAttribute("role") ? flagsOf(element, "") : 0;
      this.push(item, flags, element, scope);
    }
    const tableRow =
      part === "row" ? this.all[this.all.length - 1].branch : isCell ? scope.tableRow : null;
    return { ...scope, depth: scope.depth + 1, grid: isCell ? null : grid, tableRow };
  }

  /**
   * @param {Element} element
   * @param {Scope} scope
   * @param {boolean} pointer
   * @returns {Scope | null}
   */
  classifyRoleless(element, scope, pointer) {
    if (scope.editor || (scope.mute && !scope.hasParts)) return scope;
    const hasCursor = pointer && (!scope.pointer || element.matches("li,tr"));
    const isMarked = !scope.mute && (hasCursor || element.hasAttribute("onclick"));
    const isPressable = (isMarked || listensForItself(element)) && !isMoreThanOneThing(element);
    const part = this.listsLayout && !scope.mute ? tablePartOf(element) : "";
    if (part === "table" || (part && scope.grid))
      return this.classifyTablePart(element, part, scope, isPressable);
    if (!isPressable) {
      const guess = scope.tableRow && !scope.mute ? cellIconName(element) : "";
      if (!guess) return scope;
      const icon = { node: element, subject: element, role: "", name: nameOf(element, ""), guess };
      this.push({ ...icon, isOperable: false }, 0, element, scope);
      return null;
    }
    const hasParts = holdsListeners(element);
    // A bar that only gathers things with listeners of their own is not one of them.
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
      const isMarked = (pointer && !scope.pointer) || element.hasAttribute("onclick");
      const isPressable = !hasControls && (isMarked || (!scope.mute && listensForItself(element)));
      if ((!name || scope.mute) && !isPressable) return hasControls ? scope : null;
      this.list(element, element, role, scope, { name });
      const found = this.all[this.all.length - 1];
      if (isPressable) found.flags |= FLAG.CLICKABLE;
      if (isPressable && !name) found.guess = guessName(element);
    } else {
      this.list(element, element, role, scope, { name });
    }
    const showsOptions =
      element instanceof HTMLSelectElement && (element.multiple || element.size > 1);
    return (hasControls && role !== "textarea") || showsOptions
      ? { ...scope, mute: true, hasParts: false }
      : null;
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
    // A cell that gets no row still takes up its column.
    if (
      outer.grid &&
      (tag === "td" || tag === "th") &&
      (isLeftOut || style.visibility !== "visible")
    )
      return void outer.grid.columns.place(element);
    if (isLeftOut) return;
    const isBlock = (display !== "inline" && display !== "contents") || tag === "br";
    const endsLine = isBlock && !display.startsWith("inline") && tag !== "br";
    if (isBlock) this.flush();
    if (endsLine) this.isLineOpen = false;
    if (!outer.editor && tag !== "br" && !(tag === "a" && element.hasAttribute("href")))
      noteElement(element);
    const isTransparent = style.opacity === "0";
    if (
      isBlock &&
      !(element instanceof HTMLInputElement) &&
      isPutAway(element, style, isTransparent)
    )
      return;
    if (outer.isCovered && style.position !== "static" && this.isInFront?.(element))
      outer = { ...outer, isCovered: false };
    if (!outer.isStruck && style.textDecorationLine.includes("line-through"))
      outer = { ...outer, isStruck: true };
    const escapes =
      outer.collapsed && (style.position === "fixed" || style.position === outer.collapsed);
    const isDrawnElsewhere = outer.isForReaders && element.matches(DRAWN_INPUTS);
    const isVisible =
      style.visibility === "visible" && (!outer.collapsed || escapes || isDrawnElsewhere);
    const pointer = style.cursor === "pointer";
    const position = this.all.length;
    const inner = isVisible ? this.classify(element, outer, pointer) : outer;
    if (endsLine) this.isLineOpen = false;
    const isDrawing = tag === "svg" && !element.querySelector("text,a,[role=button],[onclick]");
    if (!inner || OPAQUE.has(tag) || isDrawing || (isBlock && style.contentVisibility === "hidden"))
      return;

    const [last, start] = [this.all.at(-1), this.lines.length];
    const isListed = last?.node === element && this.all.length > position;
    const branch = isListed
      ? last.branch
      : { element, outer: inner.branch, start, end: start, until: 0 };
    const scope = { ...inner, branch, pointer };
    scope.mute ||= isTransparent;
    if (tag === "form") scope.form = branch;
    if (escapes) Object.assign(scope, { clip: this.viewport, collapsed: "", isForReaders: false });
    const clips = isBlock && style.overflowY !== "visible" && tag !== "body" && tag !== "html";
    if (clips) clipTo(element, style, scope);
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    const hasText = isVisible && !scope.collapsed && !scope.mute && !isFolded;
    for (const child of scope.grid ? childrenInOrder(element) : childrenOf(element)) {
      if (child instanceof Element) {
        if (!isFolded || child.localName === "summary") this.visit(child, scope);
      } else if (hasText && child instanceof Text) {
        this.addText(child, element, scope, style);
      }
    }
    if (isBlock || isListed) this.flush();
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
}

/**
 * Narrows `scope` to the box of an element that cuts off what overflows it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Scope} scope
 */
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
    bottom: Math.min(clip.bottom, box.bottom),
  };
}

/** @param {boolean} listsLayout */
function walk(listsLayout) {
  beginNoting();
  offeredLists.clear();
  return new Walk(listsLayout);
}

/** The whole document as JSON text, which crosses DevTools faster than an object does. */
export function read() {
  beginRead();
  recheckAlerts();
  let found = walk(true);
  // A huge table can still be read as its texts alone.
  const lacksLayout = found.all.length > MAX_ROWS && found.lines.length < found.all.length;
  if (lacksLayout) found = walk(false);
  /** @type {Content} */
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
    history: history.length,
  };
  return JSON.stringify(content);
}
