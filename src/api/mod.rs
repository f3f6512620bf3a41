//! The methods that scripts call: their arguments, their checks and what they display.

mod act;
mod advice;
mod app;
mod args;
mod chain;
mod content;
mod context;
mod cua;
mod dev;
mod dispatch;
mod evaluate;
mod input;
mod js_call;
mod loading;
mod locator;
mod manual;
mod methods;
mod options;
mod outcome;
mod playwright;
mod printed;
mod read;
mod render;
mod run_result;
mod state;
mod tab;
mod targets;
mod wire;

pub use advice::place_line;
pub use js_call::{Aside, JsCall};
pub use manual::{DESCRIPTION, declarations, manual};
pub use printed::PrintMasker;
pub use state::Api;
