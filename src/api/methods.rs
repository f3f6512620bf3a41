//! Every method, defined once. Dispatch, the manual and the TypeScript declarations all come
//! from these tables. The types that signatures name are in `types.d.ts`, which is generated, and
//! `globals.d.ts`.

#[derive(Clone, Copy)]
pub struct Spec {
    /// What it is called on: "cua", "cua.clipboard", "app", "tab", "handle" for both, and so on.
    pub owner: &'static str,
    pub name: &'static str,
    /// TypeScript parameter lists, one for each form.
    pub forms: &'static [&'static str],
    pub returns: &'static str,
    /// For the manual. A method with none is an alias, listed only in the declarations.
    pub summary: Option<&'static str>,
}

pub trait Methods: Sized {
    const SPECS: &'static [Spec];

    fn named(name: &str) -> Option<Self>;
}

macro_rules! methods {
    ($group:ident { $($variant:ident $owner:literal.$name:literal [$($form:literal),+] $returns:literal $($summary:literal)?;)* }) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum $group { $($variant),* }

        impl Methods for $group {
            const SPECS: &'static [Spec] = &[$(Spec {
                owner: $owner, name: $name, forms: &[$($form),+], returns: $returns, summary: methods!(@ $($summary)?),
            }),*];

            fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
    (@ $summary:literal) => { Some($summary) };
    (@) => { None };
}

methods! { CuaMethod {
    GetState "cua"."getState" ["options?: ListOptions"] "Inventory" "";
    ListApps "cua"."listApps" ["options?: ListOptions"] "{ apps: AppInfo[] }" "";
    ListWindows "cua"."listWindows" ["options?: ListOptions"] "{ windows: WindowInfo[] }" "gives {windows}";
    ListTabs "cua"."listTabs" ["options?: ListOptions"] "TabInfo[]" "";
    GetApp "cua"."getApp" ["name: string, options?: AppOptions", "window: { windowId: number }, options?: AppOptions"] "App" "also a bundle id or path; launches it";
    Open "cua"."open" ["path: string, options?: OpenOptions"] "App" "{app}; a document or folder";
    GetWindow "cua"."getWindow" ["pid: number, windowId: number, options?: AppOptions"] "App" "";
    GetDesktop "cua"."getDesktop" ["options?: ListOptions"] "App" "the screen, by screenshot and [x,y]";
    CreateBrowserTab "cua"."createBrowserTab" ["url: string, options?: TabOptions", "browserId: string, url?: string, options?: TabOptions"] "Tab" "";
    GetTab "cua"."getTab" ["id: string | { url: string }, options?: ListOptions"] "Tab" "or {url}";
    ConfigureCursor "cua"."configureCursor" ["motion: CursorMotion"] "void" "{glideDurationMs}";
    ListBrowsers "cua"."listBrowsers" ["options?: ListOptions"] "BrowserInfo[]";
    GetBrowser "cua"."getBrowser" ["options?: { id?: string; url?: string }"] "{ browserId: string }";
    RewriteDocumentation "cua"."rewriteDocumentation" [""] "void";
}}

methods! { SystemMethod {
    ReadText "cua.clipboard"."readText" [""] "string" "";
    WriteText "cua.clipboard"."writeText" ["text: string"] "void" "";
    LaunchApp "cua.computer"."launch_app" ["app: { app: string }"] "App";
    Write "nodeRepl"."write" ["value: unknown"] "void" "";
    EmitImage "nodeRepl"."emitImage" ["png: Png"] "void" "";
}}

methods! { ReadMethod {
    GetAxState "handle"."getAXState" ["options?: ReadOptions"] "string" "{query, disableDiffing, emit}; shows changes, returns the whole tree";
    GetScreenshot "handle"."getScreenshot" ["options?: ScreenshotOptions"] "Uint8Array" "{clip, numbered, fullPage, path}";
    GetBoth "handle"."getAXStateAndScreenshot" ["options?: ScreenshotOptions"] "{ state: string; screenshot: Uint8Array }" "shows the whole tree";
    Find "handle"."find" ["selector: SelectorArgument | string"] "(UiElement & { probability?: number })[]" "silent: [{index, role, label, value, enabled, checked}]; Jev picks for a description";
    Check "handle"."check" ["question: string"] "Judgement" "silent: Jev's {answer, probability}, which is no proof";
    WaitFor "handle"."waitFor" ["selector: SelectorArgument, options?: WaitOptions"] "UiElement[]" "{gone, timeoutMs}";
    WaitForWindow "handle"."waitForWindow" ["options?: WindowOptions"] "this" "{title, timeoutMs}; the dialog, window or tab that input opened";
    GetText "handle"."getText" ["target?: ExactTarget | null, options?: TextOptions"] "string" "silent: a page, a heading's section, a document, field, editor or terminal, whole";
    GetTable "handle"."getTable" ["target?: ExactTarget | null, options?: TableOptions"] "Table" "silent: {columns, rows, total} of a table, a whole grid, or a spreadsheet's selected cells";
    Screenshot "handle"."screenshot" ["options?: ScreenshotOptions"] "Uint8Array";
}}

