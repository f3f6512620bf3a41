//! Reading a tab: each frame's rows, joined into one list of elements.

use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use serde::Deserialize;
use serde_json::json;

use super::document::Document;
use super::{Tab, site_of};
use crate::error::{Result, fault};
use crate::ui::{Element, Locator, Rect, Role, Snapshot, Visibility};

/// Closed shadow roots inside closed shadow roots are followed this far.
const MAX_REVEALS: usize = 4;
const MAX_FRAME_DEPTH: usize = 6;
/// One hung advertisement must not hold up the page.
const FRAME_LIMIT: Duration = Duration::from_secs(2);
/// Anything smaller is a tracker, not content.
const MIN_FRAME_SIDE: f64 = 8.0;

// The same bits as in page/read.js.
const DISABLED: u32 = 1;
const CHECKABLE: u32 = 2;
const CHECKED: u32 = 4;
const SELECTED: u32 = 8;
const EXPANDABLE: u32 = 16;
const EXPANDED: u32 = 32;
const MIXED: u32 = 64;
const ON_SCREEN: u32 = 128;
const CLICKABLE: u32 = 256;
const FILLED: u32 = 512;
const INVALID: u32 = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Read {
    shows_password: bool,
    rows: Vec<Row>,
    suspects: usize,
    title: String,
    url: String,
    origin: String,
    width: f64,
    height: f64,
    history: usize,
}

/// Sent as an array, in this order.
#[derive(Deserialize)]
struct Row {
    id: u64,
    role: String,
    name: String,
    flags: u32,
    depth: usize,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    #[serde(default)]
    context: String,
    #[serde(default)]
    value: Option<String>,
    #[serde(default)]
    details: Option<Details>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    options: Vec<String>,
    purpose: String,
    submits: Option<String>,
}

impl Row {
    fn into_element(self, document: u64, site: &Arc<str>) -> Element {
        let has = |flag| self.flags & flag != 0;
        let role = Role::known(&self.role).unwrap_or_default();
        let Details { options, purpose, submits } = self.details.unwrap_or_default();
        let presses = has(CLICKABLE) || (role.is_control() && !role.is_editable());
        Element {
            actions: if presses { vec!["AXPress".into()] } else { Vec::new() },
            disabled: has(DISABLED),
            checked: has(CHECKABLE).then(|| has(CHECKED)),
            expanded: has(EXPANDABLE).then(|| has(EXPANDED)),
            selected: has(SELECTED),
            filled: has(FILLED),
            invalid: has(INVALID),
            visibility: if has(ON_SCREEN) { Visibility::OnScreen } else { Visibility::OffScreen },
            frame: Some(Rect { x: self.x, y: self.y, width: self.width, height: self.height }),
            identity: document << 32 | self.id,
            locator: Locator::Node { document, id: self.id },
            site: Some(site.clone()),
            label: self.name,
            value: if has(MIXED) { Some(Element::MIXED.into()) } else { self.value },
            context: self.context,
            depth: self.depth,
            role,
            options,
            purpose,
            submits,
            ..Element::default()
        }
    }
}

impl Tab {
    /// Reads `document` and the frames inside it. `content` is the script's own read, if in hand.
    pub(super) fn read_document(
        &self,
        document: Arc<Document>,
        content: Option<String>,
    ) -> BoxFuture<'_, Result<Snapshot>> {
        Box::pin(async move {
            let read = self.read_rows(&document, content).await?;
            let site: Arc<str> = site_of(&read.origin).into();
            let elements: Vec<_> =
                read.rows.into_iter().map(|row| row.into_element(document.key, &site)).collect();
            let mut snapshot = Snapshot {
                id: document.key.to_string(),
                title: read.title,
                app: "browser".into(),
                url: Some(read.url),
                site: Some(site),
                bounds: Some(Rect { x: 0.0, y: 0.0, width: read.width, height: read.height }),
                showed_secret: read.shows_password,
                can_go_back: read.history > 1,
                elements,
                ..Snapshot::default()
            };
            if snapshot.elements.iter().any(|element| element.role == Role::WebArea) {
                self.splice_frames(&document, &mut snapshot).await;
            }
            Ok(snapshot)
        })
    }

    async fn read_rows(&self, document: &Document, mut content: Option<String>) -> Result<Read> {
        let mut reveals = 0;
        loop {
            let text = match content.take() {
                Some(text) => text,
                None => self.demand(document, "read", json!([]), None).await?,
            };
            let read: Read = serde_json::from_str(&text).map_err(|error| {
                fault!(Refused, "The page's content could not be decoded ({error}).")
            })?;
            reveals += 1;
            if read.suspects == 0
                || reveals > MAX_REVEALS
                || !self.reveal_closed_roots(document).await.unwrap_or(false)
            {
                return Ok(read);
            }
        }
    }

    async fn splice_frames(&self, document: &Arc<Document>, snapshot: &mut Snapshot) {
        let mut own = std::mem::take(&mut snapshot.elements);
        own.retain(|e| {
            e.role != Role::WebArea
                || e.frame.is_some_and(|frame| frame.width.min(frame.height) >= MIN_FRAME_SIDE)
        });
        let read_frame = async |frame: &Element| {
            let Locator::Node { id, .. } = frame.locator else { return None };
            let inner = self
                .inner_document(document, id)
                .await
                .ok()
                .filter(|inner| inner.ancestors().count() <= MAX_FRAME_DEPTH)?;
            let read = self.read_document(inner.clone(), None).await;
            if read.as_ref().is_err_and(|error| error.code == crate::Code::Refused) {
                self.forget(&inner);
            }
            read.ok()
        };
        let frames = own.iter().filter(|element| element.role == Role::WebArea);
        let reads: Vec<_> =
            frames.map(|frame| tokio::time::timeout(FRAME_LIMIT, read_frame(frame))).collect();
        let mut reads = join_all(reads).await.into_iter();
        for element in own {
            let (depth, visibility, origin) =
                (element.depth, element.visibility, element.frame.unwrap_or_default());
            let read = (element.role == Role::WebArea).then(|| reads.next()?.ok()?);
            snapshot.elements.push(element);
            match read {
                Some(Some(inner)) => {
                    snapshot.showed_secret |= inner.showed_secret;
                    snapshot.partial = snapshot.partial.take().or(inner.partial);
                    snapshot.elements.extend(inner.elements.into_iter().map(|inner| Element {
                        depth: depth + 1 + inner.depth,
                        visibility: visibility.max(inner.visibility),
                        frame: inner.frame.map(|frame| Rect {
                            x: origin.x + frame.x,
                            y: origin.y + frame.y,
                            ..frame
                        }),
                        ..inner
                    }));
                }
                Some(None) => snapshot.partial = Some("a frame did not answer. Read again.".into()),
                None => {}
            }
        }
    }
}
