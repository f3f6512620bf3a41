//! Keeping secrets out of everything that leaves the process.
//!
//! Text from outside is masked once, whole, where it enters. Text of our own only quotes it, and
//! is not changed by a secret that happens to be one of its words.

mod finder;
mod maskable;
mod masker;
mod spellings;
#[cfg(test)]
mod tests;

pub use masker::{MASK, Maskable, Masker};
