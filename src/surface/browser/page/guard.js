// Watching trusted input, and stopping any that arrives at the wrong element.

/* global Refusal, nextTask, watchForRestyling */
/* exported arm, disarm, inputOver, hurry, heardEvents */

/**
 * @typedef {object} Guard
 * @property {(event: Event) => boolean} accepts
 * @property {() => boolean} slipped Whether the element has moved from under the press, or lost the focus.
 * @property {"hit" | "miss" | "slipped" | null} verdict
 * @property {number} expires So that a lost server never blocks the user's own input.
 * @property {Event[]} events Those that have arrived.
 * @property {{heard: () => void, hurry: () => void}} [waiter]
 */

const GUARD_MS = 2000;
const STOPPABLE_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "keydown",
  "beforeinput",
];

/** These say nothing of where input was aimed, and cannot be cancelled to any effect. */
const TRAILING_EVENTS = ["input", "keyup"];

/** @type {Guard | null} */
let guard = null;

/** @param {Event} event */
function check(event) {
  if (!guard || !event.isTrusted) return;
  if (performance.now() > guard.expires) {
    // This one gets through, so the input must not be sent again.
    if (guard.verdict === "miss") guard.verdict = null;
    return;
  }
  if (STOPPABLE_EVENTS.includes(event.type) && mustStop(guard, event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  guard.events.push(event);
  guard.waiter?.heard();
}

/**
 * @param {Guard} guard
 * @param {Event} event
 */
function mustStop(guard, event) {
  const { type } = event;
  guard.verdict ??= guard.accepts(event) ? "hit" : "miss";
  if (guard.verdict === "hit" && (type === "pointerup" || type === "keydown") && guard.slipped())
    guard.verdict = "slipped";
  return (
    guard.verdict === "miss" ||
    (guard.verdict === "slipped" && (type === "click" || type === "keydown"))
  );
}

/**
 * Until `disarm`, the first press or edit must satisfy `accepts` or the page never hears of it.
 * @param {Guard["accepts"]} accepts
 * @param {Guard["slipped"]} slipped
 */
function arm(accepts = () => false, slipped = () => false) {
  for (const type of [...STOPPABLE_EVENTS, ...TRAILING_EVENTS]) addEventListener(type, check, true);
  watchForRestyling();
  guard = { accepts, slipped, verdict: null, expires: performance.now() + GUARD_MS, events: [] };
}

const heardEvents = () => guard?.events ?? [];

function disarm() {
  const verdict = guard?.verdict ?? null;
  guard = null;
  return verdict;
}

/**
 * Waits until the whole input has hit and the page has reacted, or else for `hurry`. A guard that
 * is stopping events can't tell ours from the user's, so only the server can say when it is done.
 * @param {{event: string, count: number}} ending
 */
async function inputOver({ event, count }) {
  const own = guard;
  if (!own) return;
  await new Promise((resolve) => {
    let isOver = false;
    const heard = () => {
      if (isOver || own.verdict !== "hit") return;
      isOver = own.events.filter(({ type }) => type === event).length >= count;
      // The second task comes after any that the page's own handlers queue.
      if (isOver) nextTask().then(nextTask).then(resolve);
    };
    own.waiter = { heard, hurry: () => resolve(undefined) };
    heard();
  });
  if (guard !== own) throw new Refusal("refused", "later input has begun");
}

const hurry = () => guard?.waiter?.hurry();
