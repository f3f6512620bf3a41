//! How input reaches a control on macOS.

use async_trait::async_trait;
use serde_json::json;

use super::tree::CLOSE_WINDOW;
use super::typing::{self, Manner};
use crate::command::{Button, Click, Delivery, Effect, Receipt, first_part, or_refuse, refuse};
use crate::surface::contract::ValueRoute;
use crate::surface::desktop::link::token;
use crate::surface::desktop::listed::MAC_ACTIONS;
use crate::surface::desktop::parts::{Parts, is_lone_field, secret_needs_field};
use crate::surface::desktop::routes::Routes;
use crate::ui::{Element, Locator};

pub struct MacRoutes(pub Parts);

#[async_trait]
impl Routes for MacRoutes {
    fn popup_route(&self, popup: &Element) -> ValueRoute {
        // In Safari the driver sets the first pop-up of the page that has such an entry.
        let in_safari =
            popup.in_web_content && self.0.link.info.lock().app_name.starts_with("Safari");
        match self.0.link.features.chooses_and_drags && !in_safari {
            true => ValueRoute::Direct,
            false => ValueRoute::Open,
        }
    }

    async fn click(&self, element: &Element, click: Click, foreground: bool) -> Delivery {
        if let Locator::MenuPath(path) = &element.locator {
            return self.run_menu_command(path, foreground).await;
        }
        let by_token = json!({"element_token": or_refuse!(token(element))});
        if click == Click::PLAIN && is_lone_field(element) && !foreground {
            // Pressing a field takes 800 ms and does not focus it. Typing by token does.
            let reason = "typing and keys now go to this field";
            return Receipt::unneeded(Effect::Unverifiable, reason).into();
        }
        if click == (Click { button: Button::Right, ..Click::PLAIN }) {
            return self.0.link.send("right_click", by_token, foreground).await;
        }
        // A token ignores counts and modifiers.
        if click == Click::PLAIN && !element.role.is_editable() {
            // When a press fails, the driver selects the row instead and confirms that.
            return self
                .0
                .link
                .send("click", by_token, foreground)
                .await
                .map(Receipt::at_most_sent);
        }
        self.0.click_pixels(element, click, foreground).await
    }

    async fn perform(&self, element: &Element, action: &str, foreground: bool) -> Delivery {
        let Some((_, word)) = MAC_ACTIONS.iter().find(|(name, _)| *name == action) else {
            refuse!(Unsupported, "The driver cannot perform that action.")
        };
        let request = json!({"element_token": or_refuse!(token(element)), "action": word});
        self.0.link.send("click", request, foreground).await
    }

    /// Most commands are disabled while the app is behind another, and the driver will not raise it.
    async fn run_menu_command(&self, path: &[String], foreground: bool) -> Delivery {
        let link = &self.0.link;
        if foreground {
            first_part!(link.activate().await);
        }
        link.note_input();
        link.desktop.input("invoke_menu", link.addressed(json!({"path": path}))).await
    }

    async fn set_value(&self, element: &Element, value: &str, foreground: bool) -> Delivery {
        typing::set_value(&self.0, element, value, Manner { foreground, is_secret: false }).await
    }

    async fn type_text(&self, field: Option<&Element>, text: &str, foreground: bool) -> Delivery {
        typing::add_text(&self.0, field, text, Manner { foreground, is_secret: false }).await
    }

    async fn press_characters(
        &self,
        field: Option<&Element>,
        text: &str,
        foreground: bool,
    ) -> Delivery {
        typing::add_unchecked(&self.0, field, text, foreground).await
    }

    async fn close(&self) -> Delivery {
        match self
            .0
            .reader
            .landmark(|it| it.is_window_button && it.label == CLOSE_WINDOW && !it.disabled)
        {
            Some(button) => self.click(&button, Click::PLAIN, false).await,
            None => refuse!(
                Unsupported,
                "The window has no Close button that works now, so nothing was sent. Use one of its own buttons."
            ),
        }
    }

    async fn set_secret(&self, field: &Element, secret: &str, _foreground: bool) -> Delivery {
        typing::set_value(&self.0, field, secret, Manner::SECRET).await
    }

    async fn type_secret(
        &self,
        field: Option<&Element>,
        secret: &str,
        _foreground: bool,
    ) -> Delivery {
        if self.0.link.id.is_none() {
            return secret_needs_field().into();
        }
        typing::add_text(&self.0, field, secret, Manner::SECRET).await
    }
}
