
/** Every term that is given must hold. */
type Selector = {
  /** The element's number. The other terms must then agree with that element. */
  index?: number;
  role?: string;
  /** The whole label. */
  label?: string | RegExp;
  /** A part of the label or of the value. */
  text?: string | RegExp;
  /** The macOS identifier or the DOM id. */
  id?: string;
  /** In a tab, a CSS selector. */
  css?: string;
  /** In a tab, its `data-testid`. */
  testId?: string;
  /** Whole words in the element's row or card. */
  near?: string;
  /** An element that it is inside. */
  within?: number | Selector | UiElement;
  /** Which of the matches, from 0. Static text is not counted where a control matches. */
  nth?: number;
};

type UiElement = {
  /** The element's number. It is 0 for one that no read lists, which can't be a target. */
  index: number;
  role: string;
  actions: Array<string>;
  label?: string;
  /** Its macOS identifier or DOM id, which is the same in every language. */
  id?: string;
  value?: string;
  enabled: boolean;
  checked?: boolean;
  expanded?: boolean;
  selected?: boolean;
  /** The page has rejected its value. */
  invalid?: boolean;
  /** Its value, or its label if it is text, is only the start of what it holds. */
  truncated?: boolean;
  /** What the page says is wrong with its value. */
  message?: string;
  /** Where a link leads. */
  url?: string;
  /** A heading's rank, from 1. */
  level?: number;
  /** The order of the column that it heads. */
  sort?: Sort;
  /** It has the keyboard focus. Only a page reports this. */
  focused?: boolean;
  required?: boolean;
  readonly?: boolean;
  /** It is the page, step or item that the user is at. */
  current?: boolean;
  /** Its text is struck out. */
  struck?: boolean;
  /** A dialog is in front of it. */
  covered?: boolean;
  /** What a pop-up offers, where that is known without opening it. */
  options?: Array<string>;
  /** The row or nearby text that tells it from its twins. */
  context?: string;
};

type Sort = "ascending" | "descending";

/** Every condition that is given must hold. */
type Expect = {
  role?: string;
  labelEquals?: string;
  valueEquals?: string;
  /** Whole words in one run of text that a person could see. */
  text?: string;
  /** Whole segments of the address. */
  url?: string;
};

type ListOptions = {
  emit?: boolean;
  /** There is one browser, so naming it changes nothing. */
  browser?: string;
};

type AppOptions = {
  emit?: boolean;
  /** "visual" shows a screenshot in place of the elements. */
  mode?: Mode;
  /** Brings the window forward. */
  activate?: boolean;
};

type Mode = "accessibility" | "visual";

type WindowOptions = {
  emit?: boolean;
  /** A part of the title. */
  title?: string | RegExp;
  timeoutMs?: number;
};

type TableOptions = {
  limit?: number;
  foreground?: boolean;
};

type TextOptions = {
  foreground?: boolean;
};

type ScreenshotOptions = {
  emit?: boolean;
  /** An element, or a box in pixels of the whole screenshot. */
  clip?: number | SelectorArgument | UiElement | Locator | Rect;
  /** Draws the controls' numbers. */
  numbered?: boolean;
  /** In a tab, all that can be scrolled to. */
  fullPage?: boolean;
  /** Also saves it as this PNG file. */
  path?: string;
  /** That may replace a file which was not saved in this session. */
  overwrite?: boolean;
  /** Waits this long first. */
  settleMs?: number;
  /** These two are for `getAXStateAndScreenshot`. */
  disableDiffing?: boolean;
  query?: string;
};

type DragOptions = {
  /** Modifiers to hold. */
  key?: string;
  /** The places to pass through. */
  via?: ExactTarget[];
  foreground?: boolean;
  confirm?: Confirm;
};

type TypeOptions = {
  /** Clicks this point first. */
  at?: [number, number];
  foreground?: boolean;
  confirm?: Confirm;
};

/** A window's place on the screen. What is not given stays as it is. */
type Frame = {
  x?: number;
  y?: number;
  width?: number;
  height?: number;
};

type Table = {
  /** Empty where the app names none, as for a range of cells. */
  columns: Array<string>;
  rows: Array<Array<string>>;
  /** How many rows there are, with those that a limit left out. */
  total: number;
};

type OpenOptions = {
  emit?: boolean;
  /** A name, a bundle id or a full path. */
  app?: string;
};

type TabOptions = {
  emit?: boolean;
  visible?: boolean;
  /** Codex passes this, and it changes nothing. */
  sessionName?: string;
};

type ReadOptions = {
  emit?: boolean;
  disableDiffing?: boolean;
  query?: string;
};

type WaitOptions = {
  gone?: boolean;
  timeoutMs?: number;
};

type ReloadOptions = {
  /** Allows the form that the page came from to be submitted again. */
  resubmit?: boolean;
};

type InputOptions = {
  foreground?: boolean;
  confirm?: Confirm;
};

type ClickOptions = {
  mouseButton?: "left" | "right" | "middle" | "l" | "r" | "m";
  clickCount?: 1 | 2 | 3;
  /** Modifiers to hold, such as "shift" or "mod+alt". */
  key?: string;
  foreground?: boolean;
  confirm?: Confirm;
};

type PasteOptions = {
  format?: "text" | "md";
  foreground?: boolean;
  confirm?: Confirm;
};

type SelectOptions = {
  prefix?: string;
  suffix?: string;
  selectionType?: Caret;
  foreground?: boolean;
  confirm?: Confirm;
};

/** What a selection leaves behind. */
type Caret = "text" | "cursor_before" | "cursor_after";

