//! The worker's side: a deno_core isolate whose only doors are its standard input and output.

use std::cell::RefCell;
use std::io::{BufRead, Write};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use deno_core::{JsRuntime, OpState, PollEventLoopOptions, RuntimeOptions, op2, v8};
use tokio::sync::{Mutex, mpsc};

use super::host;
use super::protocol::OUT_OF_MEMORY;

const HEAP_LIMIT: usize = 256 << 20;
const THREAD_STACK: usize = 64 << 20;

const PRELUDE: &str = concat!(
    include_str!("inspect.js"),
    include_str!("calls.js"),
    include_str!("playwright.js"),
    include_str!("web.js"),
    include_str!("intl.js"),
    include_str!("prelude.js")
);

type Inbox = Rc<Mutex<mpsc::UnboundedReceiver<String>>>;

#[op2]
#[string]
async fn op_receive(state: Rc<RefCell<OpState>>) -> String {
    let inbox = state.borrow().borrow::<Inbox>().clone();
    inbox.lock().await.recv().await.unwrap_or_default()
}

#[op2(fast)]
fn op_send(#[string] mut line: String) {
    line.push('\n');
    if std::io::stdout().write_all(line.as_bytes()).is_err() {
        std::process::exit(0);
    }
}

/// JSON: a [`host::Request`] in, and `{"Ok": result}` or `{"Err": message}` out.
#[op2]
#[string]
fn op_host(#[string] request: String) -> String {
    serde_json::to_string(&host::answer(&request)).expect("it is plain data")
}

#[op2]
#[string]
fn op_to_base64(#[buffer] bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

#[op2]
#[buffer]
fn op_from_base64(#[string] text: String) -> Vec<u8> {
    BASE64.decode(text).unwrap_or_default()
}

// The macro's own documentation has an example that would show up as an ignored test of ours.
#[cfg(not(doctest))]
deno_core::extension!(repl, ops = [op_receive, op_send, op_host, op_to_base64, op_from_base64]);

/// Runs until the server closes our input, which it also does by dying. This thread only
/// reads, so a busy script cannot keep the process alive.
pub fn serve() -> ! {
    let (commands, inbox) = mpsc::unbounded_channel();
    let engine = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(|| {
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run_isolate(inbox)));
        std::process::exit(1);
    });
    if engine.is_ok() {
        for line in std::io::stdin().lock().lines().map_while(Result::ok) {
            let _ = commands.send(line);
        }
    }
    // An orderly exit would run the engine's destructors under its feet.
    let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL);
    std::process::exit(0)
}

fn run_isolate(inbox: mpsc::UnboundedReceiver<String>) {
    let executor =
        tokio::runtime::Builder::new_current_thread().enable_time().build().expect("a runtime");
    executor.block_on(async {
        let mut runtime = JsRuntime::new(RuntimeOptions {
            extensions: vec![repl::init()],
            create_params: Some(v8::CreateParams::default().heap_limits(0, HEAP_LIMIT)),
            ..RuntimeOptions::default()
        });
        // Raising the limit to unwind politely lets a flood take gigabytes.
        runtime.add_near_heap_limit_callback(|_, _| std::process::exit(OUT_OF_MEMORY));
        runtime.op_state().borrow_mut().put::<Inbox>(Rc::new(Mutex::new(inbox)));
        let platform = if std::env::consts::OS == "macos" { "mac" } else { "linux" };
        let lacks_intl = cfg!(feature = "quickjs");
        let prelude =
            format!("((PLATFORM, LACKS_INTL) => {{{PRELUDE}}})('{platform}', {lacks_intl})");
        runtime.execute_script("prelude", prelude).expect("the prelude is valid");
        let _ = runtime.run_event_loop(PollEventLoopOptions::default()).await;
    });
}
