//! Text from an app or a page, before it has been masked.

use serde::Deserialize;

/// A value that may hold a secret. It has no `Display`, `Serialize` or `Deref`, so it cannot be
/// cut, shown, stored or sent. It can be compared, and [`Masker::mask`](super::Masker::mask) gives
/// it up once it is safe.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Outside<T>(pub(super) T);

/// The result of a comparison, which can carry no text away.
pub trait Textless {}

impl Textless for bool {}
impl Textless for u64 {}
impl Textless for std::ops::RangeInclusive<usize> {}
impl<T: Textless> Textless for Vec<T> {}
impl<T: Textless> Textless for crate::failure::Result<T> {}

impl<T> Outside<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    pub fn compare<R: Textless>(&self, compare: impl FnOnce(&T) -> R) -> R {
        compare(&self.0)
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outside<U> {
        Outside(change(self.0))
    }

    pub fn zip<U>(self, other: Outside<U>) -> Outside<(T, U)> {
        Outside((self.0, other.0))
    }

    pub fn as_ref(&self) -> Outside<&T> {
        Outside(&self.0)
    }
}

impl<T> FromIterator<Outside<T>> for Outside<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Outside<T>>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item.0).collect())
    }
}

impl<T> std::fmt::Debug for Outside<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Outside(..)")
    }
}
