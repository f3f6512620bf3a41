//! One frame's document, with our script in it.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::sync::OnceCell;

use crate::sync::Lock;

pub struct Document {
    /// Never reused, so that nothing found in one document is ever looked for in another.
    pub key: u64,
    pub session: String,
    /// The document that holds this one's frame, and the frame's id in it.
    pub parent: Option<(Arc<Document>, u64)>,
    /// The execution context of our isolated world.
    pub context: u64,
    /// The remote object whose methods we call.
    pub agent: String,
    /// The remote object of the document itself, in the page's own world.
    pub root: OnceCell<String>,
    /// The browser's ids of the nodes that the script knows to listen for a press.
    pub listeners: Lock<HashSet<u64>>,
}

impl Document {
    /// The documents that contain this one, innermost first, each with its frame's id.
    pub fn ancestors(&self) -> impl Iterator<Item = &(Arc<Document>, u64)> {
        std::iter::successors(self.parent.as_ref(), |(document, _)| document.parent.as_ref())
    }
}
