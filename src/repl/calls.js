// Forwards method calls to the server, and decides which may overlap.
//
// Calls on one tab stay in order, and overlap those on other tabs. A call on anything else runs
// alone, in its place among all of them. A call that is only waiting holds up nothing.

/* global cell, fail, stringify, locatorReceivers, op_from_base64, op_send, op_to_base64, tabParts */
/* exported answer, call, encodeArgument, outrun, remote, send, settle, standAside */

/**
 * @typedef {object} PendingCall
 * @property {string} line The encoded call.
 * @property {unknown} lane Calls in one lane keep their order. One with no lane runs alone.
 * @property {boolean} isSent
 * @property {boolean} isOutrun It was in a race that has been decided, so nothing needs its result.
 * @property {((argument: unknown) => unknown) | undefined} callback
 * @property {(value: unknown) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {Error} origin Made at the call site, so that a failure names the caller's line.
 */

/** How far down the queue calls may overlap. */
const MAX_OVERLAP = 64;

let callCount = 0;

/**
 * @param {unknown} _key
 * @param {unknown} value
 */
function encodeValue(_key, value) {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "function") return { $function: String(value) };
  if (typeof value === "number" && !Number.isFinite(value))
    throw new TypeError(`${value} is not a usable number`);
  if (value instanceof Uint8Array) return { $bytes: op_to_base64(value) };
  return value;
}

/**
 * A property that is `undefined` is kept, because leaving it out would widen a selector.
 * @this {unknown}
 * @param {unknown} key
 * @param {any} value
 */
function encodeArgument(key, value) {
  if (value === undefined && !Array.isArray(this)) return { $undefined: true };
  if (value instanceof RegExp) return { $regexp: value.source, flags: value.flags };
  if (locatorReceivers.has(value)) return { $locator: locatorReceivers.get(value) };
  return encodeValue(key, value);
}

/** @param {object} event */
const send = (event) => op_send(stringify(event, encodeValue));

/** Makes again what JSON lacks, in the order of `Kind` in the page's `result.js`. */
const REVIVERS = [Number, BigInt, (/** @type {string} */ text) => new Date(text)];

/**
 * @param {unknown} data
 * @param {[(string | number)[], number][]} [kinds] The places in it that hold something else as text.
 */
function revive(data, kinds = []) {
  const root = [data];
  for (const [path, kind] of kinds) {
    const [keys, last] = [[0, ...path].slice(0, -1), path.at(-1) ?? 0];
    const holder = keys.reduce((/** @type {any} */ outer, key) => outer?.[key], root);
    // A secret has been masked, and stays text.
    if (typeof holder?.[last] === "string" && !holder[last].includes("•"))
      holder[last] = REVIVERS[kind](holder[last]);
  }
  return root[0];
}

/**
 * @param {any} value
 * @param {boolean} [withFields]
 * @returns {unknown}
 */
function decode(value, withFields = true) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if ("$undefined" in value) return undefined;
  if ("$json" in value) return revive(value.$json, value.kinds);
  if ("$bytes" in value) return op_from_base64(value.$bytes);
  if ("$handle" in value) {
    const parts = value.$handle.handle?.tab ? tabParts(value.$handle.handle) : {};
    return remote(value.$handle, value.fields, parts);
  }
  if (withFields) for (const key of Object.keys(value)) value[key] = decode(value[key], false);
  return value;
}

/**
 * An object whose missing properties are methods of the server's, which rejects unknown ones.
 * @param {unknown} receiver
 * @param {object} fields
 * @param {object} unlisted Properties that are not shown when it is printed.
 * @returns {any}
 */
function remote(receiver, fields = {}, unlisted = {}) {
  return new Proxy(fields, {
    get(target, method) {
      if (typeof method === "symbol" || method in target) return Reflect.get(target, method);
      if (method in unlisted) return Reflect.get(unlisted, method);
      if (method === "then" || method === "toJSON") return undefined;
      return (/** @type {unknown[]} */ ...args) => call(receiver, method, args);
    },
  });
}

/**
 * @param {any} receiver The name of a global, or `{kind: handle}`.
 * @param {string} method
 */
