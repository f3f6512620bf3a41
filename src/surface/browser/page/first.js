// Runs in each new document before the page's own scripts. Listeners are called in the order in
// which they were added, so this is the only way to stop an event before the page hears of it.

import { STOPPABLE_EVENTS } from "./stoppable.js";
import { hearRequests, world } from "./world.js";

for (const type of STOPPABLE_EVENTS)
  addEventListener(type, (event) => world.hearFirst?.(event), true);
hearRequests();
