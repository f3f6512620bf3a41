//! What the browser has done by itself, until the executor passes it on.

use std::path::PathBuf;
use std::sync::Arc;

use crate::sync::Lock;

/// A page that keeps being refused must not fill the display.
const MAX_NOTICES: usize = 20;

#[derive(PartialEq)]
pub enum News {
    Notice(String),
    Downloaded(PathBuf),
}

/// Clones share their news, which outlasts the browser.
#[derive(Clone, Default)]
pub struct Inbox(Arc<Lock<Vec<News>>>);

impl Inbox {
    pub fn add(&self, news: News) {
        let mut all = self.0.lock();
        let has_room = matches!(news, News::Downloaded(_)) || all.len() < MAX_NOTICES;
        if has_room && !all.contains(&news) {
            all.push(news);
        }
    }

    pub fn withdraw(&self, news: &News) {
        self.0.lock().retain(|other| other != news);
    }

    pub fn take(&self) -> Vec<News> {
        std::mem::take(&mut self.0.lock())
    }
}
