//! The options that methods take. The script's declarations are generated from these.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::command::{Button, Caret};
use crate::executor::Stage;
use crate::ui::{Expect, LogLevel, Pattern};

#[derive(Clone, Default, Deserialize)]
#[serde(untagged, expecting = "true, false or a function")]
pub enum Confirm {
    Always(bool),
    Ask {
        #[serde(rename = "$function")]
        _source: String,
    },
    #[default]
    Never,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[serde(alias = "ax")]
    Accessibility,
    Visual,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    Attached,
    Detached,
    #[default]
    Visible,
    Hidden,
}

/// The options that every input method takes.
#[derive(Default)]
pub struct Common {
    pub foreground: bool,
    pub confirm: Confirm,
}

macro_rules! options {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
        #[serde(rename_all = "camelCase")]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$attribute])* pub $field: Option<$type>,)*
        }
    )*};
}

/// Like [`options!`], with the [`Common`] ones added.
macro_rules! input_options {
    ($($name:ident { $($fields:tt)* })*) => {$(
        options! { $name {
            $($fields)*
            foreground: bool,
            #[cfg_attr(test, ts(optional, type = "Confirm"))]
            confirm: Confirm,
        }}

        impl $name {
            pub fn common(&self) -> Common {
                let confirm = self.confirm.clone().unwrap_or_default();
                Common { foreground: self.foreground.unwrap_or(false), confirm }
            }
        }
    )*};
}

options! {
    ListOptions {
        emit: bool,
        /// There is one browser, so naming it changes nothing.
        browser: String,
    }
    AppOptions {
        emit: bool,
        /// "visual" shows a screenshot in place of the elements.
        mode: Mode,
        /// Brings the window forward.
        activate: bool,
    }
    OpenOptions {
        emit: bool,
        /// A name, a bundle id or a full path.
        app: String,
    }
    WindowOptions {
        emit: bool,
        /// A part of the title.
        #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
        title: Pattern,
        #[serde(alias = "timeout")]
        timeout_ms: u64,
    }
    TableOptions {
        limit: usize,
        foreground: bool,
    }
    TextOptions {
        foreground: bool,
    }
    TabOptions {
        emit: bool,
        visible: bool,
        /// Codex passes this, and it changes nothing.
        #[expect(dead_code)]
        session_name: String,
    }
    ReadOptions {
        emit: bool,
        disable_diffing: bool,
        query: String,
    }
    ScreenshotOptions {
        emit: bool,
        /// An element, or a box in pixels of the whole screenshot.
        #[cfg_attr(test, ts(optional, type = "number | SelectorArgument | UiElement | Locator | Rect"))]
        clip: Value,
        /// Draws the controls' numbers.
        numbered: bool,
        /// In a tab, all that can be scrolled to.
        full_page: bool,
        /// Also saves it as this PNG file.
        path: PathBuf,
        /// That may replace a file which was not saved in this session.
        overwrite: bool,
        /// Waits this long first.
        settle_ms: u64,
        /// These two are for `getAXStateAndScreenshot`.
        disable_diffing: bool,
        query: String,
    }
    WaitOptions {
        gone: bool,
        timeout_ms: u64,
    }
    ReloadOptions {
        /// Allows the form that the page came from to be submitted again.
        resubmit: bool,
    }
    PdfOptions {
        path: PathBuf,
        overwrite: bool,
    }
    LogOptions {
        /// A part of the message.
        #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
        filter: Pattern,
        levels: Vec<LogLevel>,
        limit: usize,
    }
    RequestOptions {
        /// A part of the address.
        #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
        filter: Pattern,
        failed: bool,
        limit: usize,
    }
}

/// Like [`options!`], with a timeout that also goes by Playwright's name.
macro_rules! timed_options {
    ($($name:ident { $($fields:tt)* })*) => {$(
        options! { $name {
            $($fields)*
            #[serde(alias = "timeout")]
            timeout_ms: u64,
        }}
    )*};
}

timed_options! {
    GotoOptions {
        wait_until: Stage,
    }
    LoadOptions {
        state: Stage,
    }
    ArrivalOptions {
        #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
        url: Pattern,
        wait_until: Stage,
    }
    LocatorOptions {
        force: bool,
    }
    LocatorClickOptions {
        #[cfg_attr(test, ts(optional, type = r#""left" | "right" | "middle""#))]
        button: Button,
        click_count: u8,
        modifiers: Vec<String>,
        force: bool,
    }
    LocatorWaitOptions {
        state: Presence,
    }
}

input_options! {
    InputOptions {}
    ClickOptions {
        #[cfg_attr(test, ts(optional, type = r#""left" | "right" | "middle" | "l" | "r" | "m""#))]
        mouse_button: Button,
        #[cfg_attr(test, ts(optional, type = "1 | 2 | 3"))]
        click_count: u8,
        /// Modifiers to hold, such as "shift" or "mod+alt".
        key: String,
    }
    DragOptions {
        /// Modifiers to hold.
        key: String,
        /// The places to pass through.
        #[cfg_attr(test, ts(optional, type = "ExactTarget[]"))]
        via: Vec<Value>,
    }
    TypeOptions {
        /// Clicks this point first.
        at: (f64, f64),
    }
    PasteOptions {
        #[cfg_attr(test, ts(optional, type = r#""text" | "md""#))]
        format: String,
    }
    SelectOptions {
        prefix: String,
        suffix: String,
        selection_type: Caret,
    }
    ActOptions {
        text: String,
        #[cfg_attr(test, ts(optional, type = "Record<string, string | number> | (string | number)[]"))]
        values: Value,
        #[cfg_attr(test, ts(optional, type = "Record<string, string>"))]
        secrets: IndexMap<String, Value>,
        keys: Vec<String>,
        expect: Expect,
        max_steps: usize,
        min_confidence: f64,
        query: String,
    }
}
