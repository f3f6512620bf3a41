//! Why something was not done, as a type.
//!
//! A [`Failure`] says what happened, in words that suit every front end. Code branches on its
//! [`Cause`], and so does each front end when it adds the next step in its own terms.

use crate::error::{Code, Error};
use crate::place::Place;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    /// The windows or tabs that the reader may want to go to instead.
    pub places: Vec<Place>,
}

macro_rules! causes {
    ($($(#[$doc:meta])* $cause:ident => $code:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Cause {
            $($(#[$doc])* $cause,)*
            /// A driver or a model client gave this code, with a message that is already whole.
            Reported(Code),
        }

        impl Cause {
            pub fn code(self) -> Code {
                match self {
                    $(Self::$cause => Code::$code,)*
                    Self::Reported(code) => code,
                }
            }
        }
    };
}

causes! {
    // With these, the message has the next step, which is the same for every front end.
    InvalidArgument => InvalidArgument,
    Limit => Limit,
    NotFound => NotFound,
    Ambiguous => Ambiguous,
    Refused => Refused,
    Unsupported => Unsupported,
    Unavailable => Unavailable,
    Timeout => Timeout,
    Cancelled => Cancelled,
    Unauthorized => Unauthorized,
    RateLimited => RateLimited,
    ModelTimeout => ModelTimeout,
    ModelUnreachable => ModelUnreachable,
    ModelUnavailable => ModelUnavailable,
    ModelRejected => ModelRejected,
    BadResponse => BadResponse,
    GenerationError => GenerationError,
    NoMatch => NoMatch,

    // The target.
    NoSuchElement => NotFound,
    /// It may be in a list that was too long to read.
    NotAmongRead => NotFound,
    /// It is an option of a pop-up, which has no element.
    IsOption => NotFound,
    SeveralElements => Ambiguous,
    /// The same, of a locator.
    SeveralMatches => Ambiguous,
    Stale => Stale,
    StaleSelection => Stale,
    StaleScreenshot => Stale,
    NoScreenshot => InvalidArgument,
    Disabled => Refused,
    Covered => Refused,
    /// The app gives no way to act on the element, or no place where it can be clicked.
    OutOfReach => Refused,
    InClosedMenu => Refused,

    // What the target takes.
    NeedsElement => InvalidArgument,
    TakesNoValue => InvalidArgument,
    /// A line break or a tab would leave the field.
    TakesOneLine => InvalidArgument,
    TakesNoTyping => Refused,
    /// Only replacing the field's whole content could do what was asked.
    NeedsWholeValue => Unsupported,
    /// The control's value cannot be written, though it may be typed or chosen.
    NotSettable => Unsupported,
    NotFocusable => Unsupported,
    /// The keyboard layout has the key in another place.
    KeyElsewhere => Unsupported,

    // Our own rules.
    /// Earlier input had a doubtful result, and nobody has looked since.
    Halted => NeedsRead,
    NeedsConsent => NeedsConfirmation,
    WouldResubmit => Refused,
    /// A guard refuses the file, app or site. The message names the setting that allows it.
    OffLimits => Refused,
    /// It would put a secret where others could get it.
    WouldLeak => Refused,
    /// The text is what we show in place of a secret.
    HoldsMask => InvalidArgument,

    // The window or tab.
    NoSuchApp => NotFound,
    NoWindowShown => Timeout,
    NoBrowser => NotFound,
    Closed => Closed,
    BrowserQuit => Closed,
    NeedsForeground => NeedsForeground,
    /// The window is minimized, hidden or on another Space.
    Hidden => Refused,
    /// The app shows nothing to accessibility.
    NoTree => Unsupported,
    /// The app has not yet built its tree.
    TreeNotReady => Unsupported,
    /// A read has only the start of a text, or none of it, and copying would get it.
    TextUnread => Unsupported,
    /// A read has none of a spreadsheet's cells, and copying would get them.
    CellsUnread => Unsupported,
    ListUnread => Unsupported,
    /// A grid draws only some of its rows.
    RowsUnread => Unsupported,
    IsPdf => Unsupported,
    /// Another window lies over part of a screenshot.
    Obscured => Refused,
    /// The clipboard holds something that could not be put back.
    ClipboardInUse => Unsupported,
    DialogOpen => Blocked,
    PageCrashed => Unavailable,
    PageHung => Timeout,
    IsDownload => Unsupported,
    NeedsLogin => Unavailable,
    /// The browser rejected a call, most often because its document had gone.
    Rejected => Refused,

    // The model.
    NoKey => NoKey,
    ModelRefused => ModelRefused,
    ContentBlocked => ModelRefused,
    InvalidAnswer => InvalidAnswer,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), places: Vec::new() }
    }

    pub fn code(&self) -> Code {
        self.cause.code()
    }

    pub fn with_places(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { places: places.into_iter().collect(), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Cause::Reported(error.code), error.message)
    }
}

/// For a failure whose message already has its next step.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.code().error(failure.message)
    }
}

/// Builds a [`Failure`] from a cause and a format string.
macro_rules! fault {
    ($cause:ident, $($message:tt)+) => {
        $crate::failure::Failure::new($crate::failure::Cause::$cause, format!($($message)+))
    };
}

/// Returns early with [`fault!`].
macro_rules! bail {
    ($($fault:tt)+) => {
        return Err($crate::failure::fault!($($fault)+).into())
    };
}

pub(crate) use {bail, fault};
