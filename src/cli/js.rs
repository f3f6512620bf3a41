//! `jev-bot js`.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::terminal::{self, Prompt};
use crate::failure::{Result, fault};
use crate::image::Image;
use crate::output::{Block, Output};
use crate::session::{MAX_CODE_CHARS, Session};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  jev-bot js -e 'await cua.getState()'\n  jev-bot js script.js\n  jev-bot js        (a prompt)"
)]
pub struct Flags {
    /// Run this code
    #[arg(short, long, value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run this file, or standard input for "-"
    file: Option<PathBuf>,
    /// Stop the code after this long
    #[arg(long, value_name = "MS", default_value_t = 30_000)]
    timeout_ms: u64,
}

pub async fn js(flags: Flags, session: Session) -> Result<ExitCode> {
    let timeout = Duration::from_millis(flags.timeout_ms);
    session.prepare();
    let mut succeeded = true;
    match (flags.eval, flags.file) {
        (Some(code), _) => succeeded = execute(&session, &code, timeout).await,
        (None, None) if terminal::is_interactive() => {
            let mut prompt = Prompt::default();
            while let Some(line) = prompt.line("js> ").await {
                execute(&session, &line, timeout).await;
            }
        }
        (None, file) => {
            succeeded = execute(&session, &read_script(file.unwrap_or("-".into()))?, timeout).await
        }
    }
    if let Some(output) =
        terminal::interruption().run_until_cancelled(session.finish_downloads()).await
    {
        succeeded &= show(output);
    }
    session.close().await;
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_script(path: PathBuf) -> Result<String> {
    let source: std::io::Result<Box<dyn Read>> = if path.as_os_str() == "-" {
        Ok(Box::new(std::io::stdin()))
    } else {
        std::fs::File::open(&path).map(|file| Box::new(file) as _)
    };
    // Enough for the session to see that it is too long, and no more.
    let mut bytes = Vec::new();
    let reading =
        source.and_then(|it| it.take(MAX_CODE_CHARS as u64 * 4 + 4).read_to_end(&mut bytes));
    let script = reading.and_then(|_| match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(std::io::ErrorKind::InvalidData.into()),
    });
    script.map_err(|error| {
        fault!(
            InvalidArgument,
            "Cannot read {}: {error}. It must be UTF-8 text of up to 50,000 characters.",
            path.display()
        )
    })
}

async fn execute(session: &Session, code: &str, timeout: Duration) -> bool {
    let interrupted = terminal::interruption();
    let _stop_listening = interrupted.drop_guard_ref();
    show(session.execute_with(code, timeout, &interrupted).await)
}

/// True if the code ran to its end, and all that it displayed could be kept.
fn show(mut output: Output) -> bool {
    let failure = output.is_error.then(|| output.blocks.pop()).flatten();
    let mut succeeded = !output.is_error;
    for block in &output.blocks {
        match block {
            Block::Text(text) => terminal::print(text),
            Block::Image(image) => match save(image) {
                Ok(path) => terminal::print(&format!("Image: {}", path.display())),
                Err(error) => {
                    terminal::print_error(&format!("Cannot save an image: {error}"));
                    succeeded = false;
                }
            },
        }
    }
    if let Some(Block::Text(failure)) = failure {
        terminal::print_error(&failure);
    }
    succeeded
}

/// To a new temporary file that only its owner can read.
fn save(image: &Image) -> std::io::Result<PathBuf> {
    let (mut file, path) =
        tempfile::Builder::new().prefix("jev-bot-").suffix(".png").tempfile()?.keep()?;
    file.write_all(&image.bytes()).map(|()| path)
}
