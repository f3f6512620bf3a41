//! Having a page search itself, frame by frame.

use std::collections::HashSet;
use std::sync::Arc;

use super::document::Document;
use super::passwords::learn_passwords;
use super::protocol::{Call, Next, Queried};
use super::reader::FRAME_LIMIT;
use super::rows::{elements_of, identity};
use super::script::{self, require};
use super::session::Session;
use super::settle::{self, Change, READ_ATTEMPTS};
use crate::failure::{Cause, Result, bail};
use crate::ui::{Element, Matches, Property, Rect, Step, site_of};

pub async fn query(
    session: &Session,
    steps: &[Step],
    property: Option<&Property>,
    limit: usize,
) -> Result<Matches> {
    let mut attempts = 0;
    loop {
        settle::settle(session).await?;
        session.ensure_usable()?;
        let learning = async {
            if property.is_some() {
                learn_passwords(session).await;
            }
        };
        attempts += 1;
        match tokio::join!(learning, query_frames(session, steps, property, limit)).1 {
            // A document was replaced under the call.
            Err(failure) if failure.cause == Cause::Rejected && attempts < READ_ATTEMPTS => {
                settle::expect_change(session, Change::Load);
            }
            matches => return matches,
        }
    }
}

pub async fn has_no_namesake(session: &Session, element: &Element) -> Result<bool> {
    let Ok((document, id)) = script::find(session, element) else { return Ok(false) };
    let call = Call::HasNoNamesake { id };
    if let Some((asked, answer)) = settle::settle_before(session, Next::Input, Some(&call)).await? {
        return Ok(answer && asked.key == document.key);
    }
    session.ensure_usable()?;
    match script::ask(session, &document, call).await {
        Err(failure) if failure.cause == Cause::PageHung => Err(failure),
        answer => Ok(matches!(answer, Ok(Ok(true))) && script::find(session, element).is_ok()),
    }
}

async fn query_frames(
    session: &Session,
    mut steps: &[Step],
    property: Option<&Property>,
    limit: usize,
) -> Result<Matches> {
    let (mut document, mut corner) = (script::main_document(session).await?, Rect::default());
    while let Some(end) = steps.iter().position(|step| *step == Step::Frame) {
        let frames = query_in(session, &document, &steps[..end], None, 1).await?;
        let frame = match (frames.count, frames.elements.first()) {
            (_, None) => return Ok(Matches::default()),
            (1, Some(frame)) => frame,
            (count, _) => bail!(SeveralMatches, "The frame's locator matches {count} elements."),
        };
        let id = script::find(session, frame)?.1;
        let id = require(session, &document, Call::EnterFrame { id }, None).await?;
        corner = moved(frame.frame.unwrap_or_default(), corner);
        document = script::inner_document(session, &document, id).await?;
        steps = &steps[end + 1..];
    }
    let mut matches = query_in(session, &document, steps, property, limit).await?;
    for element in &mut matches.elements {
        element.frame = element.frame.map(|frame| moved(frame, corner));
    }
    Ok(matches)
}

fn moved(frame: Rect, by: Rect) -> Rect {
    Rect { x: frame.x + by.x, y: frame.y + by.y, ..frame }
}

async fn query_in(
    session: &Session,
    document: &Document,
    steps: &[Step],
    property: Option<&Property>,
    limit: usize,
) -> Result<Matches> {
    let asking = require(session, document, Call::Query { steps, property, limit }, None);
    let Queried { count, rows, values, origin } = asking.await.inspect_err(|failure| {
        if failure.cause == Cause::Rejected {
            session.forget(document);
        }
    })?;
    let elements = elements_of(rows, document.key, &site_of(&origin).into());
    Ok(Matches { count, elements, values: values.into_iter().map(Into::into).collect() })
}

pub async fn describe(session: &Session, element: &Element) -> Result<Matches> {
    settle::settle(session).await?;
    let (document, id) = script::find(session, element)?;
    query_in(session, &document, &[Step::Same { id }], None, 1).await
}

/// The identities of listed elements, in every document that the latest read reached.
pub async fn listed(session: &Session, steps: &[Step], inside: bool) -> Result<HashSet<u64>> {
    let documents: Vec<Arc<Document>> = session.page.borrow().documents.values().cloned().collect();
    let mut identities = HashSet::new();
    for document in documents {
        let asking = require::<Vec<u64>>(session, &document, Call::Listed { steps, inside }, None);
        match tokio::time::timeout(FRAME_LIMIT, asking).await {
            Ok(Ok(ids)) => identities.extend(ids.into_iter().map(|id| identity(document.key, id))),
            Ok(Err(failure)) if failure.cause != Cause::Rejected => return Err(failure),
            // The read has nothing of a frame that has gone or hung.
            _ => {}
        }
    }
    Ok(identities)
}
