use std::process::ExitCode;

fn main() -> ExitCode {
    jev_bot::serve_worker_if_asked();
    jev_bot::cli::main().unwrap_or_else(|error| {
        eprintln!("jev-bot: {error}");
        ExitCode::FAILURE
    })
}
