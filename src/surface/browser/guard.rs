//! Learning from a document's guard what became of an input. `page/guard.js` has the sequence.

use std::pin::pin;
use std::time::Duration;

use futures::future::{join, join_all};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::connection::Ignored;
use super::document::Document;
use super::protocol::{Arrival, Call, LastEvent};
use super::script::{Answer, ask};
use super::session::Session;
use crate::command::Receipt;
use crate::failure::Cause;

/// How long the page is given to say by itself that an input is over.
const GRACE: Duration = Duration::from_millis(2);

impl LastEvent {
    pub const INSERTION: Self = Self { event: "beforeinput", count: 1 };

    pub fn keys(count: usize) -> Self {
        Self { event: "keyup", count }
    }

    pub fn clicks(count: u8) -> Self {
        Self { event: "pointerup", count: count.into() }
    }
}

pub fn overheard() -> Receipt {
    Receipt::unknown(
        "it was headed for another element and was stopped, but the page may have heard it",
    )
}

pub fn unseen() -> Receipt {
    Receipt::unknown("the element did not see it arrive")
}

/// Has the script carry out `next` once the input that is about to be sent is over. The call is
/// made at once, so await its answer only after the browser has acknowledged the input.
pub fn ask_after<'a, T: DeserializeOwned + 'a>(
    session: &'a Session,
    document: &'a Document,
    last: LastEvent,
    next: Call<'_>,
) -> impl Future<Output = Answer<T>> + use<'a, T> {
    let answer = ask(session, document, Call::AfterInput { last, next: Box::new(next) });
    async move {
        let mut answer = pin!(answer);
        if let Ok(answer) = timeout(GRACE, &mut answer).await {
            return answer;
        }
        drop(ask::<Ignored>(session, document, Call::Hurry));
        answer.await
    }
}

/// Like [`ask_after`], for where the input arrived. Input with no guard is taken to have hit.
pub fn watch<'a>(
    session: &'a Session,
    guarded: Option<&'a Document>,
    last: LastEvent,
) -> impl Future<Output = Option<Arrival>> + use<'a> {
    let asked =
        guarded.map(|document| (document, ask_after(session, document, last, Call::Disarm)));
    async move {
        match asked {
            Some((document, verdict)) => arrival(session, document, verdict).await,
            None => Some(Arrival::Hit),
        }
    }
}

/// Stands down the guards of `document` and those around it. `None` if none saw any input.
pub async fn disarm(session: &Session, document: &Document) -> Option<Arrival> {
    arrival(session, document, ask(session, document, Call::Disarm)).await
}

async fn arrival(
    session: &Session,
    document: &Document,
    own: impl Future<Output = Answer<Option<Arrival>>>,
) -> Option<Arrival> {
    let outer: Vec<_> =
        document.ancestors().map(|(outer, _)| ask(session, outer, Call::Disarm)).collect();
    let navigating = session.wait_for(Duration::MAX, |page| page.navigating.then_some(()));
    // Once a navigation has begun, the browser holds our calls until the server answers.
    let (own, outer) = tokio::select! {
        biased;
        verdicts = join(own, join_all(outer)) => verdicts,
        Some(()) = navigating => return Some(Arrival::Hit),
    };
    [own].into_iter().chain(outer).find_map(|verdict| match verdict {
        Ok(verdict) => verdict.ok().flatten(),
        // A document that has gone, or is showing a dialog, did so because of the input.
        Err(failure) => {
            matches!(failure.cause, Cause::Rejected | Cause::Closed | Cause::DialogOpen)
                .then_some(Arrival::Hit)
        }
    })
}
