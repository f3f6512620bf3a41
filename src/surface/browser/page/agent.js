// What the server calls. It runs in an isolated world, which the page's own scripts cannot reach.

import { aim, aimThroughFrame, highlight } from "./aim.js";
import { watchAlerts } from "./alerts.js";
import { collectRows } from "./collect.js";
import {
  assign,
  choose,
  copyCode,
  describeFocus,
  finishEdit,
  guardAroundFrame,
  noteTail,
  offerPaste,
  selectText,
  takeFocus,
} from "./edit.js";
import { locatedNode, resolve } from "./entries.js";
import { disarm, hurry, inputOver } from "./guard.js";
import { markdownOf } from "./markdown.js";
import { hasNoNamesake } from "./namesakes.js";
import { enterFrame, listedBy, query, saveMedia } from "./query.js";
import { read } from "./read.js";
import { watchOwnInput } from "./records.js";
import { Refusal } from "./refusal.js";
import { isSeen, seenText } from "./seen.js";
import { settle } from "./settle.js";
import { reaction } from "./timing.js";
import { measureViewport, scrollAround } from "./viewport.js";
import { hearRequests, world } from "./world.js";

/** @import { Call } from "./protocol.js" */

export { adoptRoot, takeUnexamined } from "./examined.js";
export { adoptListeners } from "./pressable.js";

watchOwnInput();
watchAlerts();
hearRequests();

/**
 * @param {Call} call
 * @returns {unknown}
 */
function dispatch(call) {
  switch (call.method) {
    case "read":
      return read();
    case "settle":
      return settle(call.scrolled, call.next).then(() => call.call && dispatch(call.call));
    case "awaitReaction":
      return reaction();
    case "text":
      return markdownOf(call.id);
    case "query":
      return query(call.steps, call.property, call.limit);
    case "hasNoNamesake":
      return hasNoNamesake(call.id);
    case "enterFrame":
      return enterFrame(call.id);
    case "listed":
      return listedBy(call.steps, call.inside);
    case "choose":
      return choose(call.id, call.choices);
    case "saveMedia":
      return saveMedia(call.id);
    case "collectRows":
      return collectRows(call.id, call.limit);
    case "copyCode":
      return copyCode(call.id);
    case "viewport":
      return measureViewport();
    case "address":
      return [location.href, document.title.toWellFormed()];
    case "seenText":
      return seenText(call.id).toWellFormed();
    case "isSeen":
      return isSeen(resolve(call.id).node);
    case "aim":
      return aim(call.id, call.approach, call.words);
    case "aimThroughFrame":
      return aimThroughFrame(call.id, call.point, call.presses);
    case "highlight":
      return highlight(call.id);
    case "scroll":
      return scrollAround(call.id, call.vertical, call.pages);
    case "afterInput":
      return inputOver(call.last, call.next.method === "finishEdit").then(() =>
        dispatch(call.next),
      );
    case "hurry":
      return hurry();
    case "disarm":
      return disarm();
    case "focus":
      return takeFocus(call.id, call.purpose, call.retry);
    case "guardAroundFrame":
      return guardAroundFrame(call.id);
    case "describeFocus":
      return describeFocus();
    case "noteTail":
      return noteTail();
    case "finishEdit":
      return finishEdit(call.text, call.replaces);
    case "assign":
      return assign(call.id, call.values);
    case "offerPaste":
      return offerPaste(call.text);
    case "selectText":
      return selectText(call.id, call.start, call.end);
  }
}

/** @param {Call} request */
export async function call(request) {
  world.usedAt = performance.now();
  try {
    return { Ok: (await dispatch(request)) ?? null };
  } catch (error) {
    if (error instanceof Refusal) return { Err: { reason: error.reason, message: error.message } };
    throw error;
  }
}

/** @param {number} id */
export const node = (id) => resolve(id).subject;

/** @param {number[]} ids */
export const nodes = (ids) => ids.map((id) => locatedNode(id) ?? node(id));
