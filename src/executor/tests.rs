//! The executor over a fake surface: a window and a command in, what was sent and said out.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::fake::{Fake, HANDLE, Reaction};
use super::{Executor, ModelChoice, Origin};
use crate::command::{Action, Command, Delivery, Navigation, Receipt, Target};
use crate::event::{Event, Listener};
use crate::failure::fault;
use crate::sync::Lock;
use crate::ui::{Expect, Finding, MASK};

/// A command in its serialised form. The target is a number or a selector.
fn command(action: &Value, target: &Value) -> Command {
    let target = match target {
        Value::Null => Value::Null,
        Value::Number(_) => json!({"number": target}),
        selector => json!({"selector": selector}),
    };
    let fields = json!({"handle": HANDLE, "action": action, "target": target, "foreground": false});
    serde_json::from_value(json!({"perform": fields})).unwrap()
}

fn click() -> Value {
    json!(Action::Click(crate::command::Click::PLAIN))
}

fn set(value: &str) -> Value {
    json!({"setValue": {"literal": value}})
}

fn said(delivery: &Delivery) -> String {
    match delivery {
        Delivery::NotSent(refusal) => format!("{:?}", refusal.cause),
        Delivery::Sent(receipt) if !receipt.attempted => "Unneeded".into(),
        Delivery::Sent(receipt) => format!("{:?}", receipt.effect),
    }
}

async fn execute(executor: &mut Executor, action: &Value, target: &Value) -> String {
    said(&executor.execute(&command(action, target), &Origin::Caller).await)
}

#[tokio::test]
async fn a_command_reaches_its_one_target_or_nothing() {
    let window = " text Ann\n button Delete\n text Bo\n button Delete\nbutton Save !disabled\ntextbox Name=\n\
        checkbox Agree !on\nradio Free !on\nslider Level=1\nmenuitem Quit !folded\ncheckbox Locked !on !disabled";
    let table = [
        (click(), json!(2), "Unverifiable", "click Delete Ann"),
        (click(), json!(99), "Stale", ""),
        (click(), json!({"label": "Delete"}), "SeveralElements", ""),
        (click(), json!({"label": "Delete", "near": "Bo"}), "Unverifiable", "click Delete Bo"),
        (click(), json!({"label": "Delete", "index": 4}), "Unverifiable", "click Delete Bo"),
        (click(), json!({"label": "Name", "index": 4}), "InvalidArgument", ""),
        (click(), json!({"nth": 0}), "InvalidArgument", ""),
        (click(), json!({"label": "Save"}), "Disabled", ""),
        (set("true"), json!({"label": "Locked"}), "Unneeded", ""),
        (set("false"), json!({"label": "Locked"}), "Disabled", ""),
        (click(), Value::Null, "InvalidArgument", ""),
        (set("Ada"), json!(6), "Unverifiable", "set Name=Ada"),
        (set("Ada"), json!(2), "TakesNoValue", ""),
        (set("true"), json!(7), "Unneeded", ""),
        (set("maybe"), json!(7), "InvalidArgument", ""),
        (set("false"), json!(8), "InvalidArgument", ""),
        (set("high"), json!(9), "InvalidArgument", ""),
        (json!({"type": {"literal": "x"}}), json!(2), "InvalidArgument", ""),
        (json!({"type": {"secret": "unknown"}}), json!(6), "InvalidArgument", ""),
        (json!({"secondary": "AXOpen"}), json!(2), "InvalidArgument", ""),
    ];
    for (action, target, expected, sent) in table {
        let (mut executor, fake) = Fake::start(window, &[]).await;
        let outcome = execute(&mut executor, &action, &target).await;
        assert_eq!((&*outcome, &*fake.sent()), (expected, sent), "{action} on {target}");
    }
}

