//! Reading a tab: each frame's elements, joined into one snapshot.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use tokio::time::timeout;

use super::document::Document;
use super::examining::examine;
use super::filming::film_if_behind;
use super::link::TabInfo;
use super::protocol::{Call, Content, Next};
use super::rows::{elements_of, gaps_of};
use super::script::{self, require};
use super::session::Session;
use super::settle::{self, Change, READ_ATTEMPTS};
use super::webmcp;
use crate::command::{Delivery, Receipt, or_refuse};
use crate::failure::{Cause, Result, bail, fault};
use crate::surface::contract::too_many_elements;
use crate::ui::{Element, Rect, Role, Snapshot, site_of};

/// Closed shadow roots inside closed shadow roots are followed this far.
const MAX_REVEALS: usize = 4;
const MAX_FRAME_DEPTH: usize = 6;
/// One hung advertisement must not hold up the page.
pub const FRAME_LIMIT: Duration = Duration::from_secs(2);
/// Anything smaller is a tracker, not content.
const MIN_FRAME_SIDE: f64 = 8.0;

pub async fn observe(session: &Session) -> Result<Snapshot> {
    film_if_behind(session);
    let mut snapshot = match read(session).await {
        Err(failure) if failure.cause == Cause::DialogOpen => {
            let TabInfo { title, url, .. } = session.info().await?;
            let (degraded, dialog) = (Some(failure), session.dialog());
            return Ok(Snapshot { title, url: Some(url), degraded, dialog, ..Snapshot::default() });
        }
        result => result?,
    };
    if snapshot.url.as_ref().is_some_and(|url| url.starts_with("chrome-error:")) {
        snapshot.url = Some(session.info().await?.url);
        snapshot.degraded = Some(match session.page.borrow().wants_login {
            true => fault!(NeedsLogin, "the site asks for a login by HTTP authentication."),
            false => fault!(
                Unavailable,
                "the page failed to load, and this is the browser's error page."
            ),
        });
    } else if session.page.borrow().navigating {
        snapshot.partial = Some(fault!(Unavailable, "the page is still loading."));
    }
    snapshot.tools = webmcp::tools(session);
    Ok(snapshot)
}

async fn read(session: &Session) -> Result<Snapshot> {
    session.ensure_usable()?;
    let mut attempts = 0;
    loop {
        let settled = settle::settle_before(session, Next::Look, Some(&Call::Read)).await?;
        session.ensure_usable()?;
        let reading = async {
            let (document, content) = match settled {
                Some((document, content)) => (document, Some(content)),
                None => (script::main_document(session).await?, None),
            };
            read_document(session, document, content).await
        };
        attempts += 1;
        match reading.await {
            Err(failure) if failure.cause == Cause::Rejected && attempts < READ_ATTEMPTS => {
                settle::expect_change(session, Change::Load);
            }
            result => {
                return result.and_then(|snapshot| session.ensure_usable().map(|()| snapshot));
            }
        }
    }
}

/// Reads `document` and the frames inside it. `content` is the script's own read, if in hand.
fn read_document(
    session: &Session,
    document: Arc<Document>,
    content: Option<String>,
) -> BoxFuture<'_, Result<Snapshot>> {
    Box::pin(async move {
        let content = read_content(session, &document, content).await.inspect_err(|failure| {
            if failure.cause == Cause::Rejected {
                session.forget(&document);
            }
        })?;
        let site: Arc<str> = site_of(&content.origin).into();
        let rows = content.rows.ok_or_else(too_many_elements)?;
        let mut gaps = gaps_of(&rows);
        if content.is_pdf {
            gaps.push(fault!(IsPdf, "this is a PDF, whose text only the browser's viewer has."));
        }
        if content.lacks_layout {
            gaps.push(fault!(Limit, "the rows and cells of tables, which are too many."));
        }
        let mut snapshot = Snapshot {
            gaps,
            elements: elements_of(rows, document.key, &site),
            id: document.key.to_string(),
            title: content.title,
            app: "browser".into(),
            url: Some(content.url),
            site: Some(site),
            bounds: Some(Rect { x: 0.0, y: 0.0, width: content.width, height: content.height }),
            showed_secret: content.shows_password,
            can_go_back: content.history > 1,
            ..Snapshot::default()
        };
        if snapshot.elements.iter().any(|element| element.role == Role::WebArea) {
            splice_frames(session, &document, &mut snapshot).await;
        }
        Ok(snapshot)
    })
}

async fn read_content(
    session: &Session,
    document: &Document,
    mut text: Option<String>,
) -> Result<Content> {
    let mut reveals = 0;
    loop {
        let text = match text.take() {
            Some(text) => text,
            None => require(session, document, Call::Read, None).await?,
        };
        let content: Content = serde_json::from_str(&text).map_err(|error| {
            fault!(Unavailable, "The page's content could not be decoded ({error}).")
        })?;
        reveals += 1;
        let Some(hosts) = content.unexamined.filter(|_| reveals <= MAX_REVEALS) else {
            return Ok(content);
        };
        if !examine(session, document, hosts).await.unwrap_or(false) {
            return Ok(content);
        }
    }
}

fn is_frame(element: &Element) -> bool {
    element.role == Role::WebArea
}

fn is_tracker(element: &Element) -> bool {
    is_frame(element)
        && element.frame.is_none_or(|frame| frame.width.min(frame.height) < MIN_FRAME_SIDE)
}