methods! { InputMethod {
    Click "handle"."click" ["target: Target, options?: ClickOptions"] "Result" "{mouseButton, clickCount, key}";
    SetValue "handle"."setValue" ["target: Target, value: string | number | boolean | string[], options?: InputOptions"] "Result" "replaces; also selects (a list for several), sliders, checkboxes, code editors";
    TypeText "handle"."typeText" ["text: string, options?: TypeOptions", "target: Target | null, text: string, options?: InputOptions", "text: string, index: number"] "Result" "at the caret; in an app with no target, \\t and \\n press Tab and Return";
    Paste "handle"."paste" ["text: string, options?: PasteOptions", "target: Target | null, text: string, options?: PasteOptions"] "Result" "";
    PressKey "handle"."pressKey" ["key: string, options?: InputOptions", "target: Target | null, key: string, options?: InputOptions"] "Result" "\"Return\", \"mod+s\" (Cmd or Ctrl); these three also take a target first";
    Hover "handle"."hover" ["target: Target, options?: InputOptions"] "Result" "";
    Move "handle"."move" ["target: Target, options?: InputOptions"] "Result";
    Scroll "handle"."scroll" ["target: Target | null, direction: Direction, pages?: number | { pixels: number }, options?: InputOptions"] "Result" "target may be null";
    Drag "handle"."drag" ["from: ExactTarget, to: ExactTarget, options?: DragOptions"] "Receipt" "{key, via}";
    SelectText "handle"."selectText" ["target: ExactTarget, text: string, options?: SelectOptions"] "Receipt" "{prefix, suffix, selectionType}";
    Secondary "handle"."performSecondaryAction" ["target: ExactTarget, action: string, options?: InputOptions"] "Receipt" "";
    Activate "handle"."activate" [""] "Receipt" "";
    Act "handle"."act" ["goal: string, options?: ActOptions"] "RunResult" "Jev takes the steps. {values: {name: text}, secrets: {name: text}, expect: {text, url, role, labelEquals, valueEquals}, keys, maxSteps, minConfidence, query, confirm}";
}}

methods! { AppMethod {
    Menu "app"."menu" ["...path: string[]", "...pathAndOptions: [...string[], InputOptions]"] "Receipt" "(\"File\", \"Save As…\")";
    SetFrame "app"."setFrame" ["frame: Frame"] "Receipt" "{x, y, width, height}";
    Close "app"."close" [""] "Receipt" "";
}}

methods! { TabMethod {
    Goto "tab"."goto" ["url: string, options?: GotoOptions"] "void" "also a path";
    Back "tab"."back" [""] "void" "";
    Forward "tab"."forward" [""] "void" "";
    Reload "tab"."reload" ["options?: ReloadOptions"] "void" "{resubmit}";
    Close "tab"."close" [""] "void" "";
    Url "tab"."url" [""] "string" "";
    Title "tab"."title" [""] "string" "";
    Evaluate "tab"."evaluate" ["code: string | PageFunction, argument?: unknown"] "any" "the argument may hold found elements";
    SetViewportSize "tab"."setViewportSize" ["size: Size"] "Receipt" "{width, height}";
    Pdf "tab"."pdf" ["options?: PdfOptions"] "string" "{path}; returns the path";
    GetJsDialog "tab"."getJsDialog" [""] "JsDialog | undefined" "";
    SetFiles "tab"."setFiles" ["target: Target, paths: string | string[]"] "Result" "";
    Download "tab"."download" ["target: Target"] "string" "returns the path";
    ListTools "tab"."listTools" ["options?: ListOptions"] "PageTool[]" "";
    CallTool "tab"."callTool" ["name: string, input?: object"] "any" "WebMCP";
    MarkDeliverable "tab"."markDeliverable" [""] "void";
    MarkHandoff "tab"."markHandoff" [""] "void";
}}

methods! { DialogMethod {
    Accept "dialog"."accept" ["text?: string"] "void" "";
    Dismiss "dialog"."dismiss" [""] "void" "";
}}

methods! { DevMethod {
    Logs "tab.dev"."logs" ["options?: LogOptions"] "LogEntry[]" "{filter, levels, limit}; silent: the console and uncaught errors";
    Requests "tab.dev"."requests" ["options?: RequestOptions"] "RequestEntry[]" "{filter, failed, limit}; silent";
}}