type ActOptions = {
  text?: string;
  values?: Record<string, string | number> | (string | number)[];
  secrets?: Record<string, string>;
  keys?: Array<string>;
  expect?: Expect;
  maxSteps?: number;
  minConfidence?: number;
  query?: string;
  foreground?: boolean;
  confirm?: Confirm;
};

/** How the driver's drawn cursor moves. Input waits for it, so it is instant by default. */
type CursorMotion = {
  glideDurationMs?: number;
  dwellAfterClickMs?: number;
  /** How long it stays in sight after input. With 0 it always does. */
  idleHideMs?: number;
  /** One of the driver's installed themes. */
  themeId?: string;
};

type Receipt = {
  /** False when there was nothing to send. */
  attempted: boolean;
  /** The effect was confirmed. False does not mean that nothing was sent. */
  executed: boolean;
  effect: Effect;
  delivery?: string;
  outcome?: "unknown";
  reason?: string;
  /** What a page's tool or script returned. */
  output?: unknown;
};

type Effect = "confirmed" | "unverifiable" | "partial" | "suspected_noop" | "unknown";

type RunResult = {
  status: Status;
  code: string;
  reason: string;
  history: Array<Step>;
  /** What Jev was weighing when it handed off, likeliest first. */
  candidates?: Array<Candidate>;
  /** The element that needs confirmation or text. */
  element?: number;
  ms: number;
  /** The state after the last input, if it could be read. */
  observation?: Observation;
  requests: number;
  inputTokens: number;
  outputTokens: number;
};

type Status = "verified" | "done" | "handoff" | "unknown" | "budget_exhausted" | "cancelled";

/** A model's opinion, which is never proof. */
type Judgement = {
  answer: boolean;
  /** That the answer is yes. A chat model gives none. */
  probability?: number;
};

/** A decision, and the receipt if it led to input. */
type Step = {
  operation: Operation;
  target?: Candidate;
  /** The text, key, direction or tool call. A secret is masked. */
  detail?: string;
  /** A language model wrote the text. */
  generated?: boolean;
  /** A chat model has none. */
  confidence?: number;
  decisionSource: DecisionSource;
  receipt?: Receipt;
  /** Why nothing was sent. */
  refusal?: string;
  ms: number;
};

/** The kinds of step. These are also the names that a model chooses among. */
type Operation = "CLICK" | "HOVER" | "DRAG" | "TYPE" | "SELECT" | "KEY" | "SCROLL" | "UPLOAD" | "BACK" | "TOOL" | "NAVIGATE" | "ACCEPT" | "WAIT" | "DONE" | "BLOCKED";

/** The model or the rule that decided on a step. */
type DecisionSource = "jev" | "chat" | "label" | "readiness" | "postcondition" | "dialog";

type Candidate = {
  index: number;
  role: string;
  label: string;
  probability?: number;
};

type Observation = {
  target: Observed;
  snapshotId: string;
  appName: string;
  windowTitle: string;
  elements: Array<UiElement>;
  complete: boolean;
  degraded: boolean;
};

type Observed = WindowId | { url: string, };

type WindowId = {
  pid: number;
  windowId: number;
};

type AppInfo = {
  pid: number | null;
  name: string;
  running: boolean;
  active: boolean;
  bundle_id?: string;
};

type WindowInfo = {
  pid: number | null;
  window_id: number;
  app_name: string;
  title: string;
  is_on_screen: boolean;
  bounds: Rect;
};

type Rect = {
  x: number;
  y: number;
  width: number;
  height: number;
};

type TabInfo = {
  id: string;
  browserId: string;
  title: string;
  url: string;
};

/** A tool that a page declares through WebMCP. */
type PageTool = {
  name: string;
  description: string;
  inputSchema: object | null;
  readOnly: boolean;
  consequential: boolean;
  /** It is meant for the page's developers, and is not offered to Jev. */
  debugging: boolean;
  /** What it returns may have been written by anyone. */
  untrustedContent: boolean;
};

type Size = {
  width: number;
  height: number;
};

type PdfOptions = {
  path?: string;
  overwrite?: boolean;
};

type LogOptions = {
  /** A part of the message. */
  filter?: string | RegExp;
  levels?: Array<LogLevel>;
  limit?: number;
};

type LogLevel = "debug" | "info" | "log" | "warn" | "error";

type LogEntry = {
  level: LogLevel;
  message: string;
  timestamp: string;
  /** The script that it came from, or else the page. */
  url: string;
};

type RequestOptions = {
  /** A part of the address. */
  filter?: string | RegExp;
  failed?: boolean;
  limit?: number;
};

/** It has no headers or body, which is where a login would be. */
type RequestEntry = {
  method: string;
  url: string;
  /** Such as "document", "script" or "fetch". */
  type: string;
  status?: number;
  /** Why it got no whole answer. */
  error?: string;
  /** How long it took, once it has ended. */
  ms?: number;
  timestamp: string;
};

type LoadState = "commit" | "domcontentloaded" | "load" | "networkidle";

type GotoOptions = {
  waitUntil?: LoadState;
  timeoutMs?: number;
};

type LoadOptions = {
  state?: LoadState;
  timeoutMs?: number;
};

type ArrivalOptions = {
  url?: string | RegExp;
  waitUntil?: LoadState;
  timeoutMs?: number;
};

type LocatorOptions = {
  force?: boolean;
  timeoutMs?: number;
};

type LocatorClickOptions = {
  button?: "left" | "right" | "middle";
  clickCount?: number;
  modifiers?: Array<string>;
  force?: boolean;
  timeoutMs?: number;
};

type LocatorWaitOptions = {
  state?: Presence;
  timeoutMs?: number;
};

type Presence = "attached" | "detached" | "visible" | "hidden";
