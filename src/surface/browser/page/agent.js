// The object that the server calls. It is the value of the whole script.

/* global Refusal, read, resolve, currentRoute, elementAt, lineageOf, takeSuspects, adoptRoot, aim, aimThroughFrame, disarm, inputOver, hurry, settle, highlight, takeFocus, guardAroundFrame, describeFocus, noteTail, finishEdit, assign, offerPaste, selectText, scrollAround */
/* exported agent */

/** Its size, and text that changes when what it shows has navigated or scrolled. */
function measureViewport() {
  const parts = [0.1, 0.5, 0.9];
  const panes = parts.flatMap((across) =>
    parts.map((down) =>
      lineageOf(elementAt(across * innerWidth, down * innerHeight)).reduce(
        (scrolled, node) => scrolled + node.scrollTop,
        0,
      ),
    ),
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
  disarm,
  after: (ending, method, args) => inputOver(ending).then(() => methods[method](...args)),
  hurry,
  highlight,
  focus: takeFocus,
  guardAroundFrame,
  describeFocus,
  noteTail,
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
