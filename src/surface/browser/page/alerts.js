// Telling the server of alerts, so that one which comes and goes between two reads is not missed.

import { clean } from "./dom.js";
import { textOf } from "./semantics.js";
import { tell } from "./world.js";

const LIVE = "[role=alert],[role=status],[aria-live=assertive],[aria-live=polite]";
/** More text than this is a part of the page that announces its changes, not a message. */
const MAX_CHARS = 300;

/** The text of each alert that is showing. @type {Map<Element, string>} */
const showing = new Map();

/** @param {Element} alert */
function messageOf(alert) {
  const isShort = alert.isConnected && alert.textContent.length < MAX_CHARS * 4;
  // A region that is only for screen readers has no width to speak of.
  const isSeen = isShort && alert.checkVisibility() && alert.getBoundingClientRect().width !== 1;
  return isSeen ? clean(textOf(alert), MAX_CHARS) : "";
}

/** @param {Iterable<Element>} alerts */
function check(alerts) {
  for (const alert of alerts) {
    const [was, now] = [showing.get(alert) ?? "", messageOf(alert)];
    if (now === was) continue;
    if (was) tell({ alertWent: was });
    if (now) tell({ alertCame: now });
    if (now) showing.set(alert, now);
    else showing.delete(alert);
  }
}

/** An animation can hide one with no change to the document. */
export const recheckAlerts = () => check([...showing.keys()]);

export function watchAlerts() {
  const observer = new MutationObserver((records) => {
    const alerts = new Set(showing.keys());
    for (const { target, addedNodes } of records) {
      const around = (target instanceof Element ? target : target.parentElement)?.closest(LIVE);
      if (around) alerts.add(around);
      for (const node of addedNodes) {
        if (!(node instanceof Element)) continue;
        if (node.matches(LIVE)) alerts.add(node);
        else if (node.firstElementChild)
          node.querySelectorAll(LIVE).forEach((it) => alerts.add(it));
      }
    }
    check([...alerts].filter((alert) => !alert.querySelector(LIVE) || showing.has(alert)));
  });
  const attributeFilter = ["class", "hidden", "style"];
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter,
  });
}
