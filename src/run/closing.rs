//! How a run ends: its exit status and its last lines.

use std::path::Path;

use serde_json::Value;

use crate::error::Code;
use crate::trace::{Summary, Verdict};
use crate::ui::text::excerpt;

/// Whether the set-up or a service failed, rather than the task.
pub fn is_fatal(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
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

pub fn exit_code(summary: &Summary, has_opened: bool) -> u8 {
    match summary.evaluation.as_ref().map(|evaluation| evaluation.verdict) {
        Some(Verdict::Passed) if summary.status.is_complete() => 0,
        _ if is_fatal(summary.code) || (!has_opened && summary.code != Code::Cancelled) => 1,
        _ => 2,
    }
}

/// Made from `result.json`, whose text is already masked.
pub fn lines(result: &Value, report: &Path) -> Vec<String> {
    let text = |value: &Value| excerpt(value.as_str().unwrap_or_default());
    let mut lines = Vec::new();
    if result["status"] != "done" {
        lines.push(format!("Stopped [{}]: {}", text(&result["code"]), text(&result["reason"])));
    } else if result["exitCode"] != 0 {
        lines.push(text(&result["evaluation"]["reason"]));
    }
    let warnings = result["warnings"].as_array().into_iter().flatten();
    lines.extend(warnings.map(|warning| format!("Warning: {}", text(warning))));
    lines.push(format!("Report: {}", report.display()));
    let total = &result["metrics"]["total"];
    let seconds = result["ms"].as_f64().unwrap_or_default() / 1000.0;
    let cost = result["estimatedCostUsd"].as_f64().unwrap_or_default();
    let (verdict, status) = (text(&result["evaluation"]["verdict"]), text(&result["status"]));
    lines.push(format!(
        "{verdict} · {status} · {seconds:.1} s · {} requests · {} tokens · about ${cost:.4}",
        total["requests"], total["inputTokens"]
    ));
    lines
}