async fn frame_document(
    session: &Session,
    outer: &Arc<Document>,
    frame: &Element,
) -> Result<Arc<Document>> {
    let inner = script::inner_document(session, outer, script::find(session, frame)?.1).await?;
    if inner.ancestors().count() > MAX_FRAME_DEPTH {
        bail!(
            Limit,
            "frames are read {MAX_FRAME_DEPTH} deep, and this page has deeper ones. Open a frame's own address."
        );
    }
    Ok(inner)
}

async fn read_frame(session: &Session, outer: &Arc<Document>, frame: &Element) -> Result<Snapshot> {
    let reading =
        async { read_document(session, frame_document(session, outer, frame).await?, None).await };
    match timeout(FRAME_LIMIT, reading).await {
        Ok(Ok(snapshot)) => Ok(snapshot),
        Ok(Err(failure)) if failure.cause == Cause::Limit => Err(failure),
        _ => bail!(Unavailable, "a frame did not answer. Read again."),
    }
}

/// Puts each frame's elements after the frame.
async fn splice_frames(session: &Session, document: &Arc<Document>, snapshot: &mut Snapshot) {
    let own = std::mem::take(&mut snapshot.elements);
    let frames = own.iter().filter(|element| is_frame(element) && !is_tracker(element));
    let reads: Vec<_> = frames.map(|frame| read_frame(session, document, frame)).collect();
    let mut reads = join_all(reads).await.into_iter();
    // Where each of our own elements goes, and which of them are kept.
    let (mut moved_to, mut kept) = (Vec::with_capacity(own.len() + 1), Vec::new());
    for (at, element) in own.into_iter().enumerate() {
        moved_to.push(snapshot.elements.len());
        if is_tracker(&element) {
            continue;
        }
        kept.push(at);
        let holder = is_frame(&element).then(|| element.clone());
        snapshot.elements.push(element);
        let Some(holder) = holder else { continue };
        let inner = match reads.next().expect("each frame was read") {
            Ok(inner) => inner,
            Err(why) => {
                snapshot.partial = Some(why);
                continue;
            }
        };
        snapshot.gaps.extend(
            inner.gaps.into_iter().filter(|gap| !snapshot.gaps.contains(gap)).collect::<Vec<_>>(),
        );
        snapshot.showed_secret |= inner.showed_secret;
        snapshot.partial = snapshot.partial.take().or(inner.partial);
        let start = snapshot.elements.len();
        snapshot
            .elements
            .extend(inner.elements.into_iter().map(|inner| framed(inner, &holder, start)));
    }
    moved_to.push(snapshot.elements.len());
    for at in kept {
        let element = &mut snapshot.elements[moved_to[at]];
        element.descendants = moved_to[at + 1 + element.descendants] - moved_to[at] - 1;
        for range in element.row.iter_mut().chain(&mut element.form) {
            *range = moved_to[range.start]..moved_to[range.end];
        }
    }
}

/// An element of a frame, as part of the page whose elements from `start` on are that frame's.
fn framed(inner: Element, holder: &Element, start: usize) -> Element {
    let origin = holder.frame.unwrap_or_default();
    let shifted = |range: &Range<usize>| start + range.start..start + range.end;
    Element {
        depth: holder.depth + 1 + inner.depth,
        covered: holder.covered || inner.covered,
        visibility: holder.visibility.max(inner.visibility),
        frame: inner.frame.map(|frame| Rect {
            x: origin.x + frame.x,
            y: origin.y + frame.y,
            ..frame
        }),
        row: inner.row.as_ref().map(shifted),
        form: inner.form.as_ref().map(shifted),
        ..inner
    }
}

/// The part of an element's label that a person could see, in frames that they could see too.
pub async fn seen_text(session: &Session, element: &Element) -> Result<String> {
    let (document, id) = script::find(session, element)?;
    for (outer, frame) in document.ancestors() {
        if !require::<bool>(session, outer, Call::IsSeen { id: *frame }, None).await? {
            return Ok(String::new());
        }
    }
    require(session, &document, Call::SeenText { id }, None).await
}

/// The text of the page or of `part`, and then that of each of `frames`.
pub async fn text(
    session: &Session,
    part: Option<&Element>,
    frames: &[&Element],
) -> Result<String> {
    let mut texts: Vec<String> = vec![match part {
        Some(part) => {
            let (document, id) = script::find(session, part)?;
            require(session, &document, Call::Text { id: Some(id) }, Some(part)).await?
        }
        None => script::ask_page(session, Call::Text { id: None }).await?,
    }];
    for frame in frames {
        let reading = async {
            let inner = frame_document(session, &script::find(session, frame)?.0, frame).await?;
            require(session, &inner, Call::Text { id: None }, None).await
        };
        // The read that found the frame has said if it does not answer.
        texts.extend(timeout(FRAME_LIMIT, reading).await.ok().and_then(Result::ok));
    }
    texts.retain(|text| !text.is_empty());
    Ok(texts.join("\n\n"))
}

/// All the rows of a table, for which a grid may have to be scrolled.
pub async fn collect_rows(session: &Session, table: &Element, limit: Option<usize>) -> Delivery {
    let (document, id) = or_refuse!(script::find(session, table));
    match script::ask(session, &document, Call::CollectRows { id, limit }).await {
        Ok(Ok(rows)) => Receipt { output: Some(rows), ..Receipt::sent() }.into(),
        Ok(Err(refusal)) => refusal.about(Some(table)).into(),
        Err(failure) => Receipt::sent().despite(failure).into(),
    }
}
