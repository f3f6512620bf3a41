//! Keeping the clipboard's text once we have gone.
//!
//! On X11 the text lives in the process that wrote it, which is the driver. Unless the desktop has
//! a clipboard manager, it would end with that. So a small process takes it over, until something
//! else is copied.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::child::{KEEPER, own_program};
use crate::settings::ChildEnvironment;

const START_LIMIT: Duration = Duration::from_secs(2);

/// Returns once the new process has the clipboard.
pub async fn start(text: &str, environment: &ChildEnvironment) -> Option<()> {
    let mut command = environment.command(&own_program()?);
    command.arg(KEEPER).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut keeper = command.spawn().ok()?;
    let handing_over = async {
        keeper.stdin.take()?.write_all(text.as_bytes()).await.ok()?;
        keeper.stdout.take()?.read_u8().await.ok().map(drop)
    };
    tokio::time::timeout(START_LIMIT, handing_over).await.ok()?
}

/// The whole life of that process.
pub fn keep_clipboard() -> ! {
    #[cfg(target_os = "linux")]
    let _ = serve();
    std::process::exit(0)
}

#[cfg(target_os = "linux")]
fn serve() -> Result<(), Box<dyn std::error::Error>> {
    use std::io::Write;

    // The end of the terminal's session must not be the end of the text.
    let _ = rustix::process::setsid();
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut clipboard = arboard::Clipboard::new()?;
    clipboard.set_text(&text)?;
    writeln!(std::io::stdout())?;
    while clipboard.get_text()? == text {
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}
