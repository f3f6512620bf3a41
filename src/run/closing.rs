//! How a run ends: its exit status and its last lines.

use crate::act::Ending;
use crate::error::Code;
use crate::trace::{Summary, Verdict, Written};
use crate::ui::Masker;
use crate::ui::text::excerpt;

/// Whether the set-up or a service failed, rather than the task.
pub fn is_fatal(ending: &Ending) -> bool {
    use Code::*;
    !matches!(ending, Ending::ClosedAfter { .. })
        && matches!(
            ending.code(),
            NoKey
                | Unauthorized
                | RateLimited
                | ModelTimeout
                | ModelUnreachable
                | ModelUnavailable
                | ModelRejected
                | ModelRefused
                | BadResponse
                | InvalidAnswer
                | Unavailable
                | Closed
                | Timeout
                | Limit
        )
}

pub fn exit_code(summary: &Summary, ending: &Ending, has_opened: bool) -> u8 {
    match summary.evaluation.as_ref().map(|evaluation| evaluation.verdict) {
        Some(Verdict::Passed) if summary.status.is_complete() => 0,
        _ if is_fatal(ending) || (!has_opened && summary.code != Code::Cancelled) => 1,
        _ => 2,
    }
}

pub fn lines(summary: &Summary, written: &Written, masker: &Masker) -> Vec<String> {
    let shown = |text: &str| excerpt(&masker.message(text));
    let Summary { status, code, reason, evaluation, .. } = summary;
    let mut lines = Vec::new();
    if !status.is_complete() {
        lines.push(format!("Stopped [{code}]: {}", shown(reason)));
    } else if let Some(evaluation) = evaluation
        && evaluation.verdict != Verdict::Passed
    {
        lines.push(shown(&evaluation.reason));
    }
    lines.extend(written.warnings.iter().map(|warning| format!("Warning: {}", shown(warning))));
    lines.extend(written.report.iter().map(|report| format!("Report: {}", report.display())));
    let verdict =
        evaluation.as_ref().map_or(Verdict::Inconclusive, |evaluation| evaluation.verdict);
    lines.push(format!(
        "{verdict} · {status} · {:.1} s · {} requests · {} tokens · about ${:.4}",
        summary.ms as f64 / 1000.0,
        written.usage.requests,
        written.usage.input_tokens,
        written.cost
    ));
    lines
}
