//! The offer and the loop as tables, with a fake surface and a scripted decider.

use std::time::Duration;

use async_trait::async_trait;
use expect_test::expect;

use super::decider::{Decider, Decision, Proposal};
use super::moves::Move;
use super::offer::Offer;
use super::progress::Progress;
use super::step_loop::work_toward;
use super::*;
use crate::command::{Action, Click, Receipt};
use crate::event::{DecisionSource, Step};
use crate::executor::Abilities;
use crate::executor::fake::{Fake, HANDLE, Reaction};
use crate::failure::{Result, fault};
use crate::jev::{Consultation, Question};
use crate::sync::Lock;
use crate::ui::Expect;
use crate::ui::outline::snapshot;

/// Each question of one step, with the keys of its options.
fn questions(window: &str, goal: &Goal, progress: &Progress) -> String {
    let (snapshot, abilities) =
        (snapshot(window), Abilities { reports_focus: true, ..Abilities::default() });
    let line = |item: crate::jev::Item| match item.question {
        Question::Choice { criteria, .. } => {
            format!("{}: {}\n", item.id, criteria.into_keys().collect::<Vec<_>>().join(" "))
        }
        Question::Noul { .. } => format!("{}?\n", item.id),
    };
    Offer::new(goal, &snapshot, progress, abilities)
        .step_questions()
        .into_iter()
        .map(line)
        .collect()
}

