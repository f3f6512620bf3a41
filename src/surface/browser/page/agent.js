// The object that the server calls. It is the value of the whole script.

/* global Refusal, read, resolve, currentRoute, elementAt, parentOf, takeSuspects, adoptRoot, aim, aimThroughFrame, arm, disarm, inputOver, hurry, nextTask, highlight, nextFrame, takeFocus, describeFocus, finishEdit, assign, offerPaste, selectText, scrollAround */
/* exported agent */

const QUIET_MS = 12;
const SETTLE_MS = 300;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Lets queued tasks run, then waits for as long as the document keeps changing, within a bound.
 * @param {boolean} drawn Scrolling has its effects only once a frame is drawn.
 * @param {boolean} reads Whether to give the content then.
 */
async function settle(drawn, reads) {
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  if (drawn) await nextFrame().then(nextFrame);
  await nextTask();
  const end = performance.now() + SETTLE_MS;
  while ((changed || isFadingIn()) && performance.now() < end) {
    changed = false;
    await sleep(QUIET_MS);
  }
  observer.disconnect();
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

/** Its size, and text that changes when what it shows has navigated or scrolled. */
function measureViewport() {
  const parts = [0.1, 0.5, 0.9];
  const panes = parts.flatMap((across) =>
    parts.map((down) => {
      let scrolled = 0;
      for (
        let node = elementAt(across * innerWidth, down * innerHeight);
        node;
        node = parentOf(node)
      )
        scrolled += node.scrollTop;
      return scrolled;
    }),
  );
  return {
    size: [innerWidth, innerHeight],
    scroll: [scrollX, scrollY],
    content: `${currentRoute()} ${panes}`,
  };
}

const address = () => [location.href, document.title.toWellFormed()];

/** @type {Record<string, (...args: any[]) => unknown>} */
const methods = {
  read,
  settle,
  viewport: measureViewport,
  address,
  aim,
  aimThroughFrame,
  arm,
  disarm,
  after: (ending, method, args) => inputOver(ending).then(() => methods[method](...args)),
  hurry,
  highlight,
  focus: takeFocus,
  describeFocus,
  finishEdit,
  assign,
  offerPaste,
  selectText,
  scroll: scrollAround,
};

const agent = {
  /**
   * @param {string} method
   * @param {unknown[]} args
   */
  async call(method, args) {
    try {
      return { Ok: (await methods[method](...args)) ?? null };
    } catch (error) {
      if (error instanceof Refusal) return { Err: { code: error.code, message: error.message } };
      throw error;
    }
  },
  /** @param {number} id */
  node: (id) => resolve(id).subject,
  takeSuspects,
  adoptRoot,
};
