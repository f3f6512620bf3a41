//! The guards and the rules for secrets, applied to what a command would touch.

use super::plan::Plan;
use super::view::View;
use crate::command::{Action, Command, Navigation, Script};
use crate::failure::{Cause, Failure, Result, bail, fault};
use crate::surface::Input;
use crate::ui::{Element, Entry, Key, MASK, Phrases, Role, Wording};

static COPY_OR_CUT: Phrases = Phrases::new([
    "copy|cut",
    "复制|拷贝|複製|剪切",
    "copiar|cortar",
    "kopieren|ausschneiden",
    "コピー|カット|切り取り",
    "copier|couper",
    "recortar",
    "копировать|скопировать|вырезать",
    "copia|taglia",
    "복사|복사하기|잘라내기|오려두기",
]);

/// Text that was read from us and written back would put the mask over the user's own words. Text
/// for a field is checked once that field is known.
pub fn ensure_unmasked(command: &Command) -> Result<()> {
    let in_url = |url: &url::Url| {
        percent_encoding::percent_decode_str(url.as_str()).decode_utf8_lossy().contains(MASK)
    };
    let has_mask = match command {
        Command::Perform { action, .. } => match action {
            Action::AnswerDialog { text: Some(text), .. } => text.contains(MASK),
            Action::Evaluate(Script { source, arguments, .. }) => {
                source.contains(MASK) || arguments.iter().any(|it| it.to_string().contains(MASK))
            }
            Action::CallTool { input, .. } => input.to_string().contains(MASK),
            Action::Navigate(Navigation::Goto(url)) => in_url(url),
            _ => false,
        },
        Command::OpenTab { url } => in_url(url),
        Command::WriteClipboard { text } => text.contains(MASK),
        _ => false,
    };
    if has_mask { Err(holds_mask()) } else { Ok(()) }
}

fn holds_mask() -> Failure {
    fault!(
        HoldsMask,
        "The text has {MASK}, which only stands in for a secret and would overwrite the real words, so nothing was sent."
    )
}

pub fn secret_on_clipboard() -> Failure {
    let message = "That would put a secret on the clipboard, where any app can read it, so nothing was sent. Enter it in its field directly.";
    Failure::new(Cause::WouldLeak, message)
}

impl View {
    /// Checks the page and its frames, or the apps, that are showing now.
    pub(super) async fn ensure_allowed(&self) -> Result<()> {
        for address in self.surface.addresses().await {
            self.access.check_url(&address)?;
        }
        if self.access.limits_apps() {
            for app in self.surface.apps().await? {
                self.access.check_app(&app)?;
            }
        }
        Ok(())
    }

    /// Checks what `plan` would open, upload or copy.
    pub(super) async fn ensure_may_send(&mut self, plan: Plan<'_>) -> Result<()> {
        let input = match plan {
            Plan::Send(input) => Some(input),
            Plan::Search { field, text } => Some(Input::SetValue(field, text)),
            _ => None,
        };
        // A page's editor copies to us alone, and not to the clipboard.
        if let Some(Input::CopyText(editor) | Input::SelectInWhole(editor, _)) = input
            && editor.entry == Entry::CodeEditor
        {
            return Ok(());
        }
        if let Some(field) = copies(plan) {
            self.ensure_copies_no_secret(field).await?;
        }
        let Some(input) = input else { return Ok(()) };
        match input {
            // What these copy is not in any read, so an earlier sighting has to decide.
            Input::CopyText(_) | Input::CopySelection | Input::SelectInWhole(..)
                if self.has_shown_secret =>
            {
                bail!(
                    WouldLeak,
                    "That works by copying, and a secret has been in this window's text, so nothing was sent. Use a screenshot, or the app's Find."
                )
            }
            Input::Navigate(Navigation::Goto(url)) => self.access.check_url(url.as_str())?,
            Input::SetFiles(_, paths) | Input::AnswerChooser(_, paths) => {
                paths.iter().try_for_each(|path| self.access.check_file(path))?;
            }
            // A page may have bullets of its own in an option, and choosing one overwrites nothing.
            Input::SetValue(popup, _) if !popup.role.is_editable() => {}
            _ if input.text().is_some_and(|text| text.contains(MASK)) => return Err(holds_mask()),
            Input::SetValue(field, text) if self.whole_texts.would_lose_rest(field, text) => bail!(
                TextUnread,
                "{} holds more than was read of it, and this text would replace all of that, so nothing was sent.",
                field.title()
            ),
            _ => {}
        }
        let is_document = input.element().is_some_and(|field| field.role == Role::TextArea);
        if let Some(text) = input.text().filter(|_| !is_document && self.access.limits_apps()) {
            for app in self.surface.apps().await? {
                self.access.check_typing(&app, text)?;
            }
        }
        Ok(())
    }

    async fn ensure_copies_no_secret(&mut self, field: Option<&Element>) -> Result<()> {
        if self.masker.is_empty() || self.latest().elements.is_empty() {
            return Ok(());
        }
        let snapshot = self.current().await?;
        let focused = snapshot.elements.iter().find(|element| match field {
            Some(field) => element.index == field.index,
            None => element.focused && element.role.is_editable(),
        });
        let shows_secret = |element: &Element| {
            element.revealed
                || element.unmasked().compare(|real| {
                    real.value.iter().chain([&real.label]).any(|text| self.masker.is_secret(text))
                })
        };
        // With no field to go by, anything that is showing may be selected.
        let may_copy_secret = match focused {
            Some(field) => shows_secret(field) || (field.is_password() && field.filled),
            None => snapshot.elements.iter().any(shows_secret),
        };
        if may_copy_secret { Err(secret_on_clipboard()) } else { Ok(()) }
    }
}

/// If `plan` copies or cuts, the field that it names.
fn copies(plan: Plan<'_>) -> Option<Option<&Element>> {
    let label = match plan {
        Plan::Send(Input::Key(field, chord)) => {
            let copies =
                chord.modifiers.make_shortcut() && matches!(chord.key, Key::Char('c' | 'x'));
            return copies.then_some(field);
        }
        Plan::Send(Input::CopyText(field) | Input::SelectInWhole(field, _)) => {
            return Some(Some(field).filter(|field| field.role.is_editable()));
        }
        Plan::Send(Input::CopySelection) => return Some(None),
        Plan::Send(Input::Menu(path)) | Plan::WalkMenu(path) => path.last()?,
        Plan::Send(input) => &input.element().filter(|item| item.role == Role::MenuItem)?.label,
        _ => return None,
    };
    Wording::new(label).is_made_of(&COPY_OR_CUT).then_some(None)
}
