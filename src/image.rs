//! A screenshot.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

/// A PNG has its size in its first 24 bytes.
const HEADER_CHARS: usize = 32;

/// A PNG. It arrives and leaves as base64, so it is rarely decoded.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub base64: String,
}

impl Image {
    /// Its width and height, unless it is damaged.
    pub(crate) fn size(&self) -> Option<(f64, f64)> {
        let header = BASE64.decode(self.base64.get(..HEADER_CHARS)?).ok()?;
        let size = imagesize::blob_size(&header).ok()?;
        Some((size.width as f64, size.height as f64))
    }

    /// Empty when the data is not base64.
    pub fn bytes(&self) -> Vec<u8> {
        BASE64.decode(&self.base64).unwrap_or_default()
    }
}
