//! Giving files to a page.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::connection::{Ignored, Undo};
use super::pointer::Pointer;
use super::script;
use super::session::{Session, interruption};
use crate::command::{Click, Delivery, Receipt, first_part, or_refuse, refuse};
use crate::failure::{Result, bail};
use crate::surface::input::Spot;
use crate::ui::text::quote_short;
use crate::ui::{Element, Entry};

const CHOOSER_LIMIT: Duration = Duration::from_secs(2);

/// Has the page's file choosers come to us, and not to the screen, while the result lasts.
pub async fn intercept_choosers(session: &Session) -> Result<Vec<Undo>> {
    const INTERCEPT: &str = "Page.setInterceptFileChooserDialog";
    let connection = &session.link.connection;
    let mut undos = vec![connection.undo(&session.id, INTERCEPT, json!({"enabled": false}))];
    for frame in session.page.borrow().frame_sessions.values() {
        undos.push(connection.undo(frame, INTERCEPT, json!({"enabled": false})));
        connection.notify(frame, INTERCEPT, json!({"enabled": true}));
    }
    session.call::<Ignored>(&session.id, INTERCEPT, json!({"enabled": true})).await?;
    session.page.send_modify(|page| page.file_chooser = None);
    Ok(undos)
}

pub async fn upload(
    session: &Session,
    pointer: &Pointer,
    element: &Element,
    paths: &[PathBuf],
) -> Delivery {
    or_refuse!(ensure_files(paths));
    if element.entry == Entry::File {
        let (document, id) = or_refuse!(script::find(session, element));
        let node = or_refuse!(script::describe_node(session, &document, id).await);
        let node = node["backendNodeId"].as_u64().unwrap_or_default();
        return give(session, &document.session, node, paths).await;
    }
    let _intercepting = or_refuse!(intercept_choosers(session).await);
    let clicked = first_part!(pointer.click(Spot::Element(element), None, Click::PLAIN).await);
    match session.wait_for(CHOOSER_LIMIT, |page| page.file_chooser.clone()).await {
        Some(chooser) => give(session, &chooser.session, chooser.node, paths).await,
        None => {
            clicked.revised(Receipt::partial("it was clicked, but opened no file chooser")).into()
        }
    }
}

pub async fn answer_chooser(session: &Session, id: u64, paths: &[PathBuf]) -> Delivery {
    or_refuse!(ensure_files(paths));
    let Some(chooser) = session.page.borrow().file_chooser.clone().filter(|it| it.id == id) else {
        refuse!(Refused, "That file chooser has gone, so nothing was sent. Open it again.");
    };
    if paths.len() > 1 && !chooser.is_multiple {
        refuse!(InvalidArgument, "The file chooser takes one file, so nothing was sent.");
    }
    give(session, &chooser.session, chooser.node, paths).await
}

fn ensure_files(paths: &[PathBuf]) -> Result<()> {
    if let Some(path) = paths.iter().find(|path| !path.is_absolute() || !path.is_file()) {
        let shown = quote_short(&path.to_string_lossy(), 200);
        bail!(NotFound, "There is no file whose full path is {shown}, so nothing was sent.");
    }
    Ok(())
}

async fn give(tab: &Session, session: &str, node: u64, paths: &[PathBuf]) -> Delivery {
    let files = json!({"files": paths, "backendNodeId": node});
    let sent = tab.call::<Ignored>(session, "DOM.setFileInputFiles", files).await;
    interruption(sent).unwrap_or_else(Receipt::sent).into()
}
