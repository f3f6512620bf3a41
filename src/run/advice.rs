//! The next step after a run has stopped, in terms of its flags.

use crate::act::Ending;
use crate::failure::{Cause, Failure};
use crate::place::Place;
use crate::ui::DialogKind;
use crate::ui::text::{list, quote_short};

pub fn reason(ending: &Ending) -> String {
    let next_step = match ending {
        Ending::Failed(failure) => return explain(failure),
        Ending::Unverified => "--expect-text or --expect-url would.",
        Ending::UnsureOfStep { .. } => "Reword the request, or lower --min-confidence.",
        Ending::DialogDeclined(dialog) if dialog.kind == DialogKind::Prompt => {
            "A prompt for text cannot be answered."
        }
        Ending::NeedsConsent { .. } | Ending::DialogDeclined(_) => "If that is wanted, pass --yes.",
        Ending::MissingText { .. } => "Give it with --value or --secret-env.",
        Ending::NoMatch | Ending::NoHelpfulStep => "Try smaller steps, with --commands.",
        Ending::OutOfSteps { .. } => {
            "If the report shows that it was on course, raise --max-steps."
        }
        Ending::Doubtful { .. } | Ending::StoppedDuring(_) => {
            "Look at the final state before running it again."
        }
        _ => return ending.to_string(),
    };
    format!("{ending} {next_step}")
}

pub fn explain(failure: &Failure) -> String {
    let next_step = match failure.cause {
        Cause::NeedsForeground => " Pass --foreground.",
        Cause::NoSuchApp => " --app takes a name, a bundle id or a full path.",
        Cause::NoWindowShown => " Open its window, then run this again.",
        Cause::Hidden => " Bring it forward, then run this again.",
        Cause::Ambiguous if !failure.places.is_empty() => {
            let places = list(failure.places.iter().map(name_of), ", ");
            return format!("{failure} {places}. Close the others, then run this again.");
        }
        _ => "",
    };
    let places: String =
        failure.places.iter().map(|place| format!(" {}", name_of(place))).collect();
    format!("{failure}{places}{next_step}")
}

fn name_of(place: &Place) -> String {
    let (Place::Window { title, .. } | Place::Tab { title, .. }) = place;
    quote_short(title, 100)
}
