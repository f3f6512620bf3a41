// Runs among the page's own scripts, since DevTools has no event for printing or a permission prompt.

import { REQUEST_EVENT } from "./constants.js";

/** @import { BrowserRequest } from "./protocol.js" */

/** @type {[any, string, BrowserRequest][]} */
const HOOKS = [
  [globalThis, "print", "print"],
  [globalThis.Geolocation?.prototype, "getCurrentPosition", "location"],
  [globalThis.Geolocation?.prototype, "watchPosition", "location"],
  [globalThis.Notification, "requestPermission", "notifications"],
  [globalThis.MediaDevices?.prototype, "getUserMedia", "devices"],
  [globalThis.MediaDevices?.prototype, "getDisplayMedia", "screen"],
  [globalThis.Clipboard?.prototype, "read", "clipboard"],
  [globalThis.Clipboard?.prototype, "readText", "clipboard"],
];

for (const [owner, name, detail] of HOOKS) {
  if (typeof owner?.[name] !== "function") continue;
  owner[name] = new Proxy(owner[name], {
    apply(original, receiver, values) {
      const isStopped = !dispatchEvent(
        new CustomEvent(REQUEST_EVENT, { detail, cancelable: true }),
      );
      if (!isStopped) return Reflect.apply(original, receiver, values);
      if (detail === "clipboard") return Promise.reject(new DOMException("", "NotAllowedError"));
    },
  });
}
