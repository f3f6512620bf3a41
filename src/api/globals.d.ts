// The globals of a jev-bot script. `jev-bot types` prints this file.

declare const cua: Cua;
declare const nodeRepl: NodeRepl;

/** An element number, a selector, a found element, or pixels of the latest screenshot. */
type ExactTarget = number | SelectorArgument | UiElement | Locator | [x: number, y: number];
/** A string is a description. Input aimed at one returns a RunResult. */
type Target = ExactTarget | string;
type Result = Receipt | RunResult;
type Direction = "up" | "down" | "left" | "right" | "u" | "d" | "l" | "r";
type Png = Uint8Array | string | { bytes: Uint8Array; mimeType?: "image/png" };
type Confirm = boolean | ((step: Step) => boolean | Promise<boolean>);
/** `name` is another spelling of `label`. */
type SelectorArgument = Selector | (Omit<Selector, "label"> & { name: string | RegExp });
type BrowserInfo = { id: string; tabs?: TabInfo[] };
type Inventory = { apps: AppInfo[]; windows: WindowInfo[]; browsers: BrowserInfo[]; errors?: string[] };

type PageFunction = (...values: any[]) => unknown;
type TextMatch = string | RegExp;
type SelectChoice = string | { value?: string; label?: string; index?: number };
type Filter = { has?: Locator; hasNot?: Locator; hasText?: TextMatch; hasNotText?: TextMatch; visible?: boolean };
type RoleOptions = { name?: TextMatch; exact?: boolean; level?: number } & Partial<
  Record<"checked" | "disabled" | "expanded" | "pressed" | "selected" | "includeHidden", boolean>
>;
type Download = { path: () => Promise<string>; suggestedFilename: () => string };
type TabAsPage = Pick<Tab, "evaluate" | "goto" | "reload" | "url" | "title" | "screenshot" | "pdf" | "setViewportSize" | "close"> & {
  goBack: Tab["back"];
  goForward: Tab["forward"];
  keyboard: Record<"press" | "type" | "insertText", (text: string) => Promise<Result>>;
};

interface Finder {
  locator(selector: string | Locator, options?: Filter): Locator;
  frameLocator(selector: string): Finder & Pick<Narrowing, "first" | "last" | "nth">;
  getByRole(role: string, options?: RoleOptions): Locator;
  getByText(text: TextMatch, options?: { exact?: boolean }): Locator;
  getByLabel(text: TextMatch, options?: { exact?: boolean }): Locator;
  getByPlaceholder(text: TextMatch, options?: { exact?: boolean }): Locator;
  getByAltText(text: TextMatch, options?: { exact?: boolean }): Locator;
  getByTitle(text: TextMatch, options?: { exact?: boolean }): Locator;
  getByTestId(id: TextMatch): Locator;
}

interface Narrowing extends Finder {
  contentFrame(): Finder;
  filter(options: Filter): Locator;
  and(other: Locator): Locator;
  or(other: Locator): Locator;
  first(): Locator;
  last(): Locator;
  nth(index: number): Locator;
}
