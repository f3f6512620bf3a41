// Waiting for a document to finish reacting to input.

/* global read */
/* exported nextTask, nextFrame, twoFrames, watchForRestyling, settle */

const QUIET_MS = 12;
const SETTLE_MS = 300;

/** @param {number} [ms] */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const nextTask = () => sleep();

/** A hidden tab draws no frames, so a timer stands in. */
const nextFrame = () =>
  new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 50);
  });
const twoFrames = () => nextFrame().then(nextFrame);

/** Whether input has added or restyled an element. Pop-ups begin so, and show some frames later. */
let isRestyled = false;
const restyling = new MutationObserver((records) => {
  isRestyled = records.some(
    ({ type, addedNodes }) =>
      type === "attributes" || [...addedNodes].some((node) => node instanceof Element),
  );
  if (isRestyled) restyling.disconnect();
});

function watchForRestyling() {
  if (isRestyled) return;
  const attributeFilter = ["class", "style", "hidden", "aria-expanded"];
  restyling.observe(document, { subtree: true, childList: true, attributeFilter });
}

/**
 * Lets queued tasks run, then waits for as long as the document keeps changing, within a bound.
 * @param {boolean} scrolled Scrolling has its effects only once a frame is drawn.
 * @param {boolean} reads Whether to give the content then.
 */
async function settle(scrolled, reads) {
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  const end = performance.now() + SETTLE_MS;
  if (scrolled || isRestyled) await twoFrames();
  await nextTask();
  while ((changed || isFadingIn()) && performance.now() < end) {
    changed = false;
    await (isRestyled ? twoFrames() : sleep(QUIET_MS));
  }
  observer.disconnect();
  restyling.disconnect();
  isRestyled = false;
  return reads ? read() : null;
}

/** Text that is still transparent would be taken for hidden. */
function isFadingIn() {
  return document.getAnimations().some(({ effect, playState, currentTime }) => {
    const isStarting = playState === "running" && Number(currentTime) < 20;
    return (
      isStarting &&
      effect instanceof KeyframeEffect &&
      effect.getKeyframes().some((frame) => "opacity" in frame || "visibility" in frame)
    );
  });
}
