// The script's globals. Every method call is forwarded to the server, which gives it meaning.

/* global Deno, PLATFORM, inspect */

/**
 * @typedef {object} PendingCall
 * @property {string} line The encoded call.
 * @property {((argument: unknown) => unknown) | undefined} callback
 * @property {(value: unknown) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {Error} origin Made at the call site, so that a failure names the caller's line.
 *
 * @typedef {object} Cell
 * @property {PendingCall[]} calls In order. Only the first has been sent.
 * @property {Map<number, object>} timers
 * @property {boolean} displayed
 * @property {boolean} asking The server is waiting for a callback's answer.
 * @property {boolean} rejected A call has failed, and perhaps nothing is awaiting it.
 * @property {number} written
 * @property {{error: unknown} | undefined} failure
 * @property {() => void} wake
 */

const { core } = Deno;
const { op_receive, op_send, op_rewrite_cell, op_to_base64, op_from_base64 } = core.ops;
const { parse, stringify } = JSON;
const globalEval = eval;
const MAX_TEXT = 100_000;

/** @type {Cell | undefined} */
let cell;
let cellCount = 0;
let timerCount = 0;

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

/** @param {object} event */
const send = (event) => op_send(stringify(event, encodeValue));

/**
 * @param {any} value
 * @param {boolean} [withFields]
 * @returns {unknown}
 */
function decode(value, withFields = true) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if ("$undefined" in value) return undefined;
  if ("$json" in value) return value.$json;
  if ("$bytes" in value) return op_from_base64(value.$bytes);
  if ("$handle" in value) return remote(value.$handle, value.fields);
  if (withFields) for (const key of Object.keys(value)) value[key] = decode(value[key], false);
  return value;
}

/**
 * An object whose missing properties are methods of the server's, which rejects unknown ones.
 * @param {string} receiver
 * @param {object} fields
 */
function remote(receiver, fields = {}) {
  return new Proxy(fields, {
    get(target, method) {
      if (typeof method === "symbol" || method in target) return Reflect.get(target, method);
      if (method === "then" || method === "toJSON") return undefined;
      return (/** @type {unknown[]} */ ...args) => call(receiver, method, args);
    },
  });
}

/**
 * @param {string} receiver
 * @param {string} method
 * @param {any[]} given
 */
function call(receiver, method, given) {
  const origin = new Error();
  return new Promise((resolve, reject) => {
    if (!cell || cell.failure) throw new Error(`${method} was not run: its js call has ended`);
    if (cell.asking) throw new Error(`${method} cannot be called from a confirm function`);
    const args = given.map((arg) => (arg === undefined ? { $undefined: true } : arg));
    const line = stringify({ type: "call", receiver, method, args }, encodeValue);
    const callback = given.map((arg) => arg?.confirm).find((arg) => typeof arg === "function");
    if (cell.calls.push({ line, callback, resolve, reject, origin }) === 1) op_send(line);
  });
}

/**
 * Settles the call that was sent. Calls queued behind a failure relied on its success.
 * @param {Cell} current
 * @param {any} command
 */
function settle(current, command) {
  const done = current.calls.shift();
  if (command.type === "return") {
    current.displayed ||= command.displayed;
    done?.resolve(decode(command.value));
  } else {
    current.rejected = true;
    done?.reject(Object.assign(done.origin, command.error));
    const message = `Not run, because an earlier call failed: ${command.error.message}`;
    for (const skipped of current.calls.splice(0)) {
      skipped.reject(Object.assign(skipped.origin, { message, code: "cancelled" }));
    }
  }
  if (current.failure) current.calls.length = 0;
  if (current.calls.length) op_send(current.calls[0].line);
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
    yes = (await current.calls[0].callback?.(argument)) === true;
  } catch (error) {
    fail(error);
  }
  current.asking = false;
  send({ type: "answer", yes });
}

/** @param {unknown[]} values */
function write(...values) {
  if (!cell) return;
  const text = values.map((value) => inspect(value)).join(" ");
  cell.written += text.length + 1;
  if (cell.written > MAX_TEXT + 1)
    throw new RangeError("A call can display 100,000 characters at most");
  cell.displayed = true;
  send({ type: "write", text });
}

/** @param {unknown} error */
function fail(error) {
  if (!cell) return;
  cell.failure ??= { error };
  cell.wake();
}

/**
 * @param {unknown} error
 * @param {string} cellName
 */
