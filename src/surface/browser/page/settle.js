// Waiting for a document to finish reacting to input.

import { isBackdrop } from "./dialogs.js";
import { countPageRequests, nextTask, sleep, twoFrames } from "./timing.js";

/** @import { Next } from "./protocol.js" */

const QUIET_MS = 12;
const SETTLE_MS = 300;

/** Whether input has added or restyled an element. Pop-ups begin so, and show some frames later. */
let isRestyled = false;
const restyling = new MutationObserver((records) => {
  isRestyled = records.some(
    ({ type, addedNodes }) =>
      type === "attributes" || [...addedNodes].some((node) => node instanceof Element),
  );
  if (isRestyled) restyling.disconnect();
});

/** The page's count of timers and frames before the input that is yet to be waited for. @type {number | null} */
let requestsBefore = null;

export function watchForRestyling() {
  requestsBefore ??= countPageRequests();
  if (isRestyled) return;
  const attributeFilter = ["class", "style", "hidden", "aria-expanded"];
  restyling.observe(document, { subtree: true, childList: true, attributeFilter });
}

/**
 * Lets queued tasks run, then waits for as long as the document keeps changing, within a bound.
 * @param {boolean} scrolled Scrolling has its effects only once a frame is drawn.
 * @param {Next} next
 */
export async function settle(scrolled, next) {
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  const end = performance.now() + SETTLE_MS;
  // A page that has put nothing off has finished reacting, though it has yet to be drawn.
  const skipsFrames = next === "input" && requestsBefore === countPageRequests();
  if (scrolled || (isRestyled && !skipsFrames)) await twoFrames();
  await nextTask();
  while ((changed || isFadingIn()) && performance.now() < end) {
    changed = false;
    await (isRestyled ? twoFrames() : sleep(QUIET_MS));
  }
  observer.disconnect();
  restyling.disconnect();
  // The read at the end of a batch still waits for the frames that were skipped.
  isRestyled &&= skipsFrames;
  requestsBefore = null;
}

/** Text that is still transparent would be taken for hidden, and a dialog may follow its backdrop. */
function isFadingIn() {
  return document.getAnimations().some(({ effect, playState, currentTime }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
    const isAwaited =
      Number(currentTime) < 20 ||
      (effect.target && effect.getTiming().iterations === 1 && isBackdrop(effect.target));
    return (
      isAwaited &&
      effect.getKeyframes().some((frame) => "opacity" in frame || "visibility" in frame)
    );
  });
}
