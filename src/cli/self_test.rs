//! `jev-bot doctor --self-test`: a first hour's steps in real apps, each judged by its result.
//!
//! The report is for pasting into a bug, so it has our own words, codes and times, and nothing that
//! was on the screen.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::json;

use super::terminal;
use crate::executor::{Executor, Profile};
use crate::failure::{Result, fault};
use crate::output::Block;
use crate::session::{MAX_TIMEOUT, Session};
use crate::settings::Settings;

const SAVED_TEXT: &str = "one 2 three!";
const SAVE_WAIT: Duration = Duration::from_secs(3);

/// Its name, then its script, which throws unless the result is right.
type Step = (&'static str, &'static str);

const CALCULATOR: [Step; 4] = [
    ("open the calculator", "calculator = await cua.getApp(names.calculator)"),
    (
        "clear it",
        "for (let round = 0; round < 2; round++) for (const key of names.clear)
           if ((await calculator.find(key)).length) await calculator.click(key)
         await calculator.waitFor({text: /^112$/}, {gone: true})",
    ),
    (
        "multiply 16 by 7",
        "for (const key of names.keys) await calculator.click(key)
         await calculator.waitFor({text: /^112$/})",
    ),
    ("take a screenshot", "ensure((await calculator.getScreenshot({emit: false})).length > 0)"),
];
const DOCUMENT: [Step; 6] = [
    (
        "open a new document",
        "const opened = await cua.open(path, {app: names.editor})
         await opened.waitFor({role: 'AXTextArea', text: mark})
         editor = opened",
    ),
    (
        "replace its text",
        "await editor.setValue(await area(mark), 'one two'); await area(/^one two$/)",
    ),
    (
        "type",
        "await editor.typeText(await area('one two'), ' three!'); await area('one two three!')",
    ),
    (
        "select a word and type over it",
        "await editor.selectText(await area('three!'), 'two'); await editor.typeText('2')
         await area(/one 2/)",
    ),
    ("find its menus", "ensure((await editor.find({role: names.command})).length > 0)"),
    ("save it", "await area(/one 2/); await editor.pressKey('mod+s', {foreground: true})"),
];
const CLOSE: Step = (
    "close it",
    "await area(/one 2/); await editor.pressKey('mod+w', {foreground: true})
     await editor.waitFor({text: 'one 2'}, {gone: true}).catch((error) => ensure(error.code == 'closed'))",
);
/// Input goes only to a text area that shows what we put there, so no other document is touched.
const HELPERS: &str = "let calculator, editor
    const ensure = (holds) => { if (!holds) throw {code: 'wrong_result'} }
    const area = async (text) => (await editor.waitFor({role: 'AXTextArea', text}))[0]";

pub async fn self_test(settings: Settings) -> Result<ExitCode> {
    let mut executor = Executor::new(&settings, None);
    let profile = executor.driver_profile().await;
    executor.close().await;
    let profile = profile?;
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    terminal::print(&format!(
        "jev-bot {} on {system} {} {processor}, Cua Driver {}{}",
        env!("CARGO_PKG_VERSION"),
        rustix::system::uname().release().to_string_lossy(),
        profile.version,
        if profile.is_tested() { "" } else { " (untested)" },
    ));
    let cannot_write =
        |error| fault!(Unavailable, "Cannot make a temporary document: {error}. Check TMPDIR.");
    let folder = tempfile::Builder::new().prefix("jev-bot-").tempdir().map_err(cannot_write)?;
    let mark = folder.path().file_name().unwrap_or_default().to_string_lossy().replace('-', "");
    let path = folder.path().join(format!("{mark}.txt"));
    std::fs::write(&path, &mark).map_err(cannot_write)?;

    let session = Session::new(settings);
    let (names, path_text) = (names(&profile), path.to_string_lossy());
    let given = json!({"names": names, "path": path_text, "mark": mark});
    let prelude = format!("const {{names, path, mark}} = {given}; {HELPERS}");
    let mut failed = Vec::new();
    for steps in [&CALCULATOR[..], &DOCUMENT] {
        session.execute(&prelude).await;
        failed.extend(first_failure(&session, steps, &path).await);
    }
    if failed.is_empty() {
        failed.extend(first_failure(&session, &[CLOSE], &path).await);
    }
    session.close().await;
    terminal::print(&match failed.is_empty() {
        true => "The self-test passed.".into(),
        false => format!(
            "The self-test FAILED at: {}. `jev-bot doctor` checks the set-up.",
            failed.join("; ")
        ),
    });
    Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The apps and their keys. Those of macOS go by id, which is the same in every language.
fn names(profile: &Profile) -> serde_json::Value {
    let keys = |term: &str, names: &[&str]| -> Vec<_> {
        names.iter().map(|name| json!({"role": "button", term: name})).collect()
    };
    match profile.is_mac() {
        true => json!({
            "calculator": "com.apple.calculator", "editor": "com.apple.TextEdit", "command": "menuitem",
            "clear": keys("id", &["Clear", "AllClear"]),
            "keys": keys("id", &["One", "Six", "Multiply", "Seven", "Equals"]),
        }),
        false => json!({
            "calculator": "galculator", "editor": "Mousepad", "command": "menu",
            "clear": keys("label", &["AC"]), "keys": keys("label", &["1", "6", "*", "7", "="]),
        }),
    }
}

/// Takes the steps until one fails, and gives that one's name.
async fn first_failure(session: &Session, steps: &[Step], document: &Path) -> Option<&'static str> {
    for &(name, script) in steps {
        let started = Instant::now();
        let mut outcome = run(session, script).await;
        if name == DOCUMENT[DOCUMENT.len() - 1].0 && outcome.is_ok() {
            outcome = await_saved(document).await;
        }
        let ms = started.elapsed().as_millis();
        match outcome {
            Ok(()) => terminal::print(&format!("ok     {ms:>6} ms  {name}")),
            Err(code) => {
                terminal::print(&format!("FAILED {ms:>6} ms  {name} [{code}]"));
                return Some(name);
            }
        }
    }
    None
}

/// Fails with the code of what the script threw. Its message may quote the screen.
async fn run(session: &Session, script: &str) -> Result<(), String> {
    let interrupted = terminal::interruption();
    let _stop_listening = interrupted.drop_guard_ref();
    let code = format!(
        "var thrown = 'none'; try {{ {script} }} catch (error) {{ thrown = error.code ?? 'error' }}"
    );
    if session.execute_with(&code, MAX_TIMEOUT, &interrupted).await.is_error {
        return Err("stopped".into());
    }
    match session.execute("thrown").await.blocks.pop() {
        Some(Block::Text(code)) if code == "none" => Ok(()),
        Some(Block::Text(code)) => Err(code),
        _ => Err("error".into()),
    }
}

async fn await_saved(document: &Path) -> Result<(), String> {
    let started = Instant::now();
    while !std::fs::read_to_string(document).is_ok_and(|text| text.trim_end() == SAVED_TEXT) {
        if started.elapsed() > SAVE_WAIT {
            return Err("wrong_result".into());
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}
