//! Answers in, the choice or the flaw out.

use serde_json::json;

use super::*;

fn check(answer: Value) -> String {
    let options = ["a", "b", "c"].map(|key| (key.to_owned(), Value::Null));
    let questions = [("q".to_owned(), Question::choice(Value::Null, options))].into();
    let request = Request { state: Value::Null, questions };
    match &validate(&request, &json!({"answers": {"q": answer}}), 0.0).unwrap()["q"] {
        Ok(Answer::Choice(choice)) => format!("{} {}", choice.key, choice.confidence),
        Ok(Answer::Noul(_)) => unreachable!("a choice was asked for"),
        Err(failure) => format!("{:?}", failure.cause),
    }
}

#[test]
fn only_a_whole_and_consistent_choice_is_taken() {
    let choice = |key, probabilities| json!({"type": "choice", "choice": key, "probabilities": probabilities});
    let table = [
        (choice("a", json!({"a": 1, "b": 0, "c": 0})), "a 1"),
        (choice("b", json!({"a": 0.1, "b": 0.8, "c": 0.1})), "b 0.7"),
        (choice("a", json!({"a": 0.33, "b": 0.33, "c": 0.33})), "a 0"),
        (
            json!({"type": "choice", "choice": "a", "confidence": 1, "probabilities": {"a": 0.4, "b": 0.3, "c": 0.3}}),
            "a 0.1",
        ),
        (choice("z", json!({"a": 1, "b": 0, "c": 0})), "InvalidAnswer"),
        (choice("A", json!({"a": 1, "b": 0, "c": 0})), "InvalidAnswer"),
        (choice("b", json!({"a": 0.8, "b": 0.1, "c": 0.1})), "InvalidAnswer"),
        (choice("a", json!({"a": 1, "b": 0})), "InvalidAnswer"),
        (choice("a", json!({"a": 1, "b": 0, "c": 0, "d": 0})), "InvalidAnswer"),
        (choice("a", json!({"a": 0.9, "b": 0.9, "c": 0})), "InvalidAnswer"),
        (choice("a", json!({"a": 0.5, "b": 0, "c": 0})), "InvalidAnswer"),
        (choice("a", json!({"a": 1.5, "b": -0.5, "c": 0})), "InvalidAnswer"),
        (choice("b", json!({"a": 0.5, "b": 0.49, "c": 0.01})), "b 0.235"),
        (choice("b", json!({"a": 0.5, "b": 0.48, "c": 0.02})), "InvalidAnswer"),
        (choice("a", Value::Null), "a 0"),
        (choice("z", Value::Null), "InvalidAnswer"),
        (json!({"type": "choice", "choice": "a", "confidence": 0.8}), "a 0.8"),
        (json!({"type": "choice", "choice": "a", "confidence": 80}), "a 0"),
        (json!({"type": "noul", "noul": 0.5}), "InvalidAnswer"),
        (json!({"type": "refusal"}), "ModelRefused"),
        (Value::Null, "InvalidAnswer"),
    ];
    for (answer, expected) in table {
        assert_eq!(check(answer.clone()), expected, "{answer}");
    }
}

#[test]
fn a_yes_or_no_answer_must_be_a_probability() {
    let questions = [("q".to_owned(), Question::yes_or_no(Value::Null, ["Yes", "No"]))].into();
    let request = Request { state: Value::Null, questions };
    let is_taken = |response| validate(&request, &response, 0.0).is_ok_and(|all| all["q"].is_ok());
    let answers = [json!(0), json!(1), json!(1.01), json!(-0.1), json!(true), json!("0.5")];
    let responses = answers.map(|yes| json!({"answers": {"q": {"type": "noul", "noul": yes}}}));
    assert_eq!(responses.map(is_taken), [true, true, false, false, false, false]);
    assert!(!is_taken(json!({"answers": {}})) && !is_taken(json!([])));
}

#[test]
fn options_that_are_alike_pool_their_probability() {
    let ranking = [("a", 0.45), ("b", 0.45), ("c", 0.1)].map(|(key, p)| (key.to_owned(), p));
    let choice = Choice { key: "a".into(), confidence: 0.175, ranking: ranking.into() };
    assert_eq!(["", "b", "c"].map(|alike| choice.pooled(|key| key == alike)), [0.175, 0.8, 0.1]);
}
