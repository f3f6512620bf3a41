// The globals of a jev-bot script. `jev-bot types` prints this file.

declare const cua: Cua;
declare const nodeRepl: NodeRepl;

/** An element number, a selector, a found element, or pixels of the latest screenshot. */
type ExactTarget = number | Selector | UiElement | [x: number, y: number];
/** A string is a description. Input aimed at one returns a RunResult. */
type Target = ExactTarget | string;
type Result = Receipt | RunResult;
type Direction = "up" | "down" | "left" | "right" | "u" | "d" | "l" | "r";
type Png = Uint8Array | string | { bytes: Uint8Array; mimeType?: "image/png" };
type Confirm = boolean | ((step: Step) => boolean | Promise<boolean>);

interface Selector { role?: string; label?: string; text?: string; nth?: number }
interface UiElement {
  index: number;
  role: string;
  actions: string[];
  enabled: boolean;
  label?: string;
  value?: string;
  checked?: boolean;
  expanded?: boolean;
  invalid?: boolean;
  selected?: boolean;
  options?: string[];
  context?: string;
}

interface Emit { emit?: boolean }
interface ReadOptions extends Emit { disableDiffing?: boolean; query?: string }
interface WaitOptions { gone?: boolean; timeoutMs?: number }
interface InputOptions { foreground?: boolean; confirm?: Confirm }
interface ClickOptions extends InputOptions {
  mouseButton?: "left" | "right" | "middle" | "l" | "r" | "m";
  clickCount?: 1 | 2 | 3;
  /** Modifiers to hold, such as "shift" or "mod+alt". */
  key?: string;
}
interface PasteOptions extends InputOptions { format?: "text" | "md" }
interface SelectOptions extends InputOptions {
  prefix?: string;
  suffix?: string;
  selectionType?: "text" | "cursor_before" | "cursor_after";
}
interface ActOptions extends InputOptions {
  text?: string;
  values?: Record<string, string | number> | (string | number)[];
  secrets?: Record<string, string>;
  keys?: string[];
  expect?: { role?: string; labelEquals?: string; valueEquals?: string; text?: string; url?: string };
  maxSteps?: number;
  minConfidence?: number;
  query?: string;
}
interface CursorMotion { glideDurationMs?: number; dwellAfterClickMs?: number }
interface BrowserOption { browser?: string }
interface TabOptions { visible?: boolean; sessionName?: string }

interface Receipt {
  attempted: boolean;
  /** The effect was confirmed. False does not mean that nothing was sent. */
  executed: boolean;
  effect: "confirmed" | "unverifiable" | "partial" | "suspected_noop" | "unknown";
  delivery?: string;
  outcome?: "unknown";
  reason?: string;
  output?: unknown;
}
interface Candidate { index: number; role: string; label: string; probability?: number }
interface Step {
  operation: string;
  target?: Candidate;
  detail?: string;
  generated?: boolean;
  confidence: number;
  decisionSource: "jev" | "label" | "readiness" | "postcondition";
  receipt?: Receipt;
  refusal?: string;
  ms: number;
}
interface RunResult {
  status: "verified" | "done" | "handoff" | "unknown" | "budget_exhausted" | "cancelled";
  code: string;
  reason: string;
  history: Step[];
  candidates?: Candidate[];
  element?: number;
  requests: number;
  inputTokens: number;
  outputTokens: number;
  ms: number;
  observation?: {
    target: { pid: number; windowId: number } | { url: string };
    snapshotId: string;
    appName: string;
    windowTitle: string;
    elements: UiElement[];
    complete: boolean;
    degraded: boolean;
  };
}

interface AppInfo { pid: number | null; name: string; running: boolean; active: boolean; bundle_id?: string }
interface WindowInfo {
  pid: number | null;
  window_id: number;
  app_name: string;
  title: string;
  is_on_screen: boolean;
  bounds: { x: number; y: number; width: number; height: number };
}
interface TabInfo { id: string; browserId: string; title: string; url: string }
interface BrowserInfo { id: string; tabs?: TabInfo[] }
interface Inventory { apps: AppInfo[]; windows: WindowInfo[]; browsers: BrowserInfo[]; errors?: string[] }
interface PageTool { name: string; description: string; inputSchema: object | null; readOnly: boolean; consequential: boolean }
