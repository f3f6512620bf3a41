//! What the system says of programs. Outside Linux there is no `/proc`, and it says nothing of
//! processes.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use super::driver::Platform;
use crate::settings::ChildEnvironment;

const ANSWER_LIMIT: Duration = Duration::from_secs(3);
/// It only asks Launch Services, and so raises no Automation prompt.
const MAC_DEFAULT_APP: &str = "ObjC.import('AppKit'); function run([path]) { \
    const app = $.NSWorkspace.sharedWorkspace.URLForApplicationToOpenURL($.NSURL.fileURLWithPath(path)); \
    return $.NSBundle.bundleWithURL(app).bundleIdentifier.js }";

/// What one of the system's own commands prints, if it succeeds.
pub async fn answer_of(
    program: &str,
    arguments: &[&str],
    environment: &ChildEnvironment,
) -> Option<String> {
    let mut command = environment.command(Path::new(program));
    let asking = command.args(arguments).stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(ANSWER_LIMIT, asking).await.ok()?.ok()?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !answer.is_empty()).then_some(answer)
}

/// The id of the app that the system opens `path` with, which must be a full path.
pub async fn default_app(
    path: &Path,
    platform: Platform,
    environment: &ChildEnvironment,
) -> Option<String> {
    let path = path.to_str()?;
    if platform == Platform::Mac {
        return answer_of(
            "osascript",
            &["-l", "JavaScript", "-e", MAC_DEFAULT_APP, path],
            environment,
        )
        .await;
    }
    let kind = answer_of("xdg-mime", &["query", "filetype", path], environment).await?;
    let entry = answer_of("xdg-mime", &["query", "default", &kind], environment).await?;
    Some(entry.trim_end_matches(".desktop").into())
}

/// The name of the program at `path`, and of the one that it is a link to.
pub fn program_names(path: &str) -> Vec<String> {
    let path = Path::new(path.trim_end_matches('/'));
    let real = path.is_absolute().then(|| path.canonicalize().ok()).flatten();
    let names = [Some(path), real.as_deref()].into_iter().filter_map(|path| path?.file_name());
    names.map(|name| name.to_string_lossy().trim_end_matches(".app").to_owned()).collect()
}

/// The name of the program that a process is running.
pub fn own_program_names(pid: u32) -> Vec<String> {
    let program = std::fs::read_link(format!("/proc/{pid}/exe")).ok();
    program.and_then(|path| Some(program_names(path.to_str()?))).unwrap_or_default()
}

/// The fields of a process's status that follow its name.
fn status(pid: &str) -> Vec<String> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let (_, fields) = status.rsplit_once(") ").unwrap_or_default();
    fields.split(' ').take(5).map(Into::into).collect()
}

pub fn is_suspended(pid: u32) -> bool {
    matches!(status(&pid.to_string())[0].as_str(), "T" | "t")
}

/// Whether a child of this process leads a session on a terminal, as a terminal's shell does.
pub fn hosts_terminal(pid: u32) -> bool {
    // Looking through every process takes milliseconds, so the few that have a terminal's master
    // side open are picked out first. That alone could be inherited.
    let is_master =
        |file: std::fs::DirEntry| file.path().read_link().is_ok_and(|to| to.ends_with("ptmx"));
    if std::fs::read_dir(format!("/proc/{pid}/fd"))
        .is_ok_and(|files| !files.flatten().any(is_master))
    {
        return false;
    }
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    processes.filter_map(|process| process.file_name().into_string().ok()).any(|child| {
        matches!(&status(&child)[..], [_, parent, _, session, terminal]
            if *parent == pid.to_string() && *session == child && terminal != "0")
    })
}
