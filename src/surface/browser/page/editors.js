// Code editors, which draw some lines of their text and take input through another element.

/**
 * @typedef {object} Kind
 * @property {string} root The class of the element that a person takes for the editor.
 * @property {string} [input] What has the focus, if that is not the root.
 * @property {string} line
 * @property {(root: Element, lines: HTMLElement[]) => boolean} drawsAll Whether those lines are all
 *   of the text, exactly.
 *
 * @typedef {{kind: Kind, root: Element, input: Element}} Editor
 */

/**
 * An editor that draws tabs as spaces, and wraps or cuts long lines, is exact only on one plain line.
 * @type {Kind["drawsAll"]}
 */
const isOnePlainLine = (_, lines) =>
  lines.length < 2 && !/\s\s|^.{500}/.test(lines[0]?.textContent ?? "");

/** @type {Kind[]} */
const KINDS = [
  {
    root: "monaco-editor",
    input: ".native-edit-context, textarea.inputarea, textarea[aria-roledescription]",
    line: ".lines-content > .view-lines > .view-line",
    drawsAll: isOnePlainLine,
  },
  { root: "ace_editor", input: ".ace_text-input", line: ".ace_line", drawsAll: isOnePlainLine },
  {
    root: "CodeMirror",
    input: "textarea, [contenteditable=true]",
    line: ".CodeMirror-code .CodeMirror-line",
    drawsAll(root) {
      const [all, drawn] = [".CodeMirror-sizer", ".CodeMirror-lines"].map(
        (part) => root.querySelector(part)?.getBoundingClientRect().height ?? 0,
      );
      const sizer = /** @type {HTMLElement | null} */ (root.querySelector(".CodeMirror-sizer"));
      const wanted = parseFloat(sizer?.style.minHeight ?? "") || all;
      return drawn + 8 >= wanted && !root.querySelector(".CodeMirror-widget");
    },
  },
  {
    root: "cm-content",
    line: ".cm-line",
    drawsAll: (root) => !root.querySelector(".cm-gap, .cm-foldPlaceholder"),
  },
];
const ROOTS = KINDS.map(({ root }) => `.${root}`).join();
const ROOT_CLASS = new RegExp(`(^| )(${KINDS.map(({ root }) => root).join("|")})( |$)`);

/**
 * The editor whose root this is.
 * @param {Element} root
 * @returns {Editor | null}
 */
export function editorAt(root) {
  if (root.localName !== "div" || !ROOT_CLASS.test(root.className)) return null;
  const kind = KINDS.find((kind) => root.classList.contains(kind.root));
  const input = kind?.input ? root.querySelector(kind.input) : root;
  return kind && input ? { kind, root, input } : null;
}

/**
 * The editor that takes its input through this element.
 * @param {Element} input
 */
export function editorOf(input) {
  const root = input.closest(ROOTS);
  const editor = root && editorAt(root);
  return editor?.input === input ? editor : null;
}

/**
 * @param {Node} node
 * @returns {string}
 */
function codeIn(node) {
  if (!(node instanceof Element)) return node.nodeValue ?? "";
  if (node.matches("[contenteditable=false],[aria-hidden=true]")) return "";
  return node.getAttribute("cm-text") ?? [...node.childNodes].map(codeIn).join("");
}

/**
 * The lines that an editor has drawn.
 * @param {Editor} editor
 */
export function drawnCode({ kind, root, input }) {
  const lines = /** @type {HTMLElement[]} */ ([...root.querySelectorAll(kind.line)]);
  // Monaco keeps its lines in the order in which it drew them.
  lines.sort((one, other) => parseFloat(one.style.top) - parseFloat(other.style.top) || 0);
  if (!lines.length && input instanceof HTMLTextAreaElement)
    return { text: input.value, isWhole: !input.value };
  const text = lines.map(codeIn).join("\n").replaceAll("\u00a0", " ");
  return { text: text.toWellFormed(), isWhole: kind.drawsAll(root, lines) };
}

/**
 * The selected text, as the editor would copy it. The event never reaches the clipboard.
 * @param {Editor} editor
 */
export function selectedCode({ kind, input }) {
  const clipboardData = new DataTransfer();
  const copy = new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true });
  if (!input.dispatchEvent(copy)) return clipboardData.getData("text/plain").toWellFormed();
  // CodeMirror 5 keeps the selection in its text area, for the browser to copy.
  return kind.root === "CodeMirror" && input instanceof HTMLTextAreaElement
    ? input.value.slice(input.selectionStart, input.selectionEnd).toWellFormed()
    : null;
}
