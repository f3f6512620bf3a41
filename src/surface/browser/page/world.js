// The global object of our isolated world, which `first.js` and the agent share.

import { BINDING, REQUEST_EVENT } from "./constants.js";

/** @import { Telling } from "./protocol.js" */

/**
 * @typedef {object} World
 * @property {(event: Event) => void} [hearFirst] Hears an event before the page does.
 * @property {number} [usedAt] When the server last called, or else when the document began.
 * @property {number} [pastedAt] When we last offered the page a paste.
 */

export const world = /** @type {World & Record<string, unknown>} */ (globalThis);

/** For longer than this after our last call, printing is taken to be the user's own doing. */
const IN_USE_MS = 20_000;
const PASTE_MS = 1000;

/** @param {Telling} news */
export function tell(news) {
  const binding = world[BINDING];
  if (typeof binding === "function") binding(JSON.stringify(news));
}

/**
 * Hears from `hooks.js` what the page asks of the browser. The print dialog would stop the page. An
 * editor that gets our paste may ask for the user's clipboard too, and wait for a prompt.
 */
export function hearRequests() {
  if (world.usedAt !== undefined) return;
  world.usedAt = 0;
  addEventListener(REQUEST_EVENT, (event) => {
    const request = /** @type {CustomEvent} */ (event).detail;
    if (request === "print" && performance.now() - (world.usedAt ?? 0) > IN_USE_MS) return;
    const isOurPaste = performance.now() - (world.pastedAt ?? -Infinity) < PASTE_MS;
    if (request === "clipboard" && isOurPaste) return event.preventDefault();
    if (request === "print") event.preventDefault();
    tell({ request });
  });
}
