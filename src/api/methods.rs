//! Every method, defined once. Dispatch, the manual and the TypeScript declarations all come
//! from these tables. The types that signatures name are in `types.d.ts`.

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
    GetState "cua"."getState" ["options?: Emit"] "Inventory" "";
    ListApps "cua"."listApps" ["options?: Emit"] "{ apps: AppInfo[] }" "";
    ListWindows "cua"."listWindows" ["options?: Emit"] "{ windows: WindowInfo[] }" "";
    ListTabs "cua"."listTabs" ["options?: Emit & BrowserOption"] "TabInfo[]" "";
    GetApp "cua"."getApp" ["name: string", "window: { windowId: number }"] "App" "also a bundle id or path; launches it";
    GetWindow "cua"."getWindow" ["pid: number, windowId: number"] "App" "";
    GetDesktop "cua"."getDesktop" [""] "App" "the screen, by screenshot and [x,y]";
    CreateBrowserTab "cua"."createBrowserTab" ["url: string", "browserId: string, url?: string, options?: TabOptions"] "Tab" "";
    GetTab "cua"."getTab" ["id: string | { url: string }, options?: BrowserOption"] "Tab" "or {url}";
    ConfigureCursor "cua"."configureCursor" ["motion: CursorMotion"] "void" "{glideDurationMs, dwellAfterClickMs}";
    ListBrowsers "cua"."listBrowsers" ["options?: Emit"] "BrowserInfo[]";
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
    GetScreenshot "handle"."getScreenshot" ["options?: Emit"] "Uint8Array" "";
    GetBoth "handle"."getAXStateAndScreenshot" ["options?: ReadOptions"] "{ state: string; screenshot: Uint8Array }" "";
    Find "handle"."find" ["selector: Selector"] "UiElement[]" "silent: [{index, role, label, value, enabled, checked}]";
    WaitFor "handle"."waitFor" ["selector: Selector, options?: WaitOptions"] "UiElement[]" "{gone, timeoutMs}";
    Screenshot "handle"."screenshot" ["options?: Emit"] "Uint8Array";
}}

methods! { InputMethod {
    Click "handle"."click" ["target: Target, options?: ClickOptions"] "Result" "{mouseButton, clickCount, key}";
    SetValue "handle"."setValue" ["target: Target, value: string | number | boolean, options?: InputOptions"] "Result" "replaces; also selects, sliders, checkboxes";
    TypeText "handle"."typeText" ["text: string, options?: InputOptions", "target: Target | null, text: string, options?: InputOptions", "text: string, index: number"] "Result" "inserts at the caret";
    Paste "handle"."paste" ["text: string, options?: PasteOptions", "target: Target | null, text: string, options?: PasteOptions"] "Result" "";
    PressKey "handle"."pressKey" ["key: string, options?: InputOptions", "target: Target | null, key: string, options?: InputOptions"] "Result" "\"Return\", \"mod+s\" (Cmd or Ctrl); these three also take a target first";
    Scroll "handle"."scroll" ["target: Target | null, direction: Direction, pages?: number | { pixels: number }, options?: InputOptions"] "Result" "target may be null";
    Drag "handle"."drag" ["from: ExactTarget, to: ExactTarget, options?: InputOptions"] "Receipt" "";
    SelectText "handle"."selectText" ["target: ExactTarget, text: string, options?: SelectOptions"] "Receipt" "{prefix, suffix, selectionType}";
    Secondary "handle"."performSecondaryAction" ["target: ExactTarget, action: string, options?: InputOptions"] "Receipt" "";
    Activate "handle"."activate" [""] "Receipt" "";
    Act "handle"."act" ["goal: string, options?: ActOptions"] "RunResult" "Jev takes the steps. {values: {name: text}, secrets: {name: text}, expect: {text, url, role, labelEquals, valueEquals}, keys, maxSteps, minConfidence, query, confirm}";
}}

methods! { AppMethod {
    Menu "app"."menu" ["...path: string[]"] "Receipt" "(\"File\", \"Save As…\")";
}}

methods! { TabMethod {
    Goto "tab"."goto" ["url: string"] "void" "";
    Back "tab"."back" [""] "void" "";
    Forward "tab"."forward" [""] "void" "";
    Reload "tab"."reload" [""] "void" "";
    Close "tab"."close" [""] "void" "";
    Url "tab"."url" [""] "string" "";
    Title "tab"."title" [""] "string" "";
    Hover "tab"."hover" ["target: Target"] "Result" "";
    Evaluate "tab"."evaluate" ["code: string | ((argument: any) => unknown), argument?: unknown"] "any" "";
    GetJsDialog "tab"."getJsDialog" [""] "JsDialog | undefined" "";
    SetFiles "tab"."setFiles" ["target: Target, paths: string | string[]"] "Result" "";
    Download "tab"."download" ["target: Target"] "string" "returns the path";
    ListTools "tab"."listTools" ["options?: Emit"] "PageTool[]" "";
    CallTool "tab"."callTool" ["name: string, input?: object"] "any" "WebMCP";
    MarkDeliverable "tab"."markDeliverable" [""] "void";
    MarkHandoff "tab"."markHandoff" [""] "void";
}}

methods! { DialogMethod {
    Accept "dialog"."accept" ["text?: string"] "void" "";
    Dismiss "dialog"."dismiss" [""] "void" "";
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
    ]
    .concat()
}
