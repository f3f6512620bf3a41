// The parts of `tab.playwright` that must answer at once, or that run the script's own functions.
//
// A locator only notes how it was narrowed. The server gives that its meaning when it is used.

/* global call, encodeArgument, parse, remote, stringify, setTimeout */
/* exported locatorReceivers, tabParts */

/** @typedef {{method: string, args: unknown[]}[]} Chain */

const FINDING =
  "locator frameLocator getByRole getByText getByLabel getByPlaceholder getByTestId getByAltText getByTitle".split(
    " ",
  );
const NARROWING = [...FINDING, ..."contentFrame filter and or first last nth".split(" ")];

/** @type {WeakMap<object, {handle: unknown, chain: Chain}>} */
const locatorReceivers = new WeakMap();

/**
 * @param {string[]} names
 * @param {unknown} handle
 * @param {Chain} chain
 * @returns {Record<string, (...args: unknown[]) => object>}
 */
function narrowers(names, handle, chain) {
  /**
   * The arguments are copied, since the script may go on to change them.
   * @param {string} method
   */
  const narrower =
    (method) =>
    (/** @type {unknown[]} */ ...args) =>
      locatorOf(handle, [...chain, { method, args: parse(stringify(args, encodeArgument)) }]);
  return Object.fromEntries(names.map((method) => [method, narrower(method)]));
}

/**
 * @param {unknown} handle
 * @param {Chain} chain
 */
function locatorOf(handle, chain) {
  const methods = narrowers(NARROWING, handle, chain);
  /** @returns {Promise<object[]>} */
  const all = async () =>
    Array.from({ length: await locator.count() }, (_, index) => methods.nth(index));
  const locator = remote({ locator: { handle, chain } }, {}, { ...methods, all });
  locatorReceivers.set(locator, { handle, chain });
  return locator;
}

async function saveAs() {
  throw new Error("A download is saved already, and can't be moved. Its path() says where it is.");
}

/** @param {unknown} handle */
function pageOf(handle) {
  const receiver = { playwright: handle };
  return remote(
    receiver,
    {},
    {
      ...narrowers(FINDING, handle, []),
      keyboard: remote({ keyboard: handle }),
      mouse: remote({ mouse: handle }),
      /** @param {number} ms */
      waitForTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
      /**
       * @param {() => unknown} action
       * @param {unknown} [options]
       */
      async expectNavigation(action, options) {
        if (typeof action !== "function")
          throw new TypeError("expectNavigation takes the function that navigates");
        const arrival = call(receiver, "expectNavigation", [options]);
        return (await Promise.all([arrival, (async () => action())()]))[1];
      },
      /** @param {unknown[]} args */
      async waitForEvent(...args) {
        if (args[0] === "popup")
          return (await call({ handle }, "waitForWindow", args.slice(1))).playwright;
        const event = await call(receiver, "waitForEvent", args);
        if (args[0] === "download")
          return { path: async () => event.path, suggestedFilename: () => event.name, saveAs };
        if (args[0] === "filechooser")
          return remote(
            { chooser: { handle, id: event.id } },
            {},
            { isMultiple: () => event.isMultiple },
          );
        return event;
      },
    },
  );
}

/** @param {unknown} handle */
const tabParts = (handle) => ({ playwright: pageOf(handle), dev: remote({ dev: handle }) });
