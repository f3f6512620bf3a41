// CSS as Playwright means it: through open shadow roots, and with a few pseudo-classes of its own.

import { isVisible, outerOf } from "./aria.js";
import { elementsIn } from "./dom.js";
import { fullText, hasOwnText, isInnermostWith, matcherOf } from "./texts.js";

/**
 * @typedef {Document | Element} Scope
 * @typedef {(element: Element, scope: Scope) => boolean} Test
 *
 * @typedef {object} Compound
 * @property {string} combinator How the one before it stands to it.
 * @property {string} native What the browser can match.
 * @property {Test[]} tests
 */

const OWN_CLASSES = /:(has-text|text-is|text-matches|text|visible|scope)(?![\w-])/;
const PSEUDO_CLASS = /:([\w-]+)(\(_*\))?/g;

/**
 * The selector with all that is quoted, escaped or bracketed blanked out, so that it can be split.
 * @param {string} source
 */
export function outline(source) {
  const literals = /\\[\da-f]{1,6} ?|\\.|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/gis;
  let depth = 0;
  const unquoted = source.replace(literals, (literal) => "_".repeat(literal.length));
  return unquoted.replace(/./gs, (sign) => {
    if (sign === "(" || sign === "[") return depth++ ? "_" : sign;
    if (sign === ")" || sign === "]") return --depth ? "_" : sign;
    return depth ? "_" : sign;
  });
}

/**
 * @param {string} source
 * @param {string} separator
 */
export function splitOutside(source, separator) {
  let start = 0;
  return outline(source)
    .split(separator)
    .map(({ length }) =>
      source.slice(start, (start += length + separator.length) - separator.length),
    );
}

/** @param {string} quoted */
export function unquote(quoted) {
  const inner = /^\s*(["'])(.*)\1\s*$/s.exec(quoted)?.[2];
  if (inner === undefined) throw new SyntaxError(`${quoted} must be in quotes`);
  return inner.replace(/\\(.)/gs, "$1");
}

/**
 * The descendants that the browser matches, and then those in each open shadow root.
 * @param {Scope | ShadowRoot} root
 * @param {string} native
 * @returns {Element[]}
 */
export function descendants(root, native = "*") {
  const all = elementsIn(root, "*");
  const hosts = (root instanceof Element ? [root] : []).concat(all).filter((it) => it.shadowRoot);
  const inner = hosts.flatMap((it) =>
    descendants(/** @type {ShadowRoot} */ (it.shadowRoot), native),
  );
  return (native === "*" ? all : elementsIn(root, native)).concat(inner);
}

/** @type {Test} */
const isScope = (element, scope) =>
  element === (scope instanceof Document ? scope.documentElement : scope);

/**
 * Our own test for a pseudo-class, or null if the browser's will do.
 * @param {string} name
 * @param {string} argument
 * @returns {Test | null}
 */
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
    return (element) =>
      name === "text" ? isInnermostWith(element, fits) : fits(fullText(element));
  }
  if (!OWN_CLASSES.test(argument)) return null;
  const list = parseList(argument);
  if (name === "has") return (element) => list.some((it) => select(it, element).length);
  /** @type {Test} */
  const matchesAny = (element, scope) => list.some((it) => matches(element, it, scope, scope));
  if (name === "is") return matchesAny;
  return name === "not" ? (element, scope) => !matchesAny(element, scope) : null;
}

/**
 * @param {string} source
 * @param {string} combinator
 * @returns {Compound}
 */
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
  // This throws for one that is not valid, even where nothing would have been tried against it.
  document.createDocumentFragment().querySelector(native);
  return { combinator, native, tests };
}

/**
 * @param {string} source
 * @returns {Compound[][]}
 */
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

/**
 * @param {Element} element
 * @param {Compound[]} compounds
 * @param {Scope} scope
 * @param {Scope} root No ancestor beyond this counts.
 * @returns {boolean}
 */
function matches(element, compounds, scope, root) {
  const { combinator, native, tests } = compounds[compounds.length - 1];
  if (!element.matches(native) || !tests.every((test) => test(element, scope))) return false;
  if (compounds.length === 1) return true;
  const [earlier, isSibling] = [compounds.slice(0, -1), combinator === "+" || combinator === "~"];
  for (let other = element; other !== root;) {
    const next = isSibling ? other.previousElementSibling : outerOf(other);
    if (!next) return false;
    if (matches(next, earlier, scope, root)) return true;
    if (combinator === ">" || combinator === "+") return false;
    other = next;
  }
  return false;
}

/**
 * @param {Compound[]} compounds
 * @param {Scope} scope
 */
function select(compounds, scope) {
  // With `:scope`, a match may be the scope itself, or beside it.
  const root =
    (compounds[0].tests.includes(isScope) && scope instanceof Element && outerOf(scope)) || scope;
  const candidates = descendants(root, compounds[compounds.length - 1].native);
  return candidates.filter((element) => matches(element, compounds, scope, root));
}

/** @param {Iterable<Element>} elements */
export function inPageOrder(elements) {
  const wanted = new Set(elements);
  /** @type {(holder: ParentNode) => Element[]} */
  const within = (holder) =>
    [...holder.children].flatMap((child) => [
      ...(wanted.has(child) ? [child] : []),
      ...within(child),
      ...(child.shadowRoot ? within(child.shadowRoot) : []),
    ]);
  return wanted.size > 1 ? within(document) : [...wanted];
}

/**
 * @param {string} source
 * @returns {(scope: Scope) => Element[]}
 */
export function cssFinder(source) {
  const list = parseList(source);
  return (scope) => {
    const found = list.flatMap((compounds) => select(compounds, scope));
    return list.length > 1 ? inPageOrder(found) : found;
  };
}
