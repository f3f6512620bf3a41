//! Lists the open windows from a program of your own: `cargo run --example session`.

use jev_bot::{Session, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The session runs its JavaScript in a second copy of this program.
    jev_bot::serve_worker_if_asked();

    let session = Session::new(Settings::from_env()?);
    tokio::runtime::Runtime::new()?.block_on(async {
        println!("{}", session.execute("let { windows } = await cua.getState()").await);
        println!("{}", session.execute("`That makes ${windows.length}.`").await);
        session.close().await;
    });
    Ok(())
}