#[tokio::test]
async fn a_command_that_has_sent_anything_ends_in_a_receipt() {
    const SHUT: &str = "select Fruit=Apple\ncheckbox Agree !off\nmenubaritem File";
    let opens = (
        "click Fruit",
        Reaction::Show("select Fruit=Apple\nmenuitem Pear\nmenuitem Plum !disabled"),
    );
    let refuses = |input| (input, Reaction::Answer(fault!(Covered, "Covered.").into()));
    let table = [
        (
            set("Pear"),
            1,
            vec![opens.clone(), ("click Pear", Reaction::Show("select Fruit=Pear"))],
            "Confirmed",
            "click Fruit; click Pear",
        ),
        (set("Pear"), 1, vec![opens.clone()], "SuspectedNoop", "click Fruit; click Pear"),
        (set("Kiwi"), 1, vec![opens.clone()], "Partial", "click Fruit; key =escape"),
        (set("Plum"), 1, vec![opens.clone()], "Partial", "click Fruit; key =escape"),
        (set("Pear"), 1, vec![], "Partial", "click Fruit"),
        (set("Pear"), 1, vec![opens, refuses("click Pear")], "Partial", "click Fruit"),
        (set("Pear"), 1, vec![refuses("click Fruit")], "Covered", ""),
        (
            set("on"),
            2,
            vec![("click Agree", Reaction::Show("checkbox Agree !on"))],
            "Confirmed",
            "click Agree",
        ),
        (set("on"), 2, vec![], "SuspectedNoop", "click Agree"),
        (json!({"menu": ["File", "Nothing"]}), 3, vec![], "Partial", "click File"),
        (json!({"menu": ["Nothing"]}), 3, vec![], "NotFound", ""),
    ];
    let checks = table.into_iter().map(|(action, target, reactions, expected, sent)| async move {
        let (mut executor, fake) = Fake::start(SHUT, &reactions).await;
        let outcome = execute(&mut executor, &action, &json!(target)).await;
        assert_eq!((&*outcome, &*fake.sent()), (expected, sent), "{action}");
    });
    futures::future::join_all(checks).await;
}

#[test]
fn a_failure_after_the_sending_is_never_called_a_refusal() {
    let late = Delivery::Sent(Receipt::sent().despite(fault!(Rejected, "The document has gone.")));
    assert_eq!(late.completed().unwrap_err().code(), crate::error::Code::Unavailable);
}

#[tokio::test]
async fn a_doubtful_result_halts_every_effect() {
    let lost = ("click Pay", Reaction::Answer(Receipt::unknown("it was lost").into()));
    let (mut executor, fake) = Fake::start("button Pay", &[lost]).await;
    assert_eq!(execute(&mut executor, &click(), &json!(1)).await, "Unknown");
    let answer = Action::AnswerDialog { accept: true, text: None };
    let back = Action::Navigate(Navigation::Back);
    for action in
        [Action::Evaluate(Default::default()), back, Action::Activate, Action::Close, answer]
    {
        assert_eq!(execute(&mut executor, &json!(action), &Value::Null).await, "Halted");
    }
    assert_eq!(fake.sent(), "click Pay");
}

#[tokio::test]
async fn only_a_command_that_was_being_sent_is_left_in_flight() {
    let reactions = [("evaluate pay()", Reaction::Hang), ("click Pay", Reaction::Hang)];
    let table = [
        (json!({"evaluate": {"source": "pay()"}}), Value::Null, Some("evaluate")),
        (click(), json!(1), Some("click 1 AXButton \"Pay\"")),
        (click(), json!({"label": "Yet to appear"}), None),
    ];
    for (action, target, in_flight) in table {
        let (mut executor, _) = Fake::start("button Pay", &reactions).await;
        let executing = execute(&mut executor, &action, &target);
        assert!(tokio::time::timeout(Duration::from_millis(30), executing).await.is_err());
        assert_eq!(executor.take_interrupted().as_deref(), in_flight);
    }
}

#[tokio::test]
async fn a_models_choice_is_judged_as_it_will_be_sent_and_only_while_it_holds() {
    let asks = |count| format!("dialog\n text Delete {count} files?\n button OK");
    let (publish, tip) =
        ("text Draft\ntext One\nbutton Publish !off", "text a\ntext b\ntextbox Tip=5");
    // The window when it was judged and now, the action, whether it has consent, and the result.
    let table = [
        (publish, publish, set("true"), false, "NeedsConsent"),
        (publish, publish, set("false"), false, "Unneeded"),
        (publish, publish, click(), true, "Unverifiable"),
        (tip, "text a\ntext b\ntextbox Tip=500", set("6"), false, "Stale"),
        (&asks(2), &asks(2), click(), true, "Unverifiable"),
        (&asks(2), &asks(200), click(), true, "Stale"),
        ("dialog\n text Welcome\n button OK", &asks(2), click(), false, "NeedsConsent"),
    ];
    for (then, now, action, has_consent, expected) in table {
        let (mut executor, fake) = Fake::start(then, &[]).await;
        let judged = executor.view(&HANDLE).unwrap().latest().clone();
        fake.show(now);
        let origin = Origin::Model(ModelChoice { judged, has_consent, ..ModelChoice::default() });
        let outcome = said(&executor.execute(&command(&action, &json!(3)), &origin).await);
        assert_eq!(outcome, expected, "{action} in {now}");
        assert_eq!(fake.sent().is_empty(), expected != "Unverifiable");
    }
}

#[derive(Default)]
struct Heard(Lock<Vec<String>>);

impl Listener for Heard {
    fn hear(&self, event: Event<'_>) {
        if let Event::Delivered { command, title, delivery, .. } = event {
            self.0.lock().push(format!("{} {title} {delivery:?}", json!(command)));
        }
    }
}

