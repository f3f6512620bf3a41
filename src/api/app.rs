//! The methods that only apps have.

use serde_json::Value;

use super::args::{Args, nonblank};
use super::context::Context;
use super::methods::AppMethod;
use super::options::Common;
use crate::command::{Action, Frame};
use crate::failure::{Result, bail};

const MAX_MENU_LEVELS: usize = 16;

impl Context<'_> {
    pub async fn app(&mut self, method: AppMethod, mut args: Args) -> Result<Value> {
        let action = match method {
            AppMethod::Menu => return self.menu(args).await,
            AppMethod::SetFrame => match args.required("frame")? {
                frame if frame == Frame::default() => {
                    bail!(InvalidArgument, "setFrame takes x, y, width or height.")
                }
                frame => Action::SetFrame(frame),
            },
            AppMethod::Close => Action::Close,
        };
        args.finish()?;
        self.apply(None, action, Common::default()).await
    }

    async fn menu(&mut self, mut args: Args) -> Result<Value> {
        let mut path: Vec<String> =
            if args.peek(0).is_array() { args.required("path")? } else { Vec::new() };
        while args.peek(0).is_string() {
            path.push(nonblank("menu name", args.text("menu name")?)?);
        }
        let options = args.common_options()?;
        if !(1..=MAX_MENU_LEVELS).contains(&path.len()) {
            bail!(
                InvalidArgument,
                "menu takes 1 to {MAX_MENU_LEVELS} names, as in menu(\"File\", \"Save As…\")."
            );
        }
        self.apply(None, Action::Menu(path), options).await
    }
}
