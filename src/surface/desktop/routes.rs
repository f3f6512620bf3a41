//! The input whose route depends on the platform.

use async_trait::async_trait;

use crate::command::{Click, Delivery};
use crate::surface::contract::ValueRoute;
use crate::ui::Element;

#[async_trait]
pub trait Routes: Send + Sync {
    /// How a pop-up is given a value.
    fn popup_route(&self, popup: &Element) -> ValueRoute;

    async fn click(&self, element: &Element, click: Click, foreground: bool) -> Delivery;

    /// Whether a plain click looks for the element itself, and so needs no read before it.
    fn finds_again(&self, _element: &Element) -> bool {
        false
    }

    /// Performs one of the element's own actions, given by its macOS name.
    async fn perform(&self, element: &Element, action: &str, foreground: bool) -> Delivery;

    async fn run_menu_command(&self, path: &[String], foreground: bool) -> Delivery;

    async fn set_value(&self, element: &Element, value: &str, foreground: bool) -> Delivery;

    /// Without a field, the text goes to the focus.
    async fn type_text(&self, field: Option<&Element>, text: &str, foreground: bool) -> Delivery;

    /// Types one line among several, without looking for it afterwards.
    async fn press_characters(
        &self,
        field: Option<&Element>,
        text: &str,
        foreground: bool,
    ) -> Delivery;

    /// Asks the window to close, as its button does.
    async fn close(&self) -> Delivery;

    /// Keys go to whichever window has the focus when they arrive, and any app can read the
    /// clipboard. So a secret goes only by a route that holds it to its app.
    async fn set_secret(&self, field: &Element, secret: &str, foreground: bool) -> Delivery;

    async fn type_secret(
        &self,
        field: Option<&Element>,
        secret: &str,
        foreground: bool,
    ) -> Delivery;
}
