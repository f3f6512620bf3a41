//! Faults at random moments, and endings of every kind.
//!
//! `FAULTS` sets how many are injected on each surface, `FAULT_SEED` which ones, and `SOAK=1`
//! the full size of the leak test. `scripts/soak` runs the long form.

use std::collections::BTreeMap;
use std::time::Duration;

use rustix::process::Signal;
use wiremock::ResponseTemplate;

use crate::support::desktop::{Desktop, Form, OLD, RECENT, SELECT_FORM, driver};
use crate::support::dice::{Dice, setting};
use crate::support::processes::{self, any_alive, descendant, descendants};
use crate::support::{Bot, Models, Setup, Site, Text, answer, checkout, pause, within};

/// Input that was under way when its call ended has this long to arrive.
const GRACE_MS: u64 = 450;

/// A script's inputs, as the app would record them.
struct Round {
    code: String,
    inputs: Vec<String>,
}

/// Returns the process if it was hung, to be woken later.
fn hang_or_kill(pid: u32, fault: &str) -> Option<u32> {
    let hangs = fault.starts_with("hang");
    processes::signal(pid, if hangs { Signal::STOP } else { Signal::KILL });
    within(5.0, &format!("\"{fault}\" has taken hold"), || match processes::state(pid) {
        Some(state) => hangs && state.starts_with('T'),
        None => !hangs,
    });
    hangs.then_some(pid)
}

/// Runs a round with one fault, and checks what `record` gained: a prefix of the round's inputs,
/// and after the call's end at most the one input that was under way and reported as such.
/// Returns how many inputs arrived.
fn play(
    bot: &mut Bot,
    dice: &mut Dice,
    round: &Round,
    span_ms: u64,
    fault: &str,
    record: &dyn Fn() -> Vec<String>,
    inject: &mut dyn FnMut(u32) -> Option<u32>,
) -> usize {
    let (before, moment) = (record().len(), 1 + dice.below(span_ms));
    let timeout = match fault {
        "timeout" => moment,
        _ if fault.starts_with("hang") || fault.starts_with("spoil") => span_ms * 2,
        _ => 20_000,
    };
    let call = bot.begin(&round.code, timeout);
    if fault != "timeout" && !fault.starts_with("spoil") {
        pause(moment);
    }
    let mut stopped = None;
    match fault {
        "none" | "timeout" | "cancel" => {}
        // A hung worker is not woken: the server must replace it.
        "kill worker" | "hang worker" => {
            hang_or_kill(descendant(bot.child.id(), "__worker").expect("there is a worker"), fault);
        }
        "reset" => drop(bot.reset()),
        "second call" => drop(bot.js_within(5000, "0")),
        _ => stopped = inject(bot.child.id()),
    }
    let ending = if fault == "cancel" {
        bot.cancel(call);
        // A cancelled call has no result, so any input may have been under way.
        format!("UNKNOWN {}", bot.js_within(5000, "0").text)
    } else {
        bot.finish(call).text
    };
    let at_end = record().len();
    pause(GRACE_MS);
    if let Some(pid) = stopped {
        processes::signal(pid, Signal::CONT);
        pause(GRACE_MS);
    }
    let arrived = record().split_off(before);
    let context = format!("{fault} at {moment} ms:\n{ending}\narrived: {arrived:?}");
    assert!(
        round.inputs.starts_with(&arrived),
        "input was repeated, skipped or misdirected. {context}"
    );
    assert!(
        before + arrived.len() - at_end <= usize::from(ending.contains("UNKNOWN")),
        "input came late. {context}"
    );
    if fault == "none" {
        assert_eq!(arrived, round.inputs, "with no fault, every input must arrive. {context}");
    }
    // A worker that was stopped after its call had ended is found out by this one.
    bot.js_within(500, "0");
    arrived.len()
}