function laneOf(receiver, method) {
  if (typeof receiver === "string") return method === "createBrowserTab" ? Symbol() : undefined;
  const [inner] = Object.values(receiver);
  return (inner.handle ?? inner).tab;
}

/**
 * @param {unknown} receiver
 * @param {string} method
 * @param {any[]} given
 * @returns {Promise<any>}
 */
function call(receiver, method, given) {
  const origin = new Error();
  return new Promise((resolve, reject) => {
    if (!cell || cell.failure) throw new Error(`${method} was not run: its js call has ended`);
    if (cell.asking) throw new Error(`${method} cannot be called from a confirm function`);
    const id = ++callCount;
    const args = given.map((arg) => (arg === undefined ? { $undefined: true } : arg));
    const line = stringify({ type: "call", id, receiver, method, args }, encodeArgument);
    const callback = given
      .map((arg) => arg && Object.hasOwn(arg, "confirm") && arg.confirm)
      .find((arg) => typeof arg === "function");
    const lane = callback ? undefined : laneOf(receiver, method);
    const states = { isSent: false, isOutrun: false };
    cell.calls.set(id, { line, lane, callback, resolve, reject, origin, ...states });
    sendDue(cell);
  });
}

/** @param {Cell} current */
function sendDue(current) {
  const busy = new Set();
  let position = 0;
  for (const [id, pending] of current.calls) {
    if (current.failure && !pending.isSent) {
      current.calls.delete(id);
      continue;
    }
    const isAlone = pending.lane === undefined;
    if ((isAlone && position > 0) || ++position > MAX_OVERLAP) return;
    if (!pending.isSent && !busy.has(pending.lane)) {
      pending.isSent = true;
      op_send(pending.line);
    }
    if (isAlone) return;
    busy.add(pending.lane);
  }
}

/**
 * @param {Cell} current
 * @param {number} id
 */
function standAside(current, id) {
  const pending = current.calls.get(id);
  if (!pending) return;
  current.calls.delete(id);
  current.waits.set(id, pending);
  sendDue(current);
  current.wake();
}

/**
 * The calls that were queued behind a failure relied on its success.
 * @param {Cell} current
 * @param {PendingCall} failed
 */
function cancelBehind(current, failed) {
  const message = `Not run, because an earlier call failed: ${failed.origin.message}`;
  let isBehind = failed.lane === undefined;
  for (const [id, pending] of current.calls) {
    isBehind ||= pending.lane === undefined;
    if (!isBehind && pending.lane !== failed.lane) continue;
    current.calls.delete(id);
    pending.reject(Object.assign(pending.origin, { message, code: "cancelled" }));
  }
}

/**
 * @param {Cell} current
 * @param {any} reply
 */
function settle(current, reply) {
  const done = current.calls.get(reply.id) ?? current.waits.get(reply.id);
  if (!done) return;
  const heldItsLane = current.calls.delete(reply.id);
  current.waits.delete(reply.id);
  if (reply.type === "return") {
    current.displayed ||= reply.displayed;
    done.resolve(decode(reply.value));
  } else {
    current.rejected = true;
    done.reject(Object.assign(done.origin, reply.error));
    if (heldItsLane) cancelBehind(current, done);
  }
  sendDue(current);
  current.wake();
}

/**
 * @param {Cell} current
 * @param {unknown} argument
 */
async function answer(current, argument) {
  let yes = false;
  current.asking = true;
  try {
    yes = (await current.calls.values().next().value?.callback?.(argument)) === true;
  } catch (error) {
    if (current === cell) fail(error);
  }
  current.asking = false;
  if (current === cell) send({ type: "answer", yes });
}

/**
 * Wraps `Promise.race` or `Promise.any`, so that a cell does not wait for the waits that lost.
 * @param {(promises: any) => Promise<any>} decide
 */
const outrun = (decide) => (/** @type {Iterable<unknown>} */ promises) => {
  const decided = decide.call(Promise, promises);
  const runners = cell ? [...cell.calls.values(), ...cell.waits.values()] : [];
  return decided.finally(() => runners.forEach((pending) => (pending.isOutrun = true)));
};