function describe(error, cellName) {
  try {
    if (!(error instanceof Error)) return `Uncaught ${inspect(error)}`;
    const frames = [...String(error.stack).matchAll(/\b(cell\d+):(\d+)/g)];
    const line = frames.find((frame) => frame[1] === cellName)?.[2];
    const name = "code" in error ? `[${error.code}]` : `${error.name}:`;
    return `${name} ${error.message}${line ? ` (line ${line})` : ""}`;
  } catch {
    return "Uncaught value that cannot be shown";
  }
}

/**
 * Through `eval`, because on QuickJS running a script walks the whole heap, and replaces words
 * such as "import.source(" even in strings. There `eval` takes the name of its caller's file.
 * @param {string} source
 * @param {string} name
 */
function evaluate(source, name) {
  const [caller] = core.compileFunction("return run(source)", `file:///${name}`, undefined, [
    "run",
    "source",
  ]);
  return caller(globalEval, `${source}\n//# sourceURL=${name}`);
}

const nextTurn = () =>
  new Promise((resolve) => core.createTimer(resolve, 1, undefined, false, true));

/** @param {string} code */
async function run(code) {
  const { Ok: source, Err: syntaxError } = parse(op_rewrite_cell(code));
  if (syntaxError) return send({ type: "done", error: syntaxError });

  const name = `cell${++cellCount}`;
  /** @type {Cell} */
  const current = {
    calls: [],
    timers: new Map(),
    displayed: false,
    asking: false,
    rejected: false,
    written: 0,
    failure: undefined,
    wake() {},
  };
  cell = current;
  /** @type {{value: unknown} | undefined} */
  let result;
  try {
    evaluate(source, name).then((value) => ((result = { value }), current.wake()), fail);
  } catch (error) {
    fail(error);
  }

  // Calls that were not awaited still finish before the cell does, and so do their failures.
  for (;;) {
    if (current.calls.length || !(result || current.failure)) {
      await new Promise((resolve) => (current.wake = () => resolve(undefined)));
    } else if (current.rejected && !current.failure) {
      current.rejected = false;
      // The engine reports an unhandled rejection after that turn's timers.
      await nextTurn().then(nextTurn);
    } else {
      break;
    }
  }
  try {
    if (!current.failure && !current.displayed && result?.value !== undefined) write(result.value);
  } catch (error) {
    fail(error);
  }
  cell = undefined;
  current.timers.forEach((timer) => core.cancelTimer(timer));
  send({
    type: "done",
    error: current.failure && describe(current.failure.error, name).slice(0, MAX_TEXT),
  });
}

/**
 * @param {boolean} repeats
 * @returns {(callback: (...args: unknown[]) => void, delay?: number, ...args: unknown[]) => number}
 */
const startTimer =
  (repeats) =>
  (callback, delay, ...args) => {
    if (typeof callback !== "function") throw new TypeError("A timer needs a function");
    const id = ++timerCount;
    const fire = () => {
      if (!repeats) cell?.timers.delete(id);
      try {
        callback(...args);
      } catch (error) {
        fail(error);
      }
    };
    cell?.timers.set(id, core.createTimer(fire, delay, undefined, repeats, true));
    return id;
  };

/** @param {number} id */
function stopTimer(id) {
  const timer = cell?.timers.get(id);
  if (timer) core.cancelTimer(timer);
  cell?.timers.delete(id);
}

core.setUnhandledPromiseRejectionHandler(
  (/** @type {unknown} */ _promise, /** @type {unknown} */ reason) => (fail(reason), true),
);
core.setReportExceptionCallback(fail);
for (const name of ["Deno", "__bootstrap", "WebAssembly"]) Reflect.deleteProperty(globalThis, name);
Object.assign(globalThis, {
  cua: remote("cua", {
    clipboard: remote("clipboard"),
    computer: remote("computer", { target: PLATFORM }),
  }),
  nodeRepl: remote("nodeRepl", {
    write: (/** @type {unknown} */ value) => Promise.resolve(write(value)),
  }),
  console: new Proxy({}, { get: () => write }),
  setTimeout: startTimer(false),
  setInterval: startTimer(true),
  clearTimeout: stopTimer,
  clearInterval: stopTimer,
});

(async () => {
  send({ type: "ready" });
  for (;;) {
    const command = parse(await op_receive());
    if (command.type === "run") run(command.code);
    else if (cell && command.type === "ask") answer(cell, command.argument);
    else if (cell) settle(cell, command);
  }
})();
