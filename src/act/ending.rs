//! Why the loop ended. Its words suit every front end, and each adds the next step in its own.

use serde::Serialize;

use crate::error::Code;
use crate::failure::Failure;
use crate::place::Place;
use crate::ui::text::quote_short;
use crate::ui::{Dialog, DialogKind};

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    /// `expect` holds.
    Verified,
    /// A description's one input was sent.
    Acted,
    /// The tab is at the address that was asked for.
    Arrived,
    /// The model says that the goal is met, and nothing checks that.
    Unverified,
    ExpectFailed,
    ExpectAmbiguous,
    UnsureOfGoal {
        confidence: f64,
    },
    UnsureOfStep {
        step: String,
        confidence: f64,
        threshold: f64,
    },
    NeedsConsent {
        step: String,
        why: String,
    },
    Repeating {
        step: String,
    },
    /// No text at hand fits this field or argument.
    MissingText {
        what: String,
    },
    MissingSecret {
        field: String,
    },
    NoMatch,
    NoHelpfulStep,
    /// The read is degraded for this reason.
    NothingToChoose(Failure),
    NotReady,
    Opened(Place),
    /// The window or tab closed after this input, as a dialog does after its OK button.
    ClosedAfter {
        step: String,
    },
    DialogDeclined(Dialog),
    /// Input was sent, with this doubtful result.
    Doubtful {
        step: String,
        receipt: String,
    },
    /// It was stopped while this input was being sent.
    StoppedDuring(String),
    OutOfSteps {
        limit: usize,
    },
    OutOfTime,
    Cancelled,
    Failed(Failure),
}

impl Ending {
    pub fn code(&self) -> Code {
        match self {
            Self::Verified => Code::Matched,
            Self::Acted | Self::Arrived => Code::Acted,
            Self::Unverified => Code::Unverified,
            Self::ExpectFailed => Code::ExpectFailed,
            Self::ExpectAmbiguous => Code::Ambiguous,
            Self::UnsureOfGoal { .. } | Self::UnsureOfStep { .. } => Code::LowConfidence,
            Self::DialogDeclined(Dialog { kind: DialogKind::Prompt, .. }) => Code::MissingInput,
            Self::NeedsConsent { .. } | Self::DialogDeclined(_) => Code::NeedsConfirmation,
            Self::Repeating { .. } => Code::Repeating,
            Self::MissingText { .. } | Self::MissingSecret { .. } => Code::MissingInput,
            Self::NoMatch => Code::NoMatch,
            Self::NoHelpfulStep | Self::NothingToChoose(_) => Code::Blocked,
            Self::NotReady => Code::PageNotReady,
            Self::Opened(_) => Code::Opened,
            Self::ClosedAfter { .. } => Code::Closed,
            Self::Doubtful { .. } | Self::StoppedDuring(_) => Code::UnknownOutcome,
            Self::OutOfSteps { .. } => Code::MaxSteps,
            Self::OutOfTime => Code::Deadline,
            Self::Cancelled => Code::Cancelled,
            Self::Failed(failure) => failure.code(),
        }
    }

    /// Why a handle takes no more input until it has been read.
    pub(super) fn as_halt(&self) -> String {
        format!("a Jev call ended short of its action ({})", self.code())
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Verified => Status::Verified,
            Self::Acted | Self::Arrived | Self::Unverified => Status::Done,
            Self::Doubtful { .. } | Self::StoppedDuring(_) => Status::Unknown,
            Self::OutOfSteps { .. } => Status::BudgetExhausted,
            Self::OutOfTime | Self::Cancelled => Status::Cancelled,
            _ => Status::Handoff,
        }
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Verified => write!(f, "What was expected holds."),
            Self::Acted => write!(f, "The input was sent."),
            Self::Arrived => write!(f, "The URL matches, and the page has content."),
            Self::Unverified => write!(f, "Jev judged the goal met. Nothing has verified that."),
            Self::ExpectFailed => {
                write!(f, "Jev judged the goal met, but what was expected does not hold.")
            }
            Self::ExpectAmbiguous => write!(f, "What was expected matches several elements."),
            Self::UnsureOfGoal { confidence } => write!(
                f,
                "Jev leans toward the goal being met, with a confidence of only {confidence:.2}."
            ),
            Self::UnsureOfStep { step, confidence, threshold } => write!(
                f,
                "Jev's confidence in {step} is {confidence:.2}, under {threshold}, so it was not sent."
            ),
            Self::NeedsConsent { step, why } => {
                write!(f, "{step} may buy, send, delete or discard, so it was not sent: {why}.")
            }
            Self::Repeating { step } => write!(
                f,
                "Jev chose {step} again in a state where it had already been done, so it was not repeated."
            ),
            Self::MissingText { what } => write!(f, "None of the text at hand fits {what}."),
            Self::MissingSecret { field } => write!(
                f,
                "No secret was given to {field}. A secret is entered once, only in a password field of \
                 the app or site where the run began, and on macOS and in Qt only where its name fits the field's label."
            ),
            Self::NoMatch => write!(f, "No control fits."),
            Self::NoHelpfulStep => write!(f, "Jev sees no step that helps."),
            Self::NothingToChoose(why) => write!(f, "There is nothing to choose from: {why}"),
            Self::NotReady => write!(f, "It was still empty or loading after several waits."),
            Self::Opened(_) => write!(f, "Another window or tab has opened."),
            Self::ClosedAfter { step } => {
                write!(f, "{step} was sent, and then the window closed, so its result is unseen.")
            }
            Self::DialogDeclined(dialog) => {
                write!(f, "The page asked {}, and was declined.", quote_short(&dialog.message, 200))
            }
            Self::Doubtful { step, receipt } => write!(f, "{step}: {receipt}."),
            Self::StoppedDuring(input) => {
                write!(f, "It was stopped during {input}, which may have happened.")
            }
            Self::OutOfSteps { limit } => write!(f, "The limit of {limit} steps was reached."),
            Self::OutOfTime => write!(f, "The call's time was nearly up."),
            Self::Cancelled => write!(f, "It was interrupted."),
            Self::Failed(failure) => failure.fmt(f),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    Done,
    Handoff,
    Unknown,
    BudgetExhausted,
    Cancelled,
}

impl Status {
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Verified | Self::Done)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
