//! The body of a request.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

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
    Noul {
        instructions: Value,
        /// What a yes and a no would mean, under the keys "true" and "false".
        criteria: Value,
    },
}

impl Question {
    pub fn choice(instructions: Value, options: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self::Choice { instructions, criteria: options.into_iter().collect() }
    }

    pub fn yes_or_no(instructions: Value, [yes, no]: [&str; 2]) -> Self {
        Self::Noul { instructions, criteria: json!({"true": yes, "false": no}) }
    }

    /// `None` for a yes-or-no question.
    pub(crate) fn options(&self) -> Option<&IndexMap<String, Value>> {
        if let Self::Choice { criteria, .. } = self { Some(criteria) } else { None }
    }

    /// In bytes, as it is sent.
    pub(crate) fn size(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }
}

impl Request {
    /// Its outside text is already masked, and our own rules must stay as they are written.
    pub(super) fn recheck(&mut self, masker: &Masker) {
        masker.recheck(&mut self.state);
        for question in self.questions.values_mut() {
            let (Question::Choice { instructions, .. } | Question::Noul { instructions, .. }) =
                question;
            masker.recheck(instructions);
            if let Question::Choice { criteria, .. } = question {
                criteria.values_mut().for_each(|description| masker.recheck(description));
            }
        }
    }
}
