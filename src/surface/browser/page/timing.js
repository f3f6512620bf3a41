// Waiting for the page's own tasks and frames.

/** How many timers and frames we have asked for ourselves. */
let ownRequests = 0;

/**
 * @param {(value?: unknown) => void} callback
 * @param {number} [ms]
 */
function startTimer(callback, ms) {
  ownRequests++;
  return setTimeout(callback, ms);
}

/** @param {FrameRequestCallback} callback */
function requestFrame(callback) {
  ownRequests++;
  return requestAnimationFrame(callback);
}

/**
 * A number that goes up whenever the page sets a timer or asks for a frame. The browser numbers
 * each kind in one sequence, the page's and ours together.
 */
export function countPageRequests() {
  const [timer, frame] = [startTimer(() => {}), requestFrame(() => {})];
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  return timer + frame - ownRequests;
}

/** @param {number} [ms] */
export const sleep = (ms) => new Promise((resolve) => startTimer(resolve, ms));
export const nextTask = () => sleep();

/** A hidden tab draws no frames, so a timer stands in. */
export const nextFrame = () =>
  new Promise((resolve) => {
    requestFrame(resolve);
    startTimer(resolve, 50);
  });
export const twoFrames = () => nextFrame().then(nextFrame);

/** Waits for the page to react. The second task comes after any that its own handlers queue. */
export const reaction = () => nextTask().then(nextTask);
