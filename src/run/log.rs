//! The lines that a run prints as it goes.

use crate::event::{Event, Listener};
use crate::ui::text::{quote, quote_short};

pub struct Log {
    print: fn(&str),
}

impl Log {
    pub fn new(print: fn(&str)) -> Self {
        Self { print }
    }

    pub(super) fn line(&self, line: &str) {
        (self.print)(line);
    }
}

impl Listener for Log {
    fn hear(&self, event: Event<'_>) {
        match event {
            Event::Notice(notice) => self.line(notice),
            Event::Downloaded(path) => {
                self.line(&format!("Downloaded {}", quote(&path.to_string_lossy())))
            }
            Event::GoalStarted { position, count, text } => {
                self.line(&format!("{}/{count} {}", position + 1, quote_short(text, 300)));
            }
            Event::Turn(turn) => {
                for step in &turn.steps {
                    let unsent = if step.was_withheld() { "  (not sent)" } else { "" };
                    let confidence = step.confidence.map_or("chat".into(), |it| format!("{it:.2}"));
                    let (ms, summary) = (step.ms, step.summary());
                    self.line(&format!("  {confidence} {ms:>5} ms  {summary}{unsent}"));
                }
            }
            Event::Delivered { .. } => {}
        }
    }
}
