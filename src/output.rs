//! What a call displays.

use crate::error::{Result, bail};
use crate::surface::Image;
use crate::ui::text::prefix;

const MAX_BLOCKS: usize = 32;
const MAX_TEXT_CHARS: usize = 100_000;
const MAX_IMAGE_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Text(String),
    Image(Image),
}

/// The result of running JavaScript. Its `Display` form is the text alone.
#[derive(Debug, Clone, Default)]
pub struct Output {
    pub blocks: Vec<Block>,
    pub is_error: bool,
    chars: usize,
    is_full: bool,
}

impl Output {
    /// Adds a line. False when it did not fit whole.
    pub(crate) fn text(&mut self, text: &str) -> bool {
        if self.is_full {
            return false;
        }
        let kept = prefix(text, MAX_TEXT_CHARS.saturating_sub(self.chars));
        self.chars += kept.chars().count() + 1;
        match self.blocks.last_mut() {
            Some(Block::Text(block)) => block.extend(["\n", kept]),
            _ => self.blocks.push(Block::Text(kept.into())),
        }
        self.is_full = kept.len() < text.len() || self.chars > MAX_TEXT_CHARS + 1;
        if self.is_full {
            self.blocks.push(Block::Text("[Output stops here, at the limit of 100,000 characters. The script went on. Use emit: false.]".into()));
        }
        !self.is_full
    }

    pub(crate) fn image(&mut self, image: Image) -> Result<()> {
        if image.base64.len() / 4 * 3 > MAX_IMAGE_BYTES + 2 {
            bail!(Limit, "The image is over the limit of 8 MB.");
        }
        // Room is kept for text after it, its notice, a failure and the manual.
        if self.blocks.len() + 5 > MAX_BLOCKS {
            bail!(
                Limit,
                "A call can display {MAX_BLOCKS} blocks at most. Use emit: false for images that need not be shown."
            );
        }
        self.blocks.push(Block::Image(image));
        Ok(())
    }

    /// Some clients hide the error flag, so the text says it too.
    pub(crate) fn fail(&mut self, why: &str) {
        self.is_error = true;
        self.blocks.push(Block::Text(format!("The call failed. {}", prefix(why, 10_000))));
    }

    pub(crate) fn failure(why: &str) -> Self {
        let mut output = Self::default();
        output.fail(why);
        output
    }
}

impl std::fmt::Display for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let texts = self.blocks.iter().filter_map(|block| {
            if let Block::Text(text) = block { Some(text.as_str()) } else { None }
        });
        f.write_str(&texts.collect::<Vec<_>>().join("\n"))
    }
}
