// Built from page/ by scripts/bundle.
var exported = (() => {
  // page/stoppable.js
  var STOPPABLE_EVENTS = [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "auxclick",
    "dblclick",
    "contextmenu",
    "keydown",
    "beforeinput"
  ];

  // page/constants.js
  var BINDING = "jevBotTell";
  var REQUEST_EVENT = "jev-bot-request";

  // page/world.js
  var world = (
    /** @type {World & Record<string, unknown>} */
    globalThis
  );
  var IN_USE_MS = 2e4;
  var PASTE_MS = 1e3;
  function tell(news) {
    const binding = world[BINDING];
    if (typeof binding === "function") binding(JSON.stringify(news));
  }
  function hearRequests() {
    if (world.usedAt !== void 0) return;
    world.usedAt = 0;
    addEventListener(REQUEST_EVENT, (event) => {
      const request = (
        /** @type {CustomEvent} */
        event.detail
      );
      if (request === "print" && performance.now() - (world.usedAt ?? 0) > IN_USE_MS) return;
      const isOurPaste = performance.now() - (world.pastedAt ?? -Infinity) < PASTE_MS;
      if (request === "clipboard" && isOurPaste) return event.preventDefault();
      if (request === "print") event.preventDefault();
      tell({ request });
    });
  }

  // page/first.js
  for (const type of STOPPABLE_EVENTS)
    addEventListener(type, (event) => world.hearFirst?.(event), true);
  hearRequests();
})();
