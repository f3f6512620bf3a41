//! Waiting for the window manager to pass a click on.
//!
//! It sees each press before the app does, and the driver answers without waiting for that. A
//! busy one holds a click for a second or more: typing "é" is enough, since the driver changes the
//! keyboard map for each such character.

use std::error::Error;
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, WindowClass,
};

const LIMIT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(1);

/// Returns once it has dealt with everything that came before, or cannot be asked.
pub async fn catch_up(display: Option<String>) {
    let asking = tokio::task::spawn_blocking(move || round_trip(display.as_deref()).ok());
    let _ = tokio::time::timeout(LIMIT, asking).await;
}

/// Asks how large a frame it would give a window that is never shown. It answers in order.
fn round_trip(display: Option<&str>) -> Result<(), Box<dyn Error>> {
    let (x, screen) = x11rb::connect(display)?;
    let root = x.setup().roots[screen].root;
    let atom =
        |name: &str| Ok::<_, Box<dyn Error>>(x.intern_atom(false, name.as_bytes())?.reply()?.atom);
    let (request, supported) = (atom("_NET_REQUEST_FRAME_EXTENTS")?, atom("_NET_SUPPORTED")?);
    let supported = x.get_property(false, root, supported, AtomEnum::ATOM, 0, u32::MAX)?.reply()?;
    if !supported.value32().is_some_and(|mut atoms| atoms.any(|atom| atom == request)) {
        return Ok(());
    }
    let window = x.generate_id()?;
    let watching = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
    x.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &watching)?;
    let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    x.send_event(false, root, to_manager, ClientMessageEvent::new(32, window, request, [0; 5]))?;
    x.flush()?;
    let started = Instant::now();
    while !matches!(x.poll_for_event()?, Some(Event::PropertyNotify(_)))
        && started.elapsed() < LIMIT
    {
        std::thread::sleep(POLL);
    }
    Ok(())
}
