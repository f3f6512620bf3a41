//! Things that can be read and operated: native windows and browser tabs.
//!
//! A [`Surface`] reports elements and sends input. It has no rules of its own about what may be
//! sent, so only the executor may import this module.

pub mod browser;
mod contract;
pub mod desktop;
mod input;
mod shot;

pub use contract::{
    Abilities, Awaited, Capture, Claim, Loading, MAX_PAGE_SIDE, Occurrence, Stage, Surface,
    Tracking, ValueRoute, stale, too_many_elements,
};
pub use input::{Found, Input, Manner, Spot};
