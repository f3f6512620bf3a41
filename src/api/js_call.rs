//! The `js` call in progress, which displays what the executor does.

use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::advice::advised;
use crate::command::HandleId;
use crate::command::{Action, Command, Delivery, Product, Receipt};
use crate::event::{Event, Listener};
use crate::output::Output;
use crate::sync::Lock;
use crate::ui::text::{prefix, quote, quote_short};

const DEADLINE_MARGIN: Duration = Duration::from_millis(500);
const SHOWN_TOOL_OUTPUT_CHARS: usize = 4000;

/// What a method call has to tell its script before it returns.
pub enum Aside {
    /// A step for the script's `confirm` function, and where its answer goes.
    Confirm(Value, oneshot::Sender<bool>),
    /// The call with this id is only waiting now, so later ones need not wait for it.
    Waiting(u64),
}

pub struct JsCall {
    pub output: Lock<Output>,
    pub deadline: Instant,
    pub asides: mpsc::UnboundedSender<Aside>,
    /// The script has ended, so nobody is waiting for what its calls wait for.
    pub ended: CancellationToken,
}

impl JsCall {
    pub fn new(output: Output, deadline: Instant) -> (Self, mpsc::UnboundedReceiver<Aside>) {
        let (asides, heard) = mpsc::unbounded_channel();
        (
            Self { output: Lock::new(output), deadline, asides, ended: CancellationToken::new() },
            heard,
        )
    }

    /// How long a wait may take. It ends before the call would, so that the script can go on.
    pub(super) fn time_to_wait(&self, wanted_ms: Option<u64>, default: Duration) -> Duration {
        let left = self.deadline.saturating_duration_since(Instant::now());
        wanted_ms.map_or(default, Duration::from_millis).min(left.saturating_sub(DEADLINE_MARGIN))
    }

    /// Displays text whose parts are already masked. False when it did not fit whole.
    pub(super) fn show(&self, text: &str) -> bool {
        self.output.lock().text(text)
    }

    fn show_receipt(&self, handle: &HandleId, action: &Action, title: &str, receipt: &Receipt) {
        // These give a value or throw, and a line for each would say nothing more.
        let is_quiet = match action {
            Action::Close => matches!(handle, HandleId::Tab(_)),
            Action::CopyText | Action::CopySelection | Action::CollectRows { .. } => {
                receipt.reason.is_none()
            }
            _ => matches!(
                action,
                Action::Navigate(_) | Action::Evaluate(_) | Action::AnswerDialog { .. }
            ),
        };
        if !is_quiet {
            self.show(&format!("{title}: {}", advised(receipt)));
        }
        if let (Action::CallTool { .. }, Some(output)) = (action, &receipt.output) {
            self.show(prefix(&output.to_string(), SHOWN_TOOL_OUTPUT_CHARS));
        }
    }
}

impl Listener for JsCall {
    fn hear(&self, event: Event<'_>) {
        match event {
            Event::Notice(notice) => _ = self.show(notice),
            Event::Downloaded(path) => {
                self.show(&format!("Downloaded {}", quote(&path.to_string_lossy())));
            }
            Event::Delivered {
                command: Command::Save(_),
                delivery: Delivery::Sent(Receipt { product: Some(Product::File(path)), .. }),
                ..
            } => _ = self.show(&format!("Saved {}", quote(&path.to_string_lossy()))),
            Event::Delivered {
                command: Command::Perform { handle, action, .. },
                title,
                delivery: Delivery::Sent(receipt),
                is_step,
            } => {
                // The loop's steps are shown together, with its result.
                if !is_step {
                    self.show_receipt(handle, action, title, receipt);
                }
                if let Some(Product::Address(url)) = receipt.product.as_ref().filter(|_| !is_step) {
                    let why =
                        receipt.reason.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
                    self.show(&format!("At {}{why}", quote_short(url, 200)));
                }
            }
            _ => {}
        }
    }
}