/// Awaited calls, unawaited ones, and a timer that must never fire.
fn round(number: u64, handle: &str) -> Round {
    let code = format!(
        "setTimeout(() => {handle}.click({{label: 'Help'}}), 15000)
        await {handle}.setValue({{label: 'Name'}}, 'N{number}.'); await {handle}.click({{label: 'Submit'}})
        {handle}.setValue({{label: 'Email'}}, 'E{number}.'); {handle}.setValue({{label: 'City'}}, 'C{number}.'); 0"
    );
    Round {
        code,
        inputs: vec![
            format!("Name N{number}."),
            "Submit".into(),
            format!("Email E{number}."),
            format!("City C{number}."),
        ],
    }
}

fn form_record(form: &Form) -> Vec<String> {
    let line = |event: serde_json::Value| match (
        event["label"].as_str(),
        event["field"].as_str(),
        event["value"].as_str(),
    ) {
        (Some(label), ..) => Some(label.to_owned()),
        // A value on its way into the right field, a key at a time.
        (_, Some(field), Some(value))
            if value.is_empty() || (value.starts_with(&field[..1]) && !value.contains('.')) =>
        {
            None
        }
        (_, Some(field), value) => Some(format!("{field} {}", value.unwrap_or("Return"))),
        _ => None,
    };
    form.events().into_iter().filter_map(line).collect()
}

const SESSION_FAULTS: [&str; 7] =
    ["none", "timeout", "cancel", "kill worker", "hang worker", "reset", "second call"];

fn finish(bot: Bot, faults: &[&str], tally: &BTreeMap<&str, [usize; 5]>) {
    assert!(
        faults.iter().all(|fault| tally.contains_key(fault)),
        "a fault had no round: {tally:?}"
    );
    let cut_short: usize = tally.values().flat_map(|rounds| &rounds[..4]).sum();
    assert!(cut_short > 0, "no fault landed inside a round: {tally:?}");
    let children = descendants(bot.child.id());
    drop(bot);
    within(2.0, "no child is left", || !any_alive(&children));
    println!("rounds by how many of their four inputs arrived: {tally:#?}");
}

