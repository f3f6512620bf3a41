//! The next step after a failure or an ending, in terms of the script API.

use crate::act::Ending;
use crate::command::Receipt;
use crate::failure::{Cause, Failure};
use crate::place::{Place, WindowId};
use crate::ui::Happening;
use crate::ui::text::{list, quote, quote_short};

fn next_step(cause: Cause) -> Option<&'static str> {
    use Cause::*;
    Some(match cause {
        NoSuchElement => "getAXState() shows what is there.",
        SeveralElements => "Use a number, or add near, within or nth.",
        SeveralMatches => "Narrow it with filter(), exact: true or nth().",
        Stale => "Call getAXState() for current numbers.",
        StaleSelection => "Call selectText just before this input, or click the field.",
        StaleScreenshot => "Call getScreenshot() again.",
        NoScreenshot => "Call getScreenshot() first.",
        OutOfReach => "Use a control near it, or getScreenshot() and an [x, y] target.",
        InClosedMenu => "Use menu(), or setValue() on its pop-up.",
        NeedsElement => {
            "To type at a point, click it first, then use typeText(text) or pressKey(key)."
        }
        TakesNoValue => "Use click here.",
        TakesOneLine => "Type the line, then use pressKey for Return or Tab.",
        RowsUnread => "getTable() gives them all.",
        IsPdf => "Use getScreenshot(), or go back and download() its link.",
        NeedsLogin => {
            "If the user has given you one, go to the address as https://name:password@host/."
        }
        TakesNoTyping | NeedsWholeValue | IsOption => "Use setValue.",
        NotSettable => "Click it, and use typeText or pressKey.",
        KeyElsewhere => "Use menu() for a command, and typeText for text.",
        Halted => "Call getAXState() and check before more input.",
        WouldResubmit => {
            "To load the page without the form, use tab.goto(url). To submit it again, use tab.reload({resubmit: true})."
        }
        HoldsMask => {
            "To add to a field that shows it, use typeText. To enter the secret, give its own text."
        }
        NoSuchApp => "cua.listApps() returns the installed ones; a full path also works.",
        NoWindowShown => "Check cua.getState() in a moment.",
        NoBrowser => "Open a tab with cua.createBrowserTab(url).",
        Closed => "cua.getState() lists the open ones.",
        BrowserQuit => "cua.createBrowserTab(url) starts it again.",
        NeedsForeground => "Pass {foreground: true} to activate the window briefly.",
        Hidden => "Call activate() first.",
        Obscured => "Call activate() first, or setFrame() if the other window stays on top.",
        TextUnread => "getText() gives all of it.",
        CellsUnread => "Select some, as with mod+Home and mod+shift+End, and call getTable().",
        ListUnread | NotAmongRead => {
            "Type a name to select its row, filter the list, or use getScreenshot()."
        }
        ClipboardInUse => {
            "If the user can do without it, call cua.clipboard.writeText(\"\") first."
        }
        NoTree | TreeNotReady => "Use getScreenshot() and [x, y] targets.",
        DialogOpen => "Use (await tab.getJsDialog()).accept() or .dismiss().",
        PageCrashed => "tab.goto(url) brings the tab back.",
        PageHung => "Read again later, or use tab.close().",
        IsDownload => "Use tab.download(target) on a link to it.",
        NoKey => {
            "Without one, use an element number, a selector, or a label that exactly one control has."
        }
        ContentBlocked => "Narrow what it sees with query, or use an element number.",
        ModelRefused | InvalidAnswer => "Try again, or use an element number.",
        _ => return None,
    })
}

pub fn explain(failure: &Failure) -> String {
    let mut text = failure.message.clone();
    if let Some(next_step) = next_step(failure.cause) {
        text = format!("{text} {next_step}");
    }
    if !failure.places.is_empty() {
        text = format!("{text}\n{}", list(failure.places.iter().map(place_line), "\n"));
    }
    text
}

/// The receipt with the next step added to its reason.
pub fn advised(receipt: &Receipt) -> Receipt {
    match &receipt.setback {
        Some(failure) => receipt.clone().because(explain(failure)),
        None => receipt.clone(),
    }
}

