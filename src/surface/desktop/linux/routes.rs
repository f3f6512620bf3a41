//! How input reaches a control on Linux.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;

use super::{secret, typing};
use crate::command::{Click, Delivery, Receipt, or_refuse, refuse};
use crate::surface::contract::ValueRoute;
use crate::surface::desktop::link::token;
use crate::surface::desktop::parts::Parts;
use crate::surface::desktop::read_back::Typed;
use crate::surface::desktop::routes::Routes;
use crate::ui::{Chord, Element, Entry, Key, Point, Role};

/// Time for the app to take a click from its queue, and to show a dialog that keys may be meant for.
const BUTTON_REACTION: Duration = Duration::from_millis(80);

pub struct LinuxRoutes(pub Parts);

#[async_trait]
impl Routes for LinuxRoutes {
    fn popup_route(&self, _popup: &Element) -> ValueRoute {
        if self.0.link.features.follows_widgets { ValueRoute::Direct } else { ValueRoute::Open }
    }

    async fn click(&self, element: &Element, click: Click, foreground: bool) -> Delivery {
        if element.role == Role::MenuItem {
            return self.click_open_menu_item(element).await;
        }
        if click == Click::PLAIN && self.finds_again(element) {
            return self.click_gtk_control(element, foreground).await;
        }
        // An old driver makes a real click only by pixels.
        if click == Click::PLAIN
            && element.entry == Entry::GtkButton
            && !self.0.reader.has_suggestions()
            && let sent @ Delivery::Sent(_) = self.0.click_pixels(element, click, foreground).await
        {
            tokio::time::sleep(BUTTON_REACTION).await;
            return sent;
        }
        // A token ignores counts and modifiers, and on an old driver "clicking" a field submits it.
        let presses = element.actions.iter().any(|action| action == "AXPress");
        let is_text_of_row = element.role == Role::StaticText && element.row.is_some();
        if click == Click::PLAIN && presses && !element.role.is_editable() && !is_text_of_row {
            return self.press(element, foreground).await;
        }
        self.0.click_pixels(element, click, foreground).await
    }

    fn finds_again(&self, element: &Element) -> bool {
        self.0.link.features.follows_widgets
            && matches!(element.entry, Entry::GtkButton | Entry::GtkToggle)
    }

    async fn perform(&self, element: &Element, _action: &str, foreground: bool) -> Delivery {
        self.0.keyboard.press(Some(element), Chord::plain(Key::Return), foreground).await
    }

    async fn run_menu_command(&self, _path: &[String], _foreground: bool) -> Delivery {
        refuse!(Unsupported, "A menu has to be opened here, so nothing was sent.")
    }

    async fn set_value(&self, element: &Element, value: &str, foreground: bool) -> Delivery {
        typing::set_value(&self.0, element, value, foreground).await
    }

    async fn type_text(&self, field: Option<&Element>, text: &str, foreground: bool) -> Delivery {
        typing::type_text(&self.0, field, Typed::Part(text), foreground).await
    }

    async fn press_characters(
        &self,
        field: Option<&Element>,
        text: &str,
        _foreground: bool,
    ) -> Delivery {
        typing::type_as_keys(&self.0, field, text).await
    }

    async fn close(&self) -> Delivery {
        self.0.keyboard.press(None, or_refuse!("alt+F4".parse::<Chord>()), true).await
    }

    async fn set_secret(&self, field: &Element, secret: &str, foreground: bool) -> Delivery {
        secret::set(&self.0, field, secret, foreground).await
    }

    async fn type_secret(
        &self,
        field: Option<&Element>,
        secret: &str,
        foreground: bool,
    ) -> Delivery {
        secret::add(&self.0, field, secret, foreground).await
    }
}

impl LinuxRoutes {
    async fn press(&self, element: &Element, foreground: bool) -> Delivery {
        let by_token = json!({"element_token": or_refuse!(token(element))});
        self.0.link.send("click", by_token, foreground).await.map(Receipt::at_most_sent)
    }

    /// A real click where that is needed, or is quicker and takes the focus from no other window.
    async fn click_gtk_control(&self, control: &Element, foreground: bool) -> Delivery {
        let Parts { link, reader, pointer, .. } = &self.0;
        let is_button = control.entry == Entry::GtkButton;
        let is_real = is_button || link.is_in_front().await;
        if !is_real && reader.are_tokens_current() {
            return self.press(control, foreground).await;
        }
        let control = or_refuse!(reader.find_again(control).await);
        // It is refused if it is scrolled out of view, or under a window that stays on top.
        if is_real
            && !reader.has_suggestions()
            && let sent @ Delivery::Sent(_) = pointer.click_token(&control).await
        {
            if is_button {
                tokio::time::sleep(BUTTON_REACTION).await;
            }
            return sent;
        }
        self.press(&control, foreground).await
    }

    /// GTK runs a pressed item inside its accessibility handler, and answers nothing while a
    /// dialog that the item opens is up. A real click avoids that. Menus lie outside the window.
    async fn click_open_menu_item(&self, item: &Element) -> Delivery {
        let Some(frame) = item.frame else {
            refuse!(InClosedMenu, "{} is in a closed menu, so nothing was sent.", item.title());
        };
        let (Point { x, y }, link) = (frame.centre(), &self.0.link);
        link.note_input();
        let request = json!({"scope": "desktop", "x": x.floor(), "y": y.floor()});
        link.unless_suspended(link.desktop.input("click", request).await)
    }
}
