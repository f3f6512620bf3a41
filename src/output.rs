//! What a call displays.

use crate::failure::{Result, bail};
use crate::image::Image;
use crate::ui::text::prefix;

const MAX_BLOCKS: usize = 32;
const MAX_TEXT_CHARS: usize = 100_000;
/// Codex drops the middle of a result past about 48 KB, and Claude Code moves one over 50,000
/// characters to a file. This leaves room for the manual.
const MAX_CLIENT_BYTES: usize = 36_000;
/// Claude Code cuts a failure at about 11,000 characters.
const MAX_CLIENT_FAILURE_CHARS: usize = 10_000;
const MAX_REASON_CHARS: usize = 4000;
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
    /// Characters, or for an MCP client bytes.
    size: usize,
    is_full: bool,
    is_for_client: bool,
}

impl Output {
    /// An output that is small enough for no MCP client to cut it, since later displays assume that
    /// it was seen.
    pub(crate) fn for_client() -> Self {
        Self { is_for_client: true, ..Self::default() }
    }

    /// Adds a line. False when it did not fit whole.
    pub(crate) fn text(&mut self, text: &str) -> bool {
        if self.is_full {
            return false;
        }
        let (kept, size, limit, unit) = if self.is_for_client {
            let kept =
                &text[..text.floor_char_boundary(MAX_CLIENT_BYTES.saturating_sub(self.size))];
            (kept, kept.len(), MAX_CLIENT_BYTES, "36,000 bytes")
        } else {
            let kept = prefix(text, MAX_TEXT_CHARS.saturating_sub(self.size));
            (kept, kept.chars().count(), MAX_TEXT_CHARS, "100,000 characters")
        };
        self.size += size + 1;
        match self.blocks.last_mut() {
            Some(Block::Text(block)) => block.extend(["\n", kept]),
            _ => self.blocks.push(Block::Text(kept.into())),
        }
        self.is_full = kept.len() < text.len() || self.size > limit + 1;
        if self.is_full {
            self.blocks.push(Block::Text(format!("[Output stops here, at the limit of {unit}. The script went on. Use emit: false, or show a part at a time.]")));
        }
        !self.is_full
    }

    /// Puts a line before all the rest.
    pub(crate) fn note(&mut self, line: &str) {
        match self.blocks.first_mut() {
            Some(Block::Text(block)) => block.insert_str(0, &format!("{line}\n")),
            _ => self.blocks.insert(0, Block::Text(line.into())),
        }
    }

    /// Whether `text` could be added to a result without the client cutting that.
    pub(crate) fn has_room_for(&self, text: &str) -> bool {
        !self.is_error || self.to_string().len() + text.len() <= MAX_CLIENT_FAILURE_CHARS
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

    /// Some clients hide the error flag, so the text says it too. False if some of what had been
    /// displayed had to make room.
    pub(crate) fn fail(&mut self, why: &str) -> bool {
        self.is_error = true;
        let why = format!("The call failed. {}", prefix(why, MAX_REASON_CHARS));
        let (text, room) = (self.to_string(), MAX_CLIENT_FAILURE_CHARS - why.chars().count());
        let excess = text.chars().count().saturating_sub(room);
        let is_kept = !self.is_for_client || excess == 0;
        if !is_kept {
            // The last receipts say how far the script got, so more of the end is kept.
            let start = prefix(&text, room / 3);
            let end = &text[prefix(&text, room / 3 + excess).len()..];
            let note = format!("[{excess} characters are left out here. The next read shows all.]");
            self.blocks.retain(|block| matches!(block, Block::Image(_)));
            self.blocks.insert(0, Block::Text(format!("{start}\n{note}\n{end}")));
        }
        self.blocks.push(Block::Text(why));
        is_kept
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
