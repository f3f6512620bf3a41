//! Runs scripts through the library for `methods.py`: one JSON string a line in, and the
//! milliseconds and any failure out.

use std::time::Instant;

use jev_bot::{Session, Settings};

fn main() {
    jev_bot::serve_worker_if_asked();
    let (session, runtime) =
        (Session::new(Settings::from_env().unwrap()), tokio::runtime::Runtime::new().unwrap());
    for line in std::io::stdin().lines() {
        let code: String = serde_json::from_str(&line.unwrap()).unwrap();
        let started = Instant::now();
        let output = runtime.block_on(session.execute(&code));
        let ms = started.elapsed().as_secs_f64() * 1000.0;
        println!("{}", serde_json::json!([ms, output.is_error.then(|| output.to_string())]));
    }
    runtime.block_on(session.close());
}