methods! { PageMethod {
    DomSnapshot "tab.playwright"."domSnapshot" [""] "string";
    ExpectNavigation "tab.playwright"."expectNavigation" ["action: () => unknown, options?: ArrivalOptions"] "any";
    WaitForEvent "tab.playwright"."waitForEvent" ["event: \"download\" | \"filechooser\" | \"popup\", options?: LocatorOptions"] "Download & FileChooser & Page";
    WaitForLoadState "tab.playwright"."waitForLoadState" ["options?: LoadOptions", "state: LoadState, options?: LoadOptions"] "void";
    WaitForTimeout "tab.playwright"."waitForTimeout" ["ms: number"] "void";
    WaitForUrl "tab.playwright"."waitForURL" ["url: string | RegExp, options?: ArrivalOptions"] "void";
}}

methods! { LocatorMethod {
    Click "locator"."click" ["options?: LocatorClickOptions"] "Receipt";
    DoubleClick "locator"."dblclick" ["options?: LocatorClickOptions"] "Receipt";
    Fill "locator"."fill" ["value: string, options?: LocatorOptions"] "Receipt";
    Clear "locator"."clear" ["options?: LocatorOptions"] "Receipt";
    Type "locator"."type" ["text: string, options?: LocatorOptions"] "Receipt";
    PressSequentially "locator"."pressSequentially" ["text: string, options?: LocatorOptions"] "Receipt";
    Press "locator"."press" ["key: string, options?: LocatorOptions"] "Receipt";
    Check "locator"."check" ["options?: LocatorOptions"] "Receipt";
    Uncheck "locator"."uncheck" ["options?: LocatorOptions"] "Receipt";
    SetChecked "locator"."setChecked" ["checked: boolean, options?: LocatorOptions"] "Receipt";
    SelectOption "locator"."selectOption" ["option: SelectChoice | SelectChoice[], options?: LocatorOptions"] "string[]";
    Hover "locator"."hover" ["options?: LocatorOptions"] "Receipt";
    SetInputFiles "locator"."setInputFiles" ["paths: string | string[], options?: LocatorOptions"] "Receipt";
    DragTo "locator"."dragTo" ["to: Locator, options?: LocatorOptions"] "Receipt";
    DownloadMedia "locator"."downloadMedia" ["options?: LocatorOptions"] "string";
    ScrollIntoView "locator"."scrollIntoViewIfNeeded" ["options?: LocatorOptions"] "void";
    WaitFor "locator"."waitFor" ["options?: LocatorWaitOptions"] "void";
    Count "locator"."count" [""] "number";
    All "locator"."all" [""] "Locator[]";
    InnerText "locator"."innerText" ["options?: LocatorOptions"] "string";
    TextContent "locator"."textContent" ["options?: LocatorOptions"] "string | null";
    InnerHtml "locator"."innerHTML" ["options?: LocatorOptions"] "string";
    AllInnerTexts "locator"."allInnerTexts" ["options?: LocatorOptions"] "string[]";
    AllTextContents "locator"."allTextContents" ["options?: LocatorOptions"] "string[]";
    GetAttribute "locator"."getAttribute" ["name: string, options?: LocatorOptions"] "string | null";
    InputValue "locator"."inputValue" ["options?: LocatorOptions"] "string";
    IsVisible "locator"."isVisible" ["options?: LocatorOptions"] "boolean";
    IsHidden "locator"."isHidden" ["options?: LocatorOptions"] "boolean";
    IsEnabled "locator"."isEnabled" ["options?: LocatorOptions"] "boolean";
    IsDisabled "locator"."isDisabled" ["options?: LocatorOptions"] "boolean";
    IsChecked "locator"."isChecked" ["options?: LocatorOptions"] "boolean";
    IsEditable "locator"."isEditable" ["options?: LocatorOptions"] "boolean";
    BoundingBox "locator"."boundingBox" ["options?: LocatorOptions"] "Rect | null";
    Evaluate "locator"."evaluate" ["code: string | PageFunction, argument?: unknown, options?: LocatorOptions"] "any";
    EvaluateAll "locator"."evaluateAll" ["code: string | PageFunction, argument?: unknown"] "any";
}}

methods! { ChooserMethod {
    SetFiles "chooser"."setFiles" ["paths: string | string[]"] "Receipt";
}}

pub fn all() -> Vec<Spec> {
    [
        CuaMethod::SPECS,
        SystemMethod::SPECS,
        ReadMethod::SPECS,
        InputMethod::SPECS,
        AppMethod::SPECS,
        TabMethod::SPECS,
        DialogMethod::SPECS,
        DevMethod::SPECS,
        PageMethod::SPECS,
        LocatorMethod::SPECS,
        ChooserMethod::SPECS,
    ]
    .concat()
}
