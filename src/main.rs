use std::process::ExitCode;

/// With glibc's allocator, half of a large read's time goes on freeing and finding memory.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    jev_bot::serve_worker_if_asked();
    jev_bot::cli::main()
}
