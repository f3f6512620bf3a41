//! The jobs for which this program starts itself again.

use crate::child::{HOLDER, KEEPER, WORKER, note_own_program};

/// Lets this program be its own JavaScript worker, and hold a browser or a clipboard that outlives it. Call it
/// first thing in `main`, before any async runtime starts: in such a process it never returns.
///
/// Without it, a [`Session`](crate::Session) uses the `jev-bot` on `PATH` for those jobs.
pub fn serve_worker_if_asked() {
    match std::env::args_os().nth(1) {
        Some(job) if job == WORKER => crate::repl::serve(),
        Some(job) if job == HOLDER => crate::executor::hold_browser(),
        Some(job) if job == KEEPER => crate::executor::keep_clipboard(),
        _ => note_own_program(),
    }
}
