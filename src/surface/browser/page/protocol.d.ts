// Generated from protocol.rs. `scripts/generate` brings it up to date.

export type Call =
  | { "method": "read" }
  | { "method": "settle", scrolled: boolean, next: Next, call: Call | null }
  | { "method": "awaitReaction" }
  | { "method": "text", id: number | null }
  | { "method": "query", steps: Array<Step>, property: Property | null, limit: number }
  | { "method": "hasNoNamesake", id: number }
  | { "method": "enterFrame", id: number }
  | { "method": "listed", steps: Array<Step>, inside: boolean }
  | { "method": "choose", id: number, choices: Array<Choice> }
  | { "method": "saveMedia", id: number }
  | { "method": "collectRows", id: number, limit: number | null }
  | { "method": "copyCode", id: number }
  | { "method": "viewport" }
  | { "method": "address" }
  | { "method": "seenText", id: number }
  | { "method": "isSeen", id: number }
  | { "method": "aim", id: number, approach: Approach, words: string | null }
  | { "method": "aimThroughFrame", id: number, point: Point, presses: boolean }
  | { "method": "highlight", id: number }
  | { "method": "scroll", id: number | null, vertical: boolean, pages: number }
  | { "method": "afterInput", last: LastEvent, next: Call }
  | { "method": "hurry" }
  | { "method": "disarm" }
  | { "method": "focus", id: number, purpose: Purpose, retry: boolean }
  | { "method": "guardAroundFrame", id: number }
  | { "method": "describeFocus" }
  | { "method": "noteTail" }
  | { "method": "finishEdit", text: string, replaces: boolean }
  | { "method": "assign", id: number, values: Array<string> }
  | { "method": "offerPaste", text: string }
  | { "method": "selectText", id: number, start: number, end: number };

/** What a page is being waited for. */
export type Next = "look" | "input";

export type Reason = "stale" | "disabled" | "covered" | "behindDialog" | "noSuchOption" | "notSettable" | "takesNoTyping" | "takesNoSelection" | "unfit" | "badQuery" | "several";

export type Approach = {
  presses: boolean;
  retry: boolean;
  scroll: boolean;
};

/** The events by which a page can tell that all of an input has arrived. */
export type LastEvent = {
  event: string;
  count: number;
};

/** What a guard saw of an input. */
export type Arrival = "hit" | "miss" | "overheard" | "slipped";

/** Why an element is given the focus. */
export type Purpose = "replace" | "insert" | "paste" | "press";

export type Focus = {
  password: boolean;
  multiline: boolean;
  /** It drops line breaks. */
  oneLine: boolean;
  empty: boolean;
  /** It is a code editor's. */
  isCode: boolean;
  /** That editor has only now been given the focus. */
  isNew: boolean;
  /** The focus is inside this frame. */
  frame?: number;
};

/** What the page says became of an edit. */
export type Edited = "exact" | "differs" | "unchanged" | "unreadable" | "unseen" | "miss" | "overheard" | "slipped";

export type Viewport = {
  size: [number, number];
  /** The size of all that can be scrolled to. */
  page: [number, number];
  scroll: [number, number];
  /** Changes with the route, and when a pane inside the page scrolls. */
  content: string;
};

/** One read of a document. */
export type Content = {
  /** `null` when there are too many. */
  rows: Array<Row> | null;
  showsPassword: boolean;
  /** `null` when its listeners and closed shadow roots are known. Otherwise, how many new elements could have such a root. */
  unexamined: number | null;
  /** Its tables are too large to have their rows and cells listed. */
  lacksLayout: boolean;
  isPdf: boolean;
  title: string;
  url: string;
  origin: string;
  width: number;
  height: number;
  history: number;
};

/** It is sent as an array, in this order, which is a third of the size. */
export type Row = [id: number, role: string, name: string, flags: number, depth: number, x: number, y: number, width: number, height: number, row?: [number, number], value?: string | null, details?: Details | null];

export type Details = {
  /** How many of the following rows are inside it. */
  inside?: number;
  form?: [number, number];
  entry?: EntryKind;
  options?: Array<string>;
  hint?: string;
  placeholder?: string;
  id?: string;
  submits?: DefaultButton;
  /** A name for a control that has none. */
  guess?: string;
  url?: string;
  message?: string;
  level?: number;
  sort?: Sort;
  position?: number;
  /** How many rows a grid has that draws only some. It is negative if the grid does not say. */
  totalRows?: number;
};

/** What kind of thing an element is, or how it takes its value, where its role does not say. */
export type EntryKind = "unknown" | "freeText" | "options" | "file" | "codeEditor" | "terminal" | "document" | "paragraph" | "spreadsheet" | "columnHeader" | "mayHideText" | "gtkButton" | "gtkToggle";

export type Sort = "ascending" | "descending";

export type Telling =
  | { "alertCame": string }
  | { "alertWent": string }
  | { "request": BrowserRequest };

/** Something that a page asks of the browser, which asks the user in turn. */
export type BrowserRequest = "print" | "location" | "notifications" | "devices" | "screen" | "clipboard";

export type DefaultButton = {
  label: string;
  hint: string;
};

export type Point = {
  x: number;
  y: number;
};

/** What a query found in one document. */
export type Queried = {
  count: number;
  rows: Array<Row>;
  values: Array<string | null>;
  origin: string;
};

/** Each step takes the elements that the last one gave, at first the document, and gives others. */
export type Step =
  | { "by": "selector", source: string }
  | { "by": "role", role: string, name: TextTest | null, states: RoleStates }
  | { "by": "text", text: TextTest }
  | { "by": "label", text: TextTest }
  | { "by": "attribute", name: string, text: TextTest }
  | { "by": "hasText", text: TextTest, holds: boolean }
  | { "by": "has", steps: Array<Step>, holds: boolean }
  | { "by": "visible", holds: boolean }
  | { "by": "and", steps: Array<Step> }
  | { "by": "or", steps: Array<Step> }
  | { "by": "nth", index: number }
  | { "by": "frame" }
  | { "by": "unlisted" }
  | { "by": "same", id: number };

export type TextTest =
  | { "part": string }
  | { "whole": string }
  | { "regExp": [string, string] };

export type RoleStates = {
  checked: boolean | null;
  disabled: boolean | null;
  expanded: boolean | null;
  pressed: boolean | null;
  selected: boolean | null;
  level: number | null;
  includeHidden: boolean | null;
};

/** What is wanted of each match. */
export type Property = "innerText" | "textContent" | "innerHtml" | "value" | { "attribute": string };

/** An option of a select. Each part that is given must hold. */
export type Choice = {
  valueOrLabel: string | null;
  value: string | null;
  label: string | null;
  index: number | null;
};
