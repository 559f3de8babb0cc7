//! The ways in which terminals take images, and a picture as the bytes that show it.

use std::{fmt::Write, io};

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use ratatui::layout::{Position, Rect, Size};

use crate::drawing::{Colours, Drawing, pixels};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kitty,
    Iterm2,
    Sixel,
}

/// We show one image at a time, so it needs one number.
const KITTY_IMAGE: u32 = 7411;
/// Below this, kitty puts an image behind the cells' backgrounds as well as their text.
const KITTY_BEHIND_ALL: i32 = i32::MIN / 2 - 1;
const KITTY_CHUNK: usize = 4096;

/// An encoded picture.
#[derive(Debug, PartialEq, Eq)]
pub struct Image {
    pub protocol: Protocol,
    pub area: Rect,
    /// To be written with the cursor at the corner of `area`.
    pub escape: String,
    /// Whether it paints out the image before it, and leaves the words alone. If not, its cells must first be cleared.
    pub is_overlay: bool,
    /// For each pixel, whether anything is drawn there.
    inked: Vec<bool>,
}

/// All that decides an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub protocol: Protocol,
    /// In pixels.
    pub cell: Size,
    pub colours: Colours,
    pub drawings: Vec<Drawing>,
    /// The cells that have text in them.
    pub words: Vec<Position>,
    /// Whether more frames follow at once.
    pub is_moving: bool,
}

impl Protocol {
    /// From the name that a terminal gives itself, and whether it lists sixel among its attributes.
    pub(super) fn of(name: &str, has_sixel: bool) -> Option<Self> {
        let is_any = |known: &[&str]| known.iter().any(|known| name.to_lowercase().starts_with(known));
        match () {
            () if is_any(&["kitty", "ghostty"]) => Some(Self::Kitty),
            () if is_any(&["wezterm", "iterm2"]) => Some(Self::Iterm2),
            // These leave images behind when text is written over them.
            () if is_any(&["konsole", "contour", "warp", "tmux", "zellij"]) => None,
            () => has_sixel.then_some(Self::Sixel),
        }
    }

    /// Whether an image takes the place of text, which must then be written again. If not, it lies behind the text.
    pub(super) fn replaces_text(self) -> bool {
        self != Self::Kitty
    }
}

/// Frees the image that kitty holds.
pub(super) fn kitty_delete() -> String {
    format!("\x1b_Ga=d,d=I,i={KITTY_IMAGE},q=2\x1b\\")
}

impl Canvas {
    /// One image over all the drawings, to follow `last`; `None` if there is none.
    pub fn encode(&self, last: Option<&Image>) -> Option<Image> {
        let area =
            self.drawings.iter().map(|drawing| drawing.area).filter(|area| !area.is_empty()).reduce(Rect::union)?;
        let pixmap = pixels::paint(&self.drawings, area, self.cell, self.colours)?;
        let (width, height, mut rgba) = (pixmap.width(), pixmap.height(), pixmap.take());
        let pixels = rgba.as_chunks_mut::<4>().0;
        let inked: Vec<bool> = pixels.iter().map(|pixel| pixel[..3] != self.colours.paper).collect();
        // Clearing each frame of a motion flickers in xterm, which cannot hold a frame back until it is whole.
        let overlaid = last.filter(|last| {
            self.is_moving
                && self.protocol == Protocol::Sixel
                && (last.protocol, last.area, last.inked.len()) == (self.protocol, area, inked.len())
        });
        // Elsewhere the terminal's own background shows. It may be translucent, and sixel's colours cannot quite match it.
        for (place, pixel) in pixels.iter_mut().enumerate() {
            pixel[3] = if inked[place] || overlaid.is_some_and(|last| last.inked[place]) { 255 } else { 0 };
        }
        for word in self.words.iter().filter(|&&word| overlaid.is_some() && area.contains(word)) {
            let [left, top] = [(word.x - area.x, self.cell.width), (word.y - area.y, self.cell.height)]
                .map(|(cells, each)| usize::from(cells) * usize::from(each));
            for row in pixels.chunks_exact_mut(width as usize).skip(top).take(self.cell.height.into()) {
                row[left..left + usize::from(self.cell.width)].fill([0; 4]);
            }
        }
        let (columns, rows) = (area.width, area.height);
        let escape = match self.protocol {
            Protocol::Sixel => {
                let options = icy_sixel::EncodeOptions { max_colors: 128, diffusion: 0.0, ..Default::default() };
                icy_sixel::SixelImage::from_rgba(rgba, width as usize, height as usize).encode_with(&options).ok()?
            }
            Protocol::Iterm2 => {
                let png = png(&rgba, width, height).ok()?;
                let (size, data) = (png.len(), BASE64.encode(png));
                format!(
                    "\x1b]1337;File=inline=1;size={size};width={columns};height={rows};preserveAspectRatio=0:{data}\x07"
                )
            }
            Protocol::Kitty => {
                let (data, mut escape) = (BASE64.encode(png(&rgba, width, height).ok()?), String::new());
                let mut keys = format!("a=T,f=100,i={KITTY_IMAGE},p=1,c={columns},r={rows},C=1,z={KITTY_BEHIND_ALL},");
                for start in (0..data.len()).step_by(KITTY_CHUNK) {
                    let end = data.len().min(start + KITTY_CHUNK);
                    let (keys, has_more) = (std::mem::take(&mut keys), u8::from(end < data.len()));
                    _ = write!(escape, "\x1b_G{keys}q=2,m={has_more};{}\x1b\\", &data[start..end]);
                }
                escape
            }
        };
        Some(Image { protocol: self.protocol, area, escape, is_overlay: overlaid.is_some(), inked })
    }
}

fn png(rgba: &[u8], width: u32, height: u32) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header()?.write_image_data(rgba)?;
    Ok(bytes)
}
