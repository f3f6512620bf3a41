//! Answers in, the choice or the flaw out.

use serde_json::json;

use super::*;

fn check(answer: Value) -> String {
    let options = ["a", "b", "c"].map(|key| (key.to_owned(), Value::Null));
    let questions = [("q".to_owned(), Question::choice(Value::Null, options))].into();
    match validate(&Request { state: Value::Null, questions }, &json!({"answers": {"q": answer}})) {
        Ok(answers) => match &answers["q"] {
            Answer::Choice(choice) => format!("{} {}", choice.key, choice.confidence),
            Answer::Noul(_) => unreachable!("a choice was asked for"),
        },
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
        (choice("a", Value::Null), "InvalidAnswer"),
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
    let questions = [("q".to_owned(), Question::Noul { instructions: Value::Null })].into();
    let request = Request { state: Value::Null, questions };
    let is_taken =
        |yes| validate(&request, &json!({"answers": {"q": {"type": "noul", "noul": yes}}})).is_ok();
    let answers = [json!(0), json!(1), json!(1.01), json!(-0.1), json!(true), json!("0.5")];
    assert_eq!(answers.map(is_taken), [true, true, false, false, false, false]);
    assert!(
        validate(&request, &json!({"answers": {}})).is_err()
            && validate(&request, &json!([])).is_err()
    );
}