fn native_faults(
    version: &str,
    own_faults: &[&'static str],
    count: u64,
    prepare: impl Fn(&mut Desktop) -> Option<processes::Owned>,
) {
    let mut desktop = Desktop::new(version);
    let mut daemon = prepare(&mut desktop);
    let (mut form, mut bot, mut dice) =
        (desktop.form(0), desktop.setup.start(), Dice::new(own_faults.len() as u8));
    let (faults, mut tally) = ([own_faults, &SESSION_FAULTS].concat(), BTreeMap::new());
    for number in 0..count {
        let fault = faults[number as usize % faults.len()];
        bot.ok(SELECT_FORM);
        if let Some(kind) = fault.strip_prefix("spoil ") {
            std::fs::write(desktop.setup.path("fault"), format!("{kind} {}", dice.below(7)))
                .unwrap();
        }
        let mut inject = |server| {
            let pid = match fault.split_once(' ').unwrap() {
                ("spoil", _) => return None,
                (_, "driver") => descendant(server, "cua-driver").expect("there is a driver"),
                (_, "daemon") => daemon.as_ref().unwrap().0.id(),
                (_, "window") => form.process.0.id(),
                _ => panic!("there is no fault {fault}"),
            };
            hang_or_kill(pid, fault)
        };
        let arrived = play(
            &mut bot,
            &mut dice,
            &round(number, "app"),
            600,
            fault,
            &|| form_record(&form),
            &mut inject,
        );
        tally.entry(fault).or_insert([0; 5])[arrived] += 1;
        let order = std::fs::read_to_string(desktop.setup.path("fault")).unwrap_or_default();
        assert_eq!(order, "", "the reply was never spoilt");
        match fault {
            "kill window" => form = desktop.form(0),
            "kill daemon" => daemon = prepare(&mut desktop),
            _ => {}
        }
    }
    finish(bot, &faults, &tally);
}

#[test]
fn faults_of_the_driver_and_the_window() {
    for version in [RECENT, OLD] {
        native_faults(
            version,
            &["kill driver", "hang driver", "kill window"],
            setting("FAULTS", 20) / 2,
            |_| None,
        );
    }
}

#[test]
fn faults_of_the_daemon() {
    native_faults(
        RECENT,
        &["kill daemon", "hang daemon", "kill driver", "hang driver"],
        setting("FAULTS", 11),
        |desktop| Some(desktop.daemon(RECENT)),
    );
}

#[test]
fn faults_in_the_drivers_replies() {
    native_faults(
        RECENT,
        &["spoil late", "spoil truncated", "spoil oversized", "spoil garbage", "spoil late"],
        setting("FAULTS", 12),
        |desktop| {
            let setup = desktop
                .setup
                .clone()
                .with("CUA_DRIVER_BIN", checkout("tests/fixtures/faulty_driver.py"));
            desktop.setup = setup
                .with("REAL_DRIVER", driver(RECENT))
                .with("FAULT_FILE", desktop.setup.path("fault"));
            None
        },
    );
}

#[test]
fn faults_of_the_browser() {
    let site = Site::new();
    let fields = ["Name", "Email", "City"]
        .map(|name| format!("<input aria-label={name} oninput='report(`{name} ${{this.value}}`)'>"))
        .concat();
    // Slow handlers spread the round out, so that faults land inside it.
    let slow = "<script>for (const type of ['input', 'click']) addEventListener(type, () => { for (const end = Date.now() + 40; Date.now() < end; ); })</script>";
    site.page("/", &format!("{fields}<button onclick='report(`Submit`)'>Submit</button><button onclick='report(`Help`)'>Help</button>{slow}"));
    let (mut bot, mut dice, mut tally) = (Setup::new().start(), Dice::new(0), BTreeMap::new());
    let faults =
        [&["kill browser", "hang browser", "kill page", "hang page"][..], &SESSION_FAULTS].concat();
    for number in 0..setting("FAULTS", 22) {
        let fault = faults[number as usize % faults.len()];
        bot.ok(&format!("for (const {{id}} of await cua.listTabs()) await cua.getTab(id).then((old) => old.close(), () => {{}}); let tab = await cua.createBrowserTab('{}')", site.url("/")));
        let mut inject = |server| {
            let is_victim = |command: &str| {
                if fault.ends_with("page") {
                    command.contains("--type=renderer") && !command.contains("top-chrome")
                } else {
                    command.contains("--remote-debugging-pipe") && !command.contains("--type=")
                }
            };
            let victim =
                descendants(server).into_iter().find(|process| is_victim(&process.command));
            hang_or_kill(victim.expect("there is a browser with a page").pid, fault)
        };
        let arrived = play(
            &mut bot,
            &mut dice,
            &round(number, "tab"),
            250,
            fault,
            &|| site.reports(),
            &mut inject,
        );
        tally.entry(fault).or_insert([0; 5])[arrived] += 1;
    }
    finish(bot, &faults, &tally);
}

#[test]
fn faults_in_the_models_replies() {
    let (site, models, mut dice) = (Site::new(), Models::new(), Dice::new(9));
    site.page("/", "<button onclick='report(`clicked`)'>Go</button>");
    let mut bot = models.for_jev(&Setup::new()).start();
    bot.ok(&format!("let tab = await cua.createBrowserTab('{}')", site.url("/")));
    for number in 0..setting("FAULTS", 8) {
        let cut = dice.below(1000) as usize;
        models.clear().jev(move |request| {
            let good =
                answer(request, &[("operation", "CLICK"), ("click_target", "Go")]).to_string();
            let (reply, at) = (ResponseTemplate::new(200), cut * good.len() / 1000);
            match number % 4 {
                0 => reply.set_body_string(good).set_delay(Duration::from_millis(800)),
                1 => reply.set_body_string(&good[..at]),
                2 => reply.set_body_string(good + &" ".repeat(9 << 20)),
                _ => reply.set_body_bytes(
                    [&good.as_bytes()[..at], b"\xff\x00", &good.as_bytes()[at..]].concat(),
                ),
            }
        });
        // Only the late reply is to run into the call's deadline.
        let (limit, code) = if number % 4 == 0 { (1000, "[deadline]") } else { (9000, "handoff") };
        let said = bot.js_within(limit, "await tab.act('Press it')").text;
        said.has(code).lacks("sent").lacks("cleared");
        assert_eq!(models.posts().len(), 1, "the model was asked once");
    }
    pause(GRACE_MS);
    assert_eq!(site.reports(), [""; 0]);
    models.clear().script(&[&[("operation", "CLICK"), ("click_target", "Go")]]);
    bot.ok("await tab.act('Press it', {maxSteps: 1})");
    assert_eq!(site.reports(), ["clicked"], "with no fault, the click must arrive");
}

#[test]
fn no_child_outlives_the_server_however_it_ends() {
    let desktop = Desktop::new(RECENT);
    let form = desktop.form(0);
    for ending in [None, Some(Signal::TERM), Some(Signal::KILL)] {
        for work in
            ["0", "for (;;) {}", "for (let n = 0; ; n++) await app.setValue({label: 'Name'}, n)"]
        {
            let mut bot = desktop.setup.start();
            bot.ok(&format!("{SELECT_FORM}; await cua.createBrowserTab('about:blank')"));
            bot.begin(work, 60_000);
            pause(150);
            let mut family = descendants(bot.child.id());
            assert!(
                ["__worker", "cua-driver", "--remote-debugging-pipe"]
                    .iter()
                    .all(|name| family.iter().any(|child| child.command.contains(name)))
            );
            family.extend(
                descendants(std::process::id())
                    .into_iter()
                    .filter(|process| process.pid == bot.child.id()),
            );
            match ending {
                Some(signal) => processes::signal(bot.child.id(), signal),
                None => bot.stdin = None,
            }
            pause(GRACE_MS);
            let events = form.events().len();
            within(
                2.0 - GRACE_MS as f64 / 1000.0,
                &format!("all have ended after {ending:?} during {work}"),
                || !any_alive(&family),
            );
            assert_eq!(form.events().len(), events);
        }
    }
}

/// Resident kilobytes, threads and open files of the server and its worker together.
fn footprint(bot: &Bot) -> [usize; 3] {
    let of = |pid: u32| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let field = |name| {
            status
                .split(name)
                .nth(1)
                .unwrap()
                .split_whitespace()
                .next()
                .unwrap()
                .parse::<usize>()
                .unwrap()
        };
        [
            field("RssAnon:"),
            field("Threads:"),
            std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(),
        ]
    };
    let (server, worker) =
        (of(bot.child.id()), of(descendant(bot.child.id(), "__worker").unwrap()));
    [0, 1, 2].map(|i| server[i] + worker[i])
}

#[test]
fn calls_resets_and_tabs_leave_nothing_behind() {
    let (site, scale) = (Site::new(), if setting("SOAK", 0) == 1 { 10 } else { 1 });
    let open = format!(
        "let tab = await cua.createBrowserTab('{}'); await tab.click({{label: 'Go'}}); await tab.close()",
        site.page("/", "<button>Go</button>").url("/")
    );
    let mut bot = Setup::new().start();
    let mut work = |[resets, calls, tabs]: [usize; 3]| {
        (0..resets).for_each(|_| drop((bot.ok("let kept = 1"), bot.reset())));
        (0..calls).for_each(|n| {
            drop(bot.ok(&format!("let text = 'x'.repeat({n}); await cua.getBrowser(); 0")))
        });
        (0..tabs).for_each(|_| drop(bot.ok(&open)));
        footprint(&bot)
    };
    let (before, after) = (work([5, 100, 5]), work([100 * scale, 1000 * scale, 20 * scale]));
    println!("kB, threads, files: {before:?} before, {after:?} after");
    assert!(
        after[0] < before[0] + 4096 && after[1] <= before[1] + 1 && after[2] <= before[2],
        "{before:?} grew to {after:?}"
    );
}
