//! The processes that a test's own child has started.

use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

#[derive(Debug, Clone)]
pub struct Process {
    pub pid: u32,
    parent: u32,
    state: String,
    pub command: String,
}

/// Those that are alive. One that has exited and not been collected is not.
fn table() -> Vec<Process> {
    let listing = Command::new("ps")
        .args(["-axww", "-o", "pid=,ppid=,stat=,command="])
        .output()
        .unwrap()
        .stdout;
    let parse = |line: &str| {
        let mut words = line.split_whitespace();
        let (pid, parent, state) =
            (words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?);
        (!state.starts_with('Z')).then(|| Process {
            pid,
            parent,
            state: state.into(),
            command: words.collect::<Vec<_>>().join(" "),
        })
    };
    String::from_utf8_lossy(&listing).lines().filter_map(parse).collect()
}

/// Those with `text`, such as a test's own folder, in their command line.
pub fn naming(text: &str) -> Vec<Process> {
    table().into_iter().filter(|process| process.command.contains(text)).collect()
}

/// Nearest first.
pub fn descendants(root: u32) -> Vec<Process> {
    let (table, mut found, mut parents) = (table(), Vec::new(), vec![root]);
    while !parents.is_empty() {
        let children: Vec<_> =
            table.iter().filter(|process| parents.contains(&process.parent)).cloned().collect();
        parents = children.iter().map(|child| child.pid).collect();
        found.extend(children);
    }
    found
}

pub fn descendant(root: u32, naming: &str) -> Option<u32> {
    descendants(root)
        .into_iter()
        .find(|process| process.command.contains(naming))
        .map(|process| process.pid)
}

/// As `ps` gives it. `None` once the process has ended.
pub fn state(pid: u32) -> Option<String> {
    table().into_iter().find(|process| process.pid == pid).map(|process| process.state)
}

pub fn any_alive(processes: &[Process]) -> bool {
    table().iter().any(|alive| {
        processes
            .iter()
            .any(|process| (process.pid, &process.command) == (alive.pid, &alive.command))
    })
}

pub fn signal(pid: u32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(pid as i32).unwrap(), signal);
}

/// A child that is ended with the test.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            signal(self.0.id(), Signal::CONT);
            signal(self.0.id(), Signal::TERM);
            let _ = self.0.wait();
        }
    }
}
