//! Keeping a command line that holds a secret out of the list of processes.
//!
//! Every user of the machine can see a process's arguments, but only its owner its environment. So
//! the program starts over, in the same process, with its arguments moved there.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;

use crate::settings::Settings;

const PREFIX: &str = "JEV_ARGUMENT_";

fn variable(position: usize) -> String {
    format!("{PREFIX}{position}")
}

fn hidden() -> Vec<OsString> {
    (0..).map_while(|position| std::env::var_os(variable(position))).collect()
}

/// The command line as the user gave it.
pub fn given() -> Vec<OsString> {
    match hidden() {
        hidden if hidden.is_empty() => std::env::args_os().collect(),
        hidden => hidden,
    }
}

/// No child may inherit them.
pub fn withhold(settings: &mut Settings) {
    for position in 0..hidden().len() {
        settings.children.withhold(&variable(position));
    }
}

/// Returns only if the arguments are hidden already, or cannot be. It must come before anything
/// is read from a pipe, such as the env file, which the new start could not read again.
pub fn hide() {
    if hidden().is_empty()
        && let Ok(program) = std::env::current_exe()
    {
        let arguments =
            std::env::args_os().enumerate().map(|(at, argument)| (variable(at), argument));
        let _ = std::process::Command::new(program).arg("run").envs(arguments).exec();
    }
}
