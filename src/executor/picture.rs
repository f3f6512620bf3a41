//! Changes to a screenshot: blacking out, numbering and clipping.

use std::io::Cursor;

use base64::Engine;
use raster::{GenericImageView, ImageFormat, Rgb, RgbImage, imageops};

use crate::failure::{Result, fault};
use crate::image::Image;
use crate::ui::{Point, Rect};

/// Each digit is three cells wide and five high, from its top left.
const DIGITS: [u16; 10] = [
    0b111_101_101_101_111,
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
];
const CELL: f64 = 2.0;
const BLACK: Rgb<u8> = Rgb([0, 0, 0]);
const YELLOW: Rgb<u8> = Rgb([255, 221, 0]);

pub struct Picture(RgbImage);

impl Picture {
    pub fn decode(image: &Image) -> Result<Self> {
        let decoded = raster::load_from_memory_with_format(&image.bytes(), ImageFormat::Png);
        let decoded =
            decoded.map_err(|_| fault!(Unavailable, "The screenshot is damaged. Try again."))?;
        Ok(Self(decoded.into_rgb8()))
    }

    pub fn encode(&self) -> Image {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).expect("it is written to memory");
        Image { base64: base64::engine::general_purpose::STANDARD.encode(png.into_inner()) }
    }

    pub fn bounds(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.0.width().into(), height: self.0.height().into() }
    }

    pub fn scale(&mut self, factor: f64) {
        if factor < 1.0 {
            let [width, height] = [self.0.width(), self.0.height()]
                .map(|side| (f64::from(side) * factor).round().max(1.0) as u32);
            self.0 = imageops::resize(&self.0, width, height, imageops::FilterType::Triangle);
        }
    }

    pub fn black_out(&mut self, area: Rect) {
        self.fill(area, BLACK);
    }

    pub fn draw_number(&mut self, number: u64, Point { x, y }: Point) {
        let digits = number.to_string();
        let width = (digits.len() * 4 + 1) as f64 * CELL;
        self.fill(Rect { x, y, width, height: 7.0 * CELL }, YELLOW);
        for (place, digit) in digits.bytes().enumerate() {
            let shape = DIGITS[usize::from(digit - b'0')];
            for cell in (0..15).filter(|cell| shape >> (14 - cell) & 1 == 1) {
                let (across, down) = ((place * 4 + 1 + cell % 3) as f64, (1 + cell / 3) as f64);
                self.fill(
                    Rect { x: x + across * CELL, y: y + down * CELL, width: CELL, height: CELL },
                    BLACK,
                );
            }
        }
    }

    /// Keeps only `area`, and gives the part of it that was in the picture.
    pub fn clip(&mut self, area: Rect) -> Option<Rect> {
        let [x, y, width, height] = self.pixels(area)?;
        self.0 = self.0.view(x, y, width, height).to_image();
        Some(Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() })
    }

    fn fill(&mut self, area: Rect, colour: Rgb<u8>) {
        let [left, top, width, height] = self.pixels(area).unwrap_or_default();
        for y in top..top + height {
            (left..left + width).for_each(|x| self.0.put_pixel(x, y, colour));
        }
    }

    fn pixels(&self, area: Rect) -> Option<[u32; 4]> {
        let Rect { x, y, width, height } = area.clipped_to(&self.bounds())?;
        let (left, top) = (x.floor(), y.floor());
        let right = (x + width).ceil().min(self.0.width().into());
        let bottom = (y + height).ceil().min(self.0.height().into());
        Some([left, top, right - left, bottom - top].map(|side| side as u32))
    }
}
