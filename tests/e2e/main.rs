//! Tests of the real binary, judged by what the app or the page's server recorded.
//!
//! `scripts/setup test` installs what they need. Those that use the real driver need its
//! Linux build and a private X server, so they exist only on Linux.

mod access;
mod act;
mod browser;
mod cli;
mod consent;
mod deciders;
mod delivery;
mod dev;
mod downloads;
mod interruptions;
mod locators;
mod mac_apps;
mod macos;
mod namesakes;
mod operable;
mod overlap;
mod pages;
mod proof;
mod reading;
mod records;
mod repl;
mod run;
mod secrets;
mod selectors;
mod support;
mod targets;

#[cfg(target_os = "linux")]
mod apps;
#[cfg(target_os = "linux")]
mod endings;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod native;
mod offers;
#[cfg(target_os = "linux")]
mod office;
#[cfg(target_os = "linux")]
mod outside_judge;
#[cfg(target_os = "linux")]
mod playwright;
#[cfg(target_os = "linux")]
mod web_apps;
