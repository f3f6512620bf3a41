// Carrying out a query's steps, with Playwright's meanings.

import {
  ROLES,
  ariaName,
  ariaRole,
  isAriaDisabled,
  isHidden,
  isVisible,
  mayHaveRole,
  outerOf,
} from "./aria.js";
import { cssFinder, descendants, inPageOrder, splitOutside, unquote } from "./css.js";
import { listedSubjects, locatedNode } from "./entries.js";
import { Refusal } from "./refusal.js";
import { headingLevel, labelsByRoot, labelsOf } from "./semantics.js";
import {
  fullText,
  hasOwnText,
  isInnermostWith,
  matcherOf,
  normalised,
  textCache,
} from "./texts.js";

/** @import { Scope } from "./css.js" */
/** @import { Step } from "./protocol.js" */
/**
 * @typedef {(found: Scope[], root: Scope) => Scope[]} Stage
 *
 * @typedef {object} Reach How much of the page a step has to go through.
 * @property {(scope: Scope, native?: string) => Element[]} inside The candidates in a scope.
 * @property {number} enough How many matches in a scope can matter.
 */

/** @type {Reach} */
const EVERYWHERE = { inside: descendants, enough: Infinity };
/** These give only elements that are among or inside those that they were given. */
const INWARD = new Set(["role", "text", "label", "attribute", "hasText", "has", "visible"]);

/**
 * @param {(scope: Scope) => Element[]} find
 * @returns {Stage}
 */
const searching = (find) => (found) => [...new Set(found.flatMap(find))];

/**
 * @param {(element: Element) => boolean} holds
 * @returns {Stage}
 */
const keeping = (holds) => (found) => found.filter((it) => it instanceof Element && holds(it));

/**
 * @param {(element: Element) => boolean} holds
 * @param {Reach} reach
 */
const searchingFor = (holds, { inside, enough }) =>
  searching((scope) => inside(scope).values().filter(holds).take(enough).toArray());

/**
 * @param {(element: Element) => boolean} holds
 * @param {Reach} [reach]
 */
const searchingText = (holds, { inside, enough } = EVERYWHERE) =>
  searchingFor(holds, {
    inside: (scope) => [...(scope instanceof Element ? [scope] : []), ...inside(scope)],
    enough,
  });

/**
 * @param {Extract<Step, {by: "role"}>} step
 * @param {Reach} reach
 */
function byRole({ role, name, states }, reach) {
  if (!ROLES.has(role)) throw new SyntaxError(`${JSON.stringify(role)} is no ARIA role`);
  const [fits, includesHidden] = [name && matcherOf(name), states.includeHidden ?? false];
  /** @type {(wanted: unknown, own: () => unknown) => boolean} */
  const is = (wanted, own) => wanted === null || String(wanted) === String(own());
  /** @param {Element} it */
  const checked = (it) =>
    it instanceof HTMLInputElement
      ? it.indeterminate
        ? "mixed"
        : it.checked
      : (it.ariaChecked ?? false);
  /** @param {Element} it */
  const holds = (it) =>
    ariaRole(it) === role &&
    is(states.checked, () => checked(it)) &&
    is(states.pressed, () => it.ariaPressed ?? false) &&
    is(states.selected, () =>
      it instanceof HTMLOptionElement ? it.selected : it.ariaSelected === "true",
    ) &&
    is(states.expanded, () => (it instanceof HTMLDetailsElement ? it.open : it.ariaExpanded)) &&
    is(states.level, () => headingLevel(it) || it.ariaLevel) &&
    is(states.disabled, () => isAriaDisabled(it)) &&
    (includesHidden || !isHidden(it)) &&
    (!fits || fits(normalised(ariaName(it, includesHidden))));
  return searchingFor(holds, {
    ...reach,
    inside: (scope) => reach.inside(scope, mayHaveRole(role)),
  });
}

/** @param {Element} element */
function labelTexts(element) {
  const referenced = element.ariaLabelledByElements;
  if (referenced?.length) return referenced.map(fullText);
  return element.ariaLabel?.trim() ? [element.ariaLabel] : labelsOf(element).map(fullText);
}

/** @param {string} source */
function byXPath(source) {
  return searching((scope) => {
    const path = source.startsWith("/") && scope instanceof Element ? `.${source}` : source;
    const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
    return nodes.filter((node) => node instanceof Element);
  });
}

/**
 * One part of a selector, such as `text=Save` or `li > a`.
 * @param {string} part
 * @returns {Stage}
 */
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
        text: { whole: isQuoted ? unquote(body) : body },
      });
    case "nth":
      return stageOf({ by: "nth", index: Number(body) });
    case "visible":
      return stageOf({ by: "visible", holds: body === "true" });
    default:
      throw new SyntaxError(`${engine}= is not supported. Use getByRole, getByLabel or CSS`);
  }
}

/**
 * @param {Stage[]} stages
 * @returns {Stage}
 */
const inTurn = (stages) => (found, root) =>
  stages.reduce((last, stage) => stage(last, root), found);

/**
 * @param {Step} step
 * @param {Reach} [reach]
 * @returns {Stage}
 */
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
      return searching((scope) =>
        reach
          .inside(scope, `[${step.name}]`)
          .filter((it) => fits(it.getAttribute(step.name) ?? "")),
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
      return (found) => found.slice(step.index, step.index + 1 || undefined);
    case "unlisted":
      return (found) => [...new Set(found).difference(listedSubjects())];
    case "same":
      return () => elementsAmong([locatedNode(step.id)]);
    case "frame":
      throw new SyntaxError("a frame cannot be inside has, and or or");
  }
}

/** @param {unknown[]} nodes */
const elementsAmong = (nodes) => nodes.filter((node) => node instanceof Element);

/**
 * Whether a search would find this element. The last steps need look only at it and its ancestors.
 * @param {Step[]} steps
 * @param {Element} element
 */
export function isMatch(steps, element) {
  /** @type {Scope[]} */
  const path = [];
  for (let node = /** @type {Element | null} */ (element); node; node = outerOf(node))
    path.push(node);
  path.push(document);
  const lastOutward = steps.findLastIndex((step) => !INWARD.has(step.by));
  /** @type {Reach["inside"]} */
  const onPath = (scope, native = "*") =>
    elementsAmong(path.slice(0, Math.max(path.indexOf(scope), 0))).filter((it) =>
      it.matches(native),
    );
  return search(steps, (at) => (at > lastOutward ? onPath : descendants)).includes(element);
}

/**
 * @param {Step[]} steps
 * @param {(at: number) => Reach["inside"]} [insideFor] The candidates for each step.
 */
export function search(steps, insideFor = () => descendants) {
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
      `the selector is not valid: ${error.message.replace(/^Failed to.*?: /, "")}`,
    );
  } finally {
    textCache.clear();
  }
}
