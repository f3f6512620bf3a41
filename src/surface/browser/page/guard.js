// Watching trusted input, and stopping any that arrives at the wrong element.
//
// One input goes like this:
// 1. `aim` or `takeFocus` calls `arm`, with a test of where the input must arrive.
// 2. The server asks `inputOver` ahead of the input, which saves a round trip, and sends the input.
// 3. Each event is checked twice: before any listener of the page, and again after those on the
//    window, which may have moved the focus.
// 4. `inputOver` ends when all of the input has hit. Otherwise the server calls `hurry` once the
//    browser has acknowledged the input.
// 5. `disarm` stands the guard down and gives its verdict.

import { Refusal } from "./refusal.js";
import { watchForRestyling } from "./settle.js";
import { STOPPABLE_EVENTS } from "./stoppable.js";
import { reaction } from "./timing.js";
import { world } from "./world.js";

/** @import { Arrival, LastEvent } from "./protocol.js" */

/**
 * @typedef {object} Guard
 * @property {(event: Event) => boolean} accepts
 * @property {() => boolean} slipped Whether the element has moved from under the press, become another
 *   record's, or lost the focus.
 * @property {Arrival | null} verdict
 * @property {number} expires So that a lost server never blocks the user's own input.
 * @property {Event[]} events Those that have arrived.
 * @property {Event} [approved] The event that the first check let through.
 * @property {{heard: () => void, hurry: () => void}} [waiter]
 */

const GUARD_MS = 2000;
/** These say nothing of where input was aimed, and cannot be cancelled to any effect. */
const TRAILING_EVENTS = ["input", "keyup"];

/** @type {Guard | null} */
let armed = null;

/**
 * The guard, if it should look at this event.
 * @param {Event} event
 */
function guardFor(event) {
  if (!armed || !event.isTrusted) return null;
  if (performance.now() <= armed.expires) return armed;
  // This event gets through, so the input must not be sent again.
  if (armed.verdict === "miss") armed.verdict = "overheard";
  return null;
}

/**
 * @param {Guard} guard
 * @param {Event} event
 */
function stopIfAstray(guard, event) {
  const { type } = event;
  if (guard.verdict === "hit" && (type === "pointerup" || type === "keydown") && guard.slipped())
    guard.verdict = "slipped";
  const isAstray =
    guard.verdict === "slipped"
      ? type === "click" || type === "keydown"
      : guard.verdict === "miss" || guard.verdict === "overheard";
  if (!isAstray) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
function checkFirst(event) {
  const guard = guardFor(event);
  if (!guard) return;
  if (!guard.verdict && guard.accepts(event)) guard.approved = event;
  // An earlier event got through, and a listener of the page kept it from the second check.
  else guard.verdict ??= guard.approved ? "overheard" : "miss";
  stopIfAstray(guard, event);
}

/**
 * The verdict on the first event of an input, which the page's listeners on the window have heard.
 * @param {Guard} guard
 * @param {Event} event
 * @returns {Arrival}
 */
function judge(guard, event) {
  const wasApproved = guard.approved === event;
  // A press keeps the target that it had, but text goes wherever the focus is by now.
  if ((wasApproved && event instanceof MouseEvent) || guard.accepts(event)) return "hit";
  return wasApproved && event.type === "beforeinput" ? "miss" : "overheard";
}

/** @param {Event} event */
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

/**
 * Until `disarm`, the first press or edit must satisfy `accepts`, or it is stopped.
 * @param {Guard["accepts"]} accepts
 * @param {Guard["slipped"]} slipped
 */
export function arm(accepts = () => false, slipped = () => false) {
  world.hearFirst = checkFirst;
  for (const type of [...STOPPABLE_EVENTS, ...TRAILING_EVENTS])
    addEventListener(type, checkAgain, true);
  watchForRestyling();
  armed = { accepts, slipped, verdict: null, expires: performance.now() + GUARD_MS, events: [] };
}

export const heardEvents = () => armed?.events ?? [];

export function disarm() {
  const verdict = armed?.verdict ?? null;
  armed = null;
  return verdict;
}

/**
 * Waits until the whole input has hit and the page has reacted, or else for `hurry`. A guard that
 * is stopping events can't tell ours from the user's, so only the server can say when it is done.
 * @param {LastEvent} last
 * @param {boolean} readsBack Whether even `hurry` must wait for the page to react.
 */
export async function inputOver({ event, count }, readsBack) {
  const own = armed;
  if (!own) return;
  await new Promise((resolve) => {
    let isOver = false;
    const finish = () => {
      if (!isOver) reaction().then(resolve);
      isOver = true;
    };
    const heard = () => {
      const arrived = own.events.filter(({ type }) => type === event).length;
      if (own.verdict === "hit" && arrived >= count) finish();
    };
    const hurry = () => (readsBack && own.verdict === "hit" ? finish() : resolve(undefined));
    own.waiter = { heard, hurry };
    heard();
  });
  if (armed !== own) throw new Refusal("unfit", "later input has begun");
}

export const hurry = () => armed?.waiter?.hurry();