pub fn reason(ending: &Ending) -> String {
    let next_step = match ending {
        Ending::Failed(failure) => return explain(failure),
        Ending::Opened(place) => return format!("{}. Go on there.", opened_line(place)),
        Ending::NothingToChoose(why) => {
            next_step(why.cause).unwrap_or("Check it with a screenshot.")
        }
        Ending::Unverified => "Check the state, or pass expect.",
        Ending::ExpectFailed | Ending::UnsureOfGoal { .. } => "Check the state.",
        Ending::ExpectAmbiguous => "Check by number, or narrow it with role and labelEquals.",
        Ending::UnsureOfStep { .. } => "Choose by number.",
        Ending::NeedsConsent { .. } => "If that is wanted, do it by number or confirm it.",
        Ending::MissingText { .. } => "Supply it as a value or a secret.",
        Ending::NoMatch => "Check the state and act by number.",
        Ending::NoHelpfulStep => "Act by number, or give it a smaller goal.",
        Ending::NotReady => "Check it with a screenshot.",
        Ending::StoppedDuring(_) => "Read before going on.",
        Ending::OutOfSteps { .. } => "Check the state, and raise maxSteps if it is on course.",
        Ending::OutOfTime => "Check the state, then go on in a new call with a larger timeout_ms.",
        _ => return ending.to_string(),
    };
    format!("{ending} {next_step}")
}

/// What to use for a method of Playwright's or Codex's that we lack.
pub fn instead_of(method: &str) -> Option<&'static str> {
    Some(match method {
        "click" | "dblclick" | "fill" | "type" | "press" | "check" | "uncheck" | "hover"
        | "selectOption" | "innerText" | "textContent" | "isVisible" | "$" | "$$" | "$eval"
        | "$$eval" | "elementHandle" | "evaluateHandle" => {
            "Call a locator's method, as in tab.playwright.locator(selector).click()."
        }
        "locator" | "frameLocator" | "getByRole" | "getByText" | "getByLabel"
        | "getByPlaceholder" | "getByTestId" | "waitForTimeout" | "waitForLoadState"
        | "waitForURL" | "domSnapshot" => "It is in tab.playwright.",
        "waitForSelector" => "Use tab.playwright.locator(selector).waitFor().",
        "waitForNavigation" => "Use tab.playwright.expectNavigation(action) or waitForURL(url).",
        "waitForFunction" => "Call evaluate with a function that returns a promise.",
        "on" | "once" | "waitForResponse" | "waitForRequest" | "route" | "consoleMessages"
        | "pageErrors" | "requests" => {
            "Afterwards, use tab.dev.logs(), tab.dev.requests() or tab.getJsDialog()."
        }
        "content" | "ariaSnapshot" => {
            "Use tab.getText(), domSnapshot() or a locator's innerHTML()."
        }
        "screenshot" => "Use tab.screenshot({clip: locator}).",
        "blur" | "dispatchEvent" => "Use the locator's evaluate.",
        "focus" => "Input focuses its own target. Otherwise use the locator's evaluate.",
        "frame" | "frames" | "mainFrame" => "Use frameLocator(selector).",
        "context" | "newPage" | "bringToFront" => {
            "Use cua.createBrowserTab(url), cua.listTabs() or tab.activate()."
        }
        _ => return None,
    })
}

pub fn happening_line(happening: &Happening) -> String {
    match happening {
        Happening::Errors(_) => format!("{happening} tab.dev.logs() has them."),
        Happening::FailedRequests(_) => {
            format!("{happening} tab.dev.requests({{failed: true}}) has them.")
        }
        _ => happening.to_string(),
    }
}

/// The call that selects a window or tab.
fn call_for(place: &Place) -> String {
    match place {
        Place::Window { id: WindowId { pid, window_id }, .. } => {
            format!("cua.getWindow({pid}, {window_id})")
        }
        Place::Tab { id, .. } => format!("cua.getTab({})", quote(id)),
    }
}

pub fn place_line(place: &Place) -> String {
    let name = match place {
        Place::Window { app, title, is_on_screen, .. } => {
            let hidden = if *is_on_screen { "" } else { " (not on screen)" };
            format!("{} {}{hidden}", quote_short(app, 60), quote_short(title, 100))
        }
        Place::Tab { title, url, .. } => {
            format!("{} at {}", quote_short(title, 80), quote_short(url, 120))
        }
    };
    format!("{name}: {}", call_for(place))
}

pub fn opened_line(place: &Place) -> String {
    let name = match place {
        Place::Window { title, .. } => format!("window {}", quote_short(title, 100)),
        Place::Tab { url, .. } => format!("tab {}", quote_short(url, 200)),
    };
    format!("Opened {name}: {}", call_for(place))
}
