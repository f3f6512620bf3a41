// Runs cells, and sets up the script's globals.

/* global Deno, PLATFORM, answer, inspect, installIntl, outrun, remote, send, settle, standAside, webGlobals */
/* exported host, op_from_base64, op_send, op_to_base64 */

/**
 * @typedef {object} Cell
 * @property {Map<number, PendingCall>} calls By id, in order.
 * @property {Map<number, PendingCall>} waits The calls that have stood aside.
 * @property {Map<number, object>} timers
 * @property {boolean} displayed
 * @property {boolean} asking The server is waiting for a callback's answer.
 * @property {boolean} rejected A call has failed, and perhaps nothing is awaiting it.
 * @property {number} written
 * @property {{error: unknown} | undefined} failure
 * @property {() => void} wake
 */

const { core } = Deno;
const { op_receive, op_send, op_host, op_to_base64, op_from_base64 } = core.ops;
/* exported stringify */
const { parse, stringify } = JSON;
const globalEval = eval;
const MAX_TEXT = 100_000;
/** Globals that scripts reach for by habit, and what to use. @type {[RegExp, string][]} */
const INSTEAD = [
  [/^(fetch|document|window|location)$/, "Only a page has that: use tab.evaluate."],
  [/^(require|process|Buffer)$/, "This is not Node.js, and has no files or network."],
  [/^expect$/, "Use a locator's waitFor(), or compare and throw."],
];

/** @type {Cell | undefined} */
let cell;
let cellCount = 0;
let timerCount = 0;

/**
 * Asks for something that `host.rs` does.
 * @param {object} request
 * @param {new (message: string) => Error} Failure
 */
function host(request, Failure) {
  const wellFormed = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  const { Ok: result, Err: message } = parse(op_host(stringify(request, wellFormed)));
  if (message !== undefined) throw new Failure(message);
  return result;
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
    const missing = error instanceof ReferenceError && /^\w+/.exec(error.message)?.[0];
    const [, advice] = INSTEAD.find(([names]) => names.test(missing || "")) ?? [];
    return `${name} ${error.message}${advice ? `. ${advice}` : ""}${line ? ` (line ${line})` : ""}`;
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

/** What the script is still waiting for never comes, so none of its code runs from here on. */
function endCell() {
  cell?.timers.forEach((timer) => core.cancelTimer(timer));
  cell = undefined;
}

/** @param {string} code */
async function run(code) {
  let source;
  try {
    source = host({ rewriteCell: code }, SyntaxError);
  } catch (error) {
    return send({ type: "done", error: /** @type {Error} */ (error).message });
  }

  const name = `cell${++cellCount}`;
  /** @type {Cell} */
  const current = {
    calls: new Map(),
    waits: new Map(),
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
    evaluate(source, name).then(
      (value) => ((result = { value }), current.wake()),
      (error) => current === cell && fail(error),
    );
  } catch (error) {
    fail(error);
  }

  // Calls that were not awaited still finish before the cell does, and so do their failures.
  const isWaiting = () => !result || current.waits.values().some((wait) => !wait.isOutrun);
  for (;;) {
    if (current !== cell) return;
    if (current.calls.size || (!current.failure && isWaiting())) {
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
  endCell();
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
/** @type {Record<string | symbol, (...values: unknown[]) => void>} */
const consoleMethods = {
  assert: (holds, ...values) => void (holds || write("Assertion failed:", ...values)),
};
installIntl();
Object.assign(Promise, { race: outrun(Promise.race), any: outrun(Promise.any) });
Object.assign(globalThis, webGlobals, {
  cua: remote("cua", {
    clipboard: remote("clipboard"),
    computer: remote("computer", { target: PLATFORM }),
  }),
  nodeRepl: remote("nodeRepl", {
    write: (/** @type {unknown} */ value) => Promise.resolve(write(value)),
  }),
  console: new Proxy({}, { get: (_, name) => consoleMethods[name] ?? write }),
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
    else if (command.type === "stop") (endCell(), send({ type: "stopped" }));
    else if (cell && command.type === "waiting") standAside(cell, command.id);
    else if (cell && command.type === "ask") answer(cell, command.argument);
    else if (cell) settle(cell, command);
  }
})();