#[tokio::test]
async fn listeners_hear_of_each_command_but_not_of_its_secret() {
    let echo = Receipt::partial("it shows hunter2");
    let (mut executor, fake) =
        Fake::start("password Pin", &[("set Pin=hunter2", Reaction::Answer(echo.into()))]).await;
    let heard = Arc::new(Heard::default());
    executor.events().subscribe(&heard);
    executor.keep_secret("pin", "another");
    let action = Action::SetValue(executor.keep_secret("pin", "hunter2"));
    let entering = Command::Perform {
        handle: HANDLE,
        action,
        target: Some(Target::Number(1)),
        foreground: false,
    };
    for expected in ["Partial", "Halted"] {
        assert_eq!(said(&executor.execute(&entering, &Origin::Caller).await), expected);
    }
    assert_eq!(fake.sent(), "set Pin=hunter2");
    let heard = heard.0.lock();
    assert!(
        heard.len() == 2 && heard[0].contains(MASK) && !heard.concat().contains("hunter2"),
        "{heard:?}"
    );
}

#[test]
fn every_command_survives_being_stored() {
    let selector =
        json!({"label": {"$regexp": "^Ed", "flags": "i"}, "near": "Bo", "within": {"index": 2}});
    let actions = [
        click(),
        json!("hover"),
        json!({"drag": {"to": {"point": {"x": 1.0, "y": 2.0}}}}),
        json!({"scroll": {"direction": "down", "pages": 0.5}}),
        json!({"paste": {"secret": "pin"}}),
        json!({"key": "mod+shift+z"}),
        json!({"selectText": {"text": "a", "prefix": "", "suffix": "", "caret": "cursor_after"}}),
        json!({"setFiles": ["/a"]}),
        json!({"callTool": {"name": "add", "input": {"n": 1}}}),
        json!({"navigate": {"goto": "https://example.com/"}}),
        json!({"navigate": {"reload": {"resubmit": true}}}),
    ];
    let others = [
        Command::OpenApp { name: "TextEdit".into() },
        Command::OpenTab { url: "https://example.com/".parse().unwrap() },
        Command::WriteClipboard { text: "a".into() },
        Command::ConfigureCursor(Default::default()),
        Command::CloseEmptyBrowser,
    ];
    for command in actions.iter().map(|action| command(action, &selector)).chain(others) {
        assert_eq!(serde_json::from_str::<Command>(&json!(command).to_string()).unwrap(), command);
    }
}

#[tokio::test]
async fn expect_holds_only_for_what_is_really_there() {
    use Finding::*;
    let text = |text| json!({"text": text});
    let table = [
        ("text Invoice paid.", text("paid"), Holds),
        ("text Unpaid", text("paid"), Fails),
        ("text Status:paid", text("paid"), Holds),
        ("text Items: 100", text("Items: 10"), Fails),
        ("text Items: 10.5", text("Items: 10"), Fails),
        ("text Items:  10", text("Items: 10"), Holds),
        ("text ご注文が完了しました", text("完了"), Holds),
        ("text 订单已提交成功", text("已提交"), Holds),
        ("text Неоплачено", text("оплачено"), Fails),
        ("button Message\nbutton Sent", text("Message Sent"), Fails),
        ("link Message\nlink Sent !inline", text("Message Sent"), Fails),
        ("text Message\ntext Sent", text("Message Sent"), Fails),
        ("text Hello\nlink Ada !inline\ntext , welcome !inline", text("Hello Ada, welcome"), Holds),
        ("text Thanks !hint unseen", text("Thanks"), Fails),
        ("text Thanks !hint unseen\ntext Thanks", text("Thanks"), Holds),
        ("textbox Search=Thanks", text("Thanks"), Fails),
        ("menuitem Thanks !folded", text("Thanks"), Fails),
        (
            "text Name\ntextbox Name=Ada",
            json!({"labelEquals": "Name", "valueEquals": "Ada"}),
            Holds,
        ),
        (
            "textbox Name=Ada\ntextbox Name=",
            json!({"labelEquals": "Name", "valueEquals": "Ada"}),
            Ambiguous,
        ),
        ("checkbox All !off", json!({"labelEquals": "All", "valueEquals": "false"}), Holds),
        ("checkbox All=mixed !off", json!({"labelEquals": "All", "valueEquals": "false"}), Fails),
        ("text Done", json!({"text": "Done", "url": "/done"}), Fails),
    ];
    for (window, expect, expected) in table {
        let (mut executor, _) = Fake::start(window, &[]).await;
        let view = executor.view(&HANDLE).unwrap();
        let parsed: Expect = serde_json::from_value(expect.clone()).unwrap();
        assert_eq!(
            view.check(&parsed, &view.latest().clone()).await,
            expected,
            "{expect} in {window}"
        );
    }
}
