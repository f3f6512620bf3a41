//! The latest entries of a tab's log, within a bound.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::access::Access;

pub const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: usize = 2 << 20;
const MAX_TEXT_BYTES: usize = 50_000;

pub struct Recent<T> {
    entries: VecDeque<Kept<T>>,
    bytes: usize,
}

struct Kept<T> {
    entry: T,
    bytes: usize,
    /// The addresses that the page and the entry's own frame had.
    places: [Arc<str>; 2],
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), bytes: 0 }
    }
}

impl<T> Recent<T> {
    pub fn add(&mut self, entry: T, bytes: usize, places: [&str; 2]) {
        let bytes = bytes + places.iter().map(|place| place.len()).sum::<usize>();
        self.bytes += bytes;
        self.entries.push_back(Kept { entry, bytes, places: places.map(Into::into) });
        while self.entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES {
            self.bytes -= self.entries.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    pub fn latest_mut(&mut self, fits: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.entries.iter_mut().rev().map(|kept| &mut kept.entry).find(|entry| fits(entry))
    }

    /// Nothing is told of a page that the tab has been at, but that is off limits.
    pub fn allowed<'a>(&'a self, access: &'a Access) -> impl Iterator<Item = &'a T> {
        let is_allowed = |place: &Arc<str>| place.is_empty() || access.check_url(place).is_ok();
        self.entries
            .iter()
            .filter(move |kept| kept.places.iter().all(is_allowed))
            .map(|kept| &kept.entry)
    }
}

/// Text that is too long is left out whole, since a cut could leave a part of a secret.
pub fn bounded(text: String) -> String {
    match text.len() {
        0..=MAX_TEXT_BYTES => text,
        length => format!("[{length} bytes, which is too long to keep]"),
    }
}

/// From milliseconds since 1970.
pub fn timestamp(ms: f64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(ms as i64).unwrap_or_default())
}
