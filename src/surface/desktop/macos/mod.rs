//! What is particular to macOS.

pub mod dialect;
pub mod layout;
pub mod routes;
mod tree;
mod typing;
