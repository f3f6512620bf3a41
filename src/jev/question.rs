//! The body of a request.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use crate::ui::Masker;

/// A request, less the model's name. Order is kept, since the model favours early options.
#[derive(Debug, Clone, Serialize)]
pub struct Request {
    pub state: Value,
    pub questions: IndexMap<String, Question>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Question {
    /// Which of these options, given as key and description?
    Choice { instructions: Value, criteria: IndexMap<String, Value> },
    /// Yes or no? "Noul" is the API's name for such a question.
    Noul { instructions: Value },
}

impl Question {
    pub fn choice(instructions: Value, options: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self::Choice { instructions, criteria: options.into_iter().collect() }
    }
}

impl Request {
    /// Its outside text is already masked, and our own rules must stay as they are written.
    pub(super) fn recheck(&mut self, masker: &Masker) {
        masker.recheck(&mut self.state);
        for question in self.questions.values_mut() {
            let (Question::Choice { instructions, .. } | Question::Noul { instructions }) =
                question;
            masker.recheck(instructions);
            if let Question::Choice { criteria, .. } = question {
                criteria.values_mut().for_each(|description| masker.recheck(description));
            }
        }
    }
}
