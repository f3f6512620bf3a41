// Finding where to click.

/* global INTERACTIVE, CONTAINERS, NAMED_BY_VALUE, Refusal, resolve, arm, nextFrame, elementAt, parentOf, lineageOf, labelsOf, isDisabled, roleOf, nameOf, textOf, clean */
/* exported aim, aimThroughFrame, ensureUsable, highlight */

const STEADY_MS = 1000;
/** Where in a box to try, as fractions. */
const PROBES = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.1],
  [0.95, 0.9],
];

/**
 * Whether a press on `hit` belongs to one of `owners` and to no other control inside it.
 * @param {Element | null} hit
 * @param {Element[]} owners
 */
function isInside(hit, owners) {
  for (let node = hit; node; node = parentOf(node)) {
    if (owners.includes(node)) return true;
    if (node.matches(INTERACTIVE)) return false;
  }
  return false;
}

/** @param {Node} node */
function boxesOf(node) {
  if (node instanceof Element && node.getClientRects().length) return [...node.getClientRects()];
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

/**
 * @param {Node[]} nodes
 * @param {(hit: Element | null) => boolean} isOurs
 */
function clearPoint(nodes, isOurs) {
  for (const box of nodes.flatMap(boxesOf).slice(0, 8)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [
      Math.min(box.right, innerWidth) - left,
      Math.min(box.bottom, innerHeight) - top,
    ];
    if (width < 2 || height < 2) continue;
    for (const [across, down] of PROBES) {
      const point = { x: left + width * across, y: top + height * down };
      if (isOurs(elementAt(point.x, point.y))) return point;
    }
  }
  return null;
}

/**
 * @param {Element | null} cover
 * @returns {Refusal}
 */
function coveredBy(cover) {
  if (!cover) return new Refusal("covered", "it cannot be scrolled into view");
  const name = clean(nameOf(cover, roleOf(cover)) || textOf(cover), 60);
  return new Refusal(
    "covered",
    `it is covered by <${cover.localName}${cover.id && `#${cover.id}`}> ${JSON.stringify(name)}`,
  );
}

/**
 * Waits until the element has stopped moving, if anything could be moving it.
 * @param {Element} element
 * @param {boolean} regardless
 */
async function steady(element, regardless) {
  const isMoving = (/** @type {Animation} */ { playState, id }) =>
    playState === "running" && id !== "highlight";
  const animated =
    regardless || lineageOf(element).some((node) => node.getAnimations().some(isMoving));
  const place = () => JSON.stringify(element.getBoundingClientRect());
  for (
    let still = 0, end = performance.now() + STEADY_MS;
    animated && still < 2 && performance.now() < end;
  ) {
    const before = place();
    await nextFrame();
    still = before === place() ? still + 1 : 0;
  }
}

/**
 * @param {number} id
 * @param {boolean} [evenIfDisabled]
 */
function ensureUsable(id, evenIfDisabled = false) {
  const entry = resolve(id);
  const shown = entry.node instanceof Element ? entry.node : entry.subject;
  if (
    !shown.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(shown).display !== "contents"
  )
    throw new Refusal("stale");
  if (!evenIfDisabled && isDisabled(entry.subject)) throw new Refusal("refused", "it is disabled");
  return { ...entry, shown };
}

/**
 * The text nodes of something that may be more than one target, first to last. The middle of a card
 * or chip may hold an icon with a handler of its own, and that of a tree item its children.
 * @param {Entry} entry
 */
function textsToAimAt({ node, subject, texts }) {
  if (texts) return texts;
  const role = roleOf(subject);
  if (NAMED_BY_VALUE.has(role) || CONTAINERS.has(role)) return [];
  if (!(node instanceof Element && node.firstElementChild)) return [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const found = [];
  for (let text; (text = walker.nextNode());)
    if (clean(text.nodeValue) && isInside(text.parentElement, [node])) found.push(text);
  return found;
}

/**
 * An icon may be a character, or a word in an icon font.
 * @param {Node} text
 */
const isWording = ({ nodeValue, parentElement }) =>
  /[\p{L}\p{N}]/u.test(nodeValue ?? "") &&
  !parentElement?.closest("[aria-hidden=true],[role=img],i[class]");

/**
 * The box that a person takes for a custom pop-up, whose real input is tiny or under its value.
 * @param {Element} input
 */
function casingOf(input) {
  if (!input.matches("input[role=combobox]")) return [];
  const casing = [input.parentElement, input.parentElement?.parentElement].find(
    (box) => box && box.clientWidth > 20 && box.clientHeight > 10,
  );
  const isSnug =
    casing && casing.clientHeight < 80 && casing.querySelectorAll("input").length === 1;
  return isSnug ? [casing] : [];
}

/**
 * A point of this frame's viewport where a press reaches the element. Arms the guard for it.
 * @param {number} id
 * @param {{presses: boolean, retry: boolean, scroll: boolean}} how
 * @param {string | null} words The part of its text that the caller named.
 */
async function aim(id, { presses, retry, scroll }, words) {
  await steady(ensureUsable(id, !presses).shown, retry);
  const entry = ensureUsable(id, !presses);
  const texts = textsToAimAt(entry);
  const named = texts.find(
    (text) => words && clean(text.nodeValue, Infinity).includes(words) && boxesOf(text).length,
  );
  const shown = (named && parentOf(named)) ?? entry.shown;
  const labels = labelsOf(entry.subject);
  const casing = casingOf(entry.subject);
  const owners = [shown, entry.shown, entry.subject, ...casing, ...labels];
  const parts = named
    ? [named]
    : [...texts.filter(isWording).slice(0, 1), entry.node, ...casing, ...labels];
  // An icon in a casing clears it, or removes one of its tags.
  const isOurs = (/** @type {Element | null} */ hit) =>
    isInside(hit, owners) &&
    !(casing.length && hit?.closest("svg,img,[role=img],[aria-hidden=true]"));
  let point = clearPoint(parts, isOurs);
  // Only the top frame can tell whether a point of an inner one is in view.
  if (scroll && (!point || window !== top)) {
    shown.scrollIntoView({
      block: point && !retry ? "nearest" : "center",
      inline: "nearest",
      behavior: "instant",
    });
    point = clearPoint(parts, isOurs);
  }
  if (!point) {
    const box = shown.getBoundingClientRect();
    throw coveredBy(elementAt(box.x + box.width / 2, box.y + box.height / 2));
  }
  const { x, y } = point;
  /** @param {Event} event */
  const accepts = (event) => {
    try {
      ensureUsable(id);
    } catch {
      return false;
    }
    return event instanceof MouseEvent && isOurs(elementAt(event.clientX, event.clientY));
  };
  const slipped = () => {
    const boxes = owners.flatMap(boxesOf);
    return (
      boxes.length > 0 &&
      !boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom)
    );
  };
  if (presses) arm(accepts, slipped);
  return point;
}

/**
 * Where a point of the frame with this id is in our own viewport.
 * @param {number} id
 * @param {{x: number, y: number}} inner
 * @param {boolean} presses
 */
async function aimThroughFrame(id, inner, presses) {
  const frame = /** @type {HTMLElement} */ (resolve(id).node);
  // The browser routes input between frames by the last picture that it drew.
  await steady(frame, true);
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const x =
    box.x +
    ((frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * box.width) / frame.offsetWidth;
  const y =
    box.y +
    ((frame.clientTop + parseFloat(style.paddingTop) + inner.y) * box.height) / frame.offsetHeight;
  if (elementAt(x, y) !== frame) throw coveredBy(elementAt(x, y));
  if (presses) arm();
  return { x, y };
}

/**
 * An animation leaves no trace in the page's markup.
 * @param {number} id
 */
function highlight(id) {
  const keyframes = ["#ff5a1f", "transparent"].map((colour) => ({
    outline: `3px solid ${colour}`,
    outlineOffset: "2px",
  }));
  ensureUsable(id).shown.animate(keyframes, { id: "highlight", duration: 900, easing: "ease-in" });
}