#[test]
fn only_what_is_possible_is_offered() {
    let window = "button Save\nbutton Undo !disabled\nmenuitem Quit !folded\ntextbox Name=\npassword Pin\n\
        select Size=S !options S,M,L\nslider Level=1\nlink More !offscreen";
    let texts = vec![
        GivenText::value(Some("name".into()), "Ada".into()),
        GivenText::value(None, "7".into()),
        GivenText::value(None, "M".into()),
        GivenText::secret("pin".into(), "hunter2".into()),
    ];
    let goal = Goal { texts, ..Goal::new("Go".into()) };
    expect![[r#"
        operation: CLICK TYPE SELECT SCROLL DONE BLOCKED WAIT
        click_target: 1 4 5 8 none
        type_target: 4 5 7 none
        select_target: 6 none
        scroll_direction: down none
        field_for_0: 4 none
        field_for_1: 4 7 none
        field_for_2: 4 6 none
        field_for_3: 5 none
        submit?
        risk?
    "#]]
    .assert_eq(&questions(window, &goal, &Progress::default()));

    let narrowed = Goal { query: Some("name".into()), ..Goal::new("Ada".into()) };
    expect![[r#"
        operation: CLICK TYPE KEY DONE BLOCKED WAIT
        click_target: 2 none
        type_target: 2 none
        key: return none
        text_for_2: t0 page none
        submit?
        risk?
    "#]]
    .assert_eq(&questions(
        "button Save\ntextbox Name=",
        &narrowed,
        &Progress { just_typed: Some(2), ..Progress::default() },
    ));
}

#[test]
fn a_secret_is_offered_only_to_a_password_field_at_home() {
    let table = [
        (None, None, true),
        (Some("https://a.com"), Some("https://a.com"), true),
        (Some("https://a.com"), Some("http://a.com"), true),
        (Some("http://a.com"), Some("https://a.com"), false),
        (Some("https://b.com"), Some("https://a.com"), false),
        (Some(""), Some(""), false),
        (None, Some("https://a.com"), false),
    ];
    let (goal, secret) =
        (Goal::new("Go".into()), GivenText::secret("pin".into(), "hunter2".into()));
    for (site, home, is_offered) in table {
        let mut snapshot = snapshot("textbox Pin=\npassword Pin");
        snapshot.elements.iter_mut().for_each(|field| field.site = site.map(Into::into));
        let progress = Progress { home: home.map(Into::into), ..Progress::default() };
        let fields =
            Offer::new(&goal, &snapshot, &progress, Abilities::default()).fields_for(&secret);
        let numbers: Vec<_> = fields.iter().map(|field| field.index).collect();
        assert_eq!(numbers, if is_offered { vec![2] } else { vec![] }, "{site:?} from {home:?}");
    }
}

/// Takes its steps from a script such as "fill; Save?; done". A label clicks, and "?" is a doubt.
struct Scripted(Lock<Vec<&'static str>>);

#[async_trait]
impl Decider for Scripted {
    async fn decide(&self, offer: &Offer<'_>, _: &Lock<Consultation>) -> Result<Option<Decision>> {
        let step = self.0.lock().remove(0);
        let proposal = match step.trim_end_matches(['?', '!']) {
            "done" => Proposal::Done,
            "blocked" => Proposal::Blocked,
            "fail" => return Err(fault!(RateLimited, "Too many requests.")),
            "fill" => {
                Proposal::Do(offer.fields.iter().map(|field| Move::set_value(field, "x")).collect())
            }
            "write" => Proposal::NeedsText(Box::new(offer.fields[0].clone())),
            label => {
                let target = offer.targets.iter().find(|target| target.label == label).unwrap();
                Proposal::Do(vec![Move::new(Some(target), Action::Click(Click::PLAIN))])
            }
        };
        Ok(Some(Decision {
            confidence: if step.ends_with('?') { 0.5 } else { 1.0 },
            risk: if step.ends_with('!') { 0.3 } else { 0.0 },
            ..Decision::certain(proposal, DecisionSource::Jev)
        }))
    }
}

struct Answers(bool);

#[async_trait]
impl Consent for Answers {
    async fn allows(&self, _: &Step, _: Concern) -> bool {
        self.0
    }
}

const WINDOW: &str = "textbox A=\ntextbox B=\nbutton Save\nbutton Next\nbutton Pay\nbutton Lost\nbutton Covered\n\
    button Hang\nbutton Old !disabled\nbutton Old copy";

/// The ending's code, the count of decisions, and what was sent.
async fn run(goal: Goal, script: &'static str, consents: bool) -> String {
    let reactions = [
        ("click Save", Reaction::Show("text Saved")),
        ("click Lost", Reaction::Answer(Receipt::unknown("it was lost").into())),
        ("click Covered", Reaction::Answer(fault!(Covered, "It is covered.").into())),
        ("click Hang", Reaction::Hang),
    ];
    let (mut executor, fake) = Fake::start(WINDOW, &reactions).await;
    let scripted = Scripted(Lock::new(script.split("; ").collect()));
    let participants = Participants {
        deciders: &[&ByLabel, &scripted],
        fallback: None,
        consent: &Answers(consents),
        writer: None,
    };
    let stop = async {
        while !fake.sent().contains("Hang") {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ending::Cancelled
    };
    let outcome = work_toward(goal, &mut executor, &HANDLE, participants, stop).await;
    let is_halted = executor.view(&HANDLE).unwrap().ensure_not_halted().is_err();
    assert_eq!(is_halted, !outcome.ending.status().is_complete(), "{script}");
    format!("{} {} [{}]", outcome.ending.code(), outcome.decisions, fake.sent())
}

#[tokio::test]
async fn the_loop_ends_for_the_right_reason_having_sent_only_what_was_allowed() {
    // The script, whether "Saved" is expected, whether consent is given, and the result.
    let table = [
        ("fill; Save", true, false, "matched 2 [set A=x; set B=x; click Save]"),
        ("Save; done", false, false, "unverified 2 [click Save]"),
        ("done", true, false, "expect_failed 1 []"),
        ("done?", false, false, "low_confidence 1 []"),
        ("Next?", false, false, "low_confidence 1 []"),
        ("Next?; done", false, true, "unverified 2 [click Next]"),
        ("Pay", false, false, "needs_confirmation 1 []"),
        ("Pay; done", false, true, "unverified 2 [click Pay]"),
        ("fill!", false, false, "needs_confirmation 1 []"),
        ("Next; Next", false, true, "repeating 2 [click Next]"),
        ("Covered; Save", true, false, "matched 2 [click Save]"),
        ("Covered; Covered", false, false, "repeating 2 []"),
        ("Lost", false, false, "unknown_outcome 1 [click Lost]"),
        ("Hang", false, false, "unknown_outcome 1 [click Hang]"),
        ("fill; Next; Pay", false, true, "max_steps 3 [set A=x; set B=x; click Next; click Pay]"),
        ("write", false, false, "missing_input 1 []"),
        ("blocked", false, false, "blocked 1 []"),
        ("Next; fail", false, false, "rate_limited 2 [click Next]"),
    ];
    for (script, expects, consents, expected) in table {
        let expect = expects.then(|| Expect { text: Some("Saved".into()), ..Expect::default() });
        let goal = Goal { expect, max_steps: 3, ..Goal::new("Go".into()) };
        assert_eq!(run(goal, script, consents).await, expected, "{script}");
    }
}

#[tokio::test]
async fn a_whole_label_never_reaches_the_model() {
    let table = [
        ("the Pay button", "fail", "acted 1 [click Pay]"),
        ("Old", "Old copy", "refused 1 []"),
        ("what settles the bill", "Pay", "needs_confirmation 1 []"),
        ("what goes on", "Next", "acted 1 [click Next]"),
    ];
    for (description, script, expected) in table {
        let task = Task::Once(Action::Click(Click::PLAIN));
        let goal = Goal { task, max_steps: 1, ..Goal::new(description.into()) };
        assert_eq!(run(goal, script, false).await, expected, "{description}");
    }
}
