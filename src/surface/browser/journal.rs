//! What has happened in a tab since that was last reported.

use super::protocol::Telling;
use crate::ui::Happening;

/// A page that raises alerts without end must not fill the memory, or the display.
const MAX_KEPT: usize = 6;

#[derive(Default)]
pub struct Journal {
    /// The alerts that are showing, and that no report has seen.
    alerts: Vec<String>,
    happenings: Vec<Happening>,
    pub errors: usize,
    pub failed_requests: usize,
}

impl Journal {
    pub fn hear(&mut self, telling: Telling) {
        match telling {
            Telling::AlertCame(text) if self.alerts.len() < MAX_KEPT => self.alerts.push(text),
            Telling::AlertCame(_) => {}
            Telling::AlertWent(text) => {
                if let Some(at) = self.alerts.iter().position(|showing| *showing == text) {
                    self.alerts.remove(at);
                    self.add(Happening::Alert(text));
                }
            }
            Telling::Request(request) => self.add(Happening::Request(request)),
        }
    }

    pub fn add(&mut self, happening: Happening) {
        self.happenings.retain(|earlier| *earlier != happening);
        self.happenings.push(happening);
        self.happenings.drain(..self.happenings.len().saturating_sub(MAX_KEPT));
    }

    /// The old page's alerts went with it, and its faults say nothing of the new one.
    pub fn turn_page(&mut self) {
        for text in std::mem::take(&mut self.alerts) {
            self.add(Happening::Alert(text));
        }
        self.happenings.retain(|it| !matches!(it, Happening::Status(_)));
        (self.errors, self.failed_requests) = (0, 0);
    }

    /// For a report that also has the alerts which are still showing.
    pub fn take(&mut self) -> Vec<Happening> {
        let Self { mut happenings, errors, failed_requests, .. } = std::mem::take(self);
        happenings.extend((errors > 0).then_some(Happening::Errors(errors)));
        happenings
            .extend((failed_requests > 0).then_some(Happening::FailedRequests(failed_requests)));
        happenings
    }
}
