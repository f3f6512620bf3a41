//! Hashes that stand for an element's identity or state.

/// A hash that is the same throughout one run of the program.
pub fn hash_of(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
