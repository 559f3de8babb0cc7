//! Styles by role, for a dark or light background and any depth of colour.

use ratatui::style::{Color, Modifier, Style};
use termprofile::TermProfile;

use crate::{
    drawing::{Colours, Rgb},
    explorer::badges::HUES,
};

pub const BOLD: Style = Style::new().bold();
/// What deserves a second look. It has no colour, as any but red could be some node's.
pub const CAUTION: Style = Style::new().italic();

/// What the screen is drawn on. Text keeps the terminal's own colour, and the background is never painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Known(Rgb),
    /// The terminal does not say, so every colour must be readable on both dark and light.
    Unknown,
}

const NIGHT: Rgb = [0x14, 0x16, 0x1b];

impl Background {
    pub const DARK: Self = Self::Known(NIGHT);
    pub const LIGHT: Self = Self::Known([0xff; 3]);

    /// Most terminals are dark.
    pub fn paper(self) -> Rgb {
        if let Self::Known(colour) = self { colour } else { NIGHT }
    }

    pub fn is_light(self) -> bool {
        self.choose(false, true, false)
    }

    /// The colour of plain text in a picture.
    pub fn foreground(self) -> Rgb {
        self.choose([0xd8, 0xde, 0xe9], [0x20, 0x22, 0x28], [0xd8, 0xde, 0xe9])
    }

    fn choose<T>(self, on_dark: T, on_light: T, on_either: T) -> T {
        let [red, green, blue] = self.paper().map(u32::from);
        match self {
            Self::Unknown => on_either,
            Self::Known(_) if 2 * red + 7 * green + blue > 1280 => on_light,
            Self::Known(_) => on_dark,
        }
    }
}

// The first six follow Okabe and Ito's palette for colour-blind readers, with violet for its dark blue.
// None is red, which means failure.
const ON_DARK: [u32; HUES] = [
    0x56_b4e9, 0xe6_9f00, 0x00_b386, 0xcc_79a7, 0xf0_e442, 0x9a_8cff, 0x9b_e8dc, 0xe8_c4a8, 0x3d_7fe0, 0xa6_ce5a,
    0xdd_b0ff, 0xa8_aec4,
];
const ON_LIGHT: [u32; HUES] = [
    0x1a_86c8, 0xc7_7700, 0x00_8762, 0xb8_508c, 0x8c_8400, 0x6a_51d6, 0x0f_7f8c, 0x8a_5a3c, 0x27_408b, 0x4f_8a14,
    0x8e_2fb0, 0x5f_6680,
];
const ON_EITHER: [u32; HUES] = [
    0x38_98dc, 0xd0_8000, 0x00_a57a, 0xcc_74a6, 0x9f_9600, 0x8f_7ff5, 0x1f_9cab, 0xa8_7c5c, 0x3d_6fd8, 0x5c_9c2a,
    0xb0_5cd8, 0x80_88a4,
];
const BASIC_ON_EITHER: [Color; 6] =
    [Color::Cyan, Color::LightMagenta, Color::Green, Color::Magenta, Color::LightBlue, Color::Yellow];
const BASIC_ON_DARK: [Color; 6] =
    [Color::Cyan, Color::Yellow, Color::Green, Color::Magenta, Color::LightCyan, Color::LightBlue];
const BASIC_ON_LIGHT: [Color; 6] =
    [Color::Blue, Color::Yellow, Color::Green, Color::Magenta, Color::Cyan, Color::Black];

/// The colours and glyphs that a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub background: Background,
    pub depth: TermProfile,
    pub is_ascii: bool,
    nodes: [Hue; HUES],
}

/// One colour in two strengths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hue {
    pub full: Style,
    /// For what did not change.
    pub dim: Style,
}

impl Theme {
    pub fn new(background: Background, depth: TermProfile, is_ascii: bool) -> Self {
        let mut theme = Self { background, depth, is_ascii, nodes: [Hue::default(); HUES] };
        let rich = background.choose(ON_DARK, ON_LIGHT, ON_EITHER);
        let basic = background.choose(BASIC_ON_DARK, BASIC_ON_LIGHT, BASIC_ON_EITHER);
        theme.nodes = std::array::from_fn(|hue| theme.hue(rgb(rich[hue]), basic[hue % basic.len()]));
        theme
    }

    /// The same theme in all its colours, for a picture.
    pub fn for_picture(self) -> Self {
        let depth = if self.is_mono() { self.depth } else { TermProfile::TrueColor };
        Self::new(Background::Known(self.background.paper()), depth, self.is_ascii)
    }

    pub fn is_mono(&self) -> bool {
        self.depth < TermProfile::Ansi16
    }

    /// Whether it must do without colour or without blocks, and so fills shapes with letters and has no fine pictures.
    pub fn is_plain(&self) -> bool {
        self.is_mono() || self.is_ascii
    }

    /// Whether there are enough colours for shades of one.
    pub fn has_shades(&self) -> bool {
        self.depth >= TermProfile::Ansi256
    }

    /// Whether a colour can be taken towards the background. If not, dim must show by a lighter glyph.
    pub fn can_dim(&self) -> bool {
        self.has_shades() && self.knows_background() && !self.is_ascii
    }

    pub fn knows_background(&self) -> bool {
        self.background != Background::Unknown
    }

    pub fn colours(&self) -> Colours {
        Colours { paper: self.background.paper(), text: self.background.foreground() }
    }

    /// `rich` as near as the terminal has it, or `basic` among sixteen colours.
    fn colour(&self, [red, green, blue]: Rgb, basic: Color) -> Style {
        match self.depth {
            _ if self.is_mono() => Style::new(),
            TermProfile::Ansi16 => Style::new().fg(basic),
            depth => Style::new().fg(depth.adapt_color(Color::Rgb(red, green, blue)).unwrap_or(basic)),
        }
    }

    /// `rich`, `strength` of the way from the background.
    fn faded(&self, rich: Rgb, strength: f64) -> Style {
        let style = self.colour(mix(self.background.paper(), rich, strength), Color::DarkGray);
        if self.is_mono() { style.add_modifier(Modifier::DIM) } else { style }
    }

    fn hue(&self, rich: Rgb, basic: Color) -> Hue {
        Hue { full: self.colour(rich, basic), dim: self.faded(rich, self.background.choose(0.36, 0.3, 0.42)) }
    }

    pub fn node(&self, hue: usize) -> Hue {
        self.nodes[hue % HUES]
    }

    /// For bars that belong to no node.
    pub fn neutral(&self) -> Hue {
        Hue { full: self.muted(), dim: self.faint() }
    }

    /// For a full block. Many fonts leave a seam round one, which a background of the same colour closes.
    pub fn solid(&self, style: Style) -> Style {
        if self.is_ascii { style } else { Style { bg: style.fg, ..style } }
    }

    /// Labels and units.
    pub fn muted(&self) -> Style {
        // The basic dark grey is too faint for text in many terminals.
        if self.has_shades() {
            self.faded(self.background.foreground(), self.background.choose(0.62, 0.62, 0.6))
        } else {
            Style::new()
        }
    }

    /// Rules and outlines.
    pub fn faint(&self) -> Style {
        // A middle grey is as far from a light background as from a dark one.
        self.faded(self.background.foreground(), self.background.choose(0.28, 0.28, 0.52))
    }

    /// For large shapes in the background of a picture.
    pub fn shadow(&self) -> Style {
        self.faded(self.background.foreground(), 0.09)
    }

    /// Lost keys, refusals, caps.
    pub fn alarm(&self) -> Style {
        self.colour(rgb(self.background.choose(0xff_7b72, 0xc0_1c28, 0xf5_544c)), Color::Red)
    }

    /// Questions, curves and heat.
    pub fn accent(&self) -> Hue {
        self.nodes[0]
    }

    /// The accent at a `strength` from 0 to 1, as a background that text can be read on.
    pub fn heat(&self, strength: f64) -> Style {
        let accent = rgb(self.background.choose(ON_DARK, ON_LIGHT, ON_DARK)[0]);
        let text = if strength > 0.55 { NIGHT } else { self.background.foreground() };
        Style { bg: self.faded(accent, 0.14 + 0.7 * strength).fg, ..self.colour(text, Color::Reset) }
    }
}

fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

/// The colour `part` of the way from one to another.
pub fn mix(from: Rgb, to: Rgb, part: f64) -> Rgb {
    std::array::from_fn(|channel| (f64::from(from[channel]) * (1.0 - part) + f64::from(to[channel]) * part) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As WCAG 2 defines it.
    fn contrast(one: Rgb, other: Rgb) -> f64 {
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        let luminance = |[r, g, b]: Rgb| 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
        (luminance(one) / luminance(other)).max(luminance(other) / luminance(one))
    }

    #[test]
    fn every_colour_of_text_stands_out_from_its_background() {
        let (dark, light) = (Background::DARK, Background::LIGHT);
        for (background, truth) in
            [(dark, dark), (light, light), (Background::Unknown, dark), (Background::Unknown, light)]
        {
            let theme = Theme::new(background, TermProfile::TrueColor, false);
            for style in theme.nodes.iter().map(|hue| hue.full).chain([theme.muted(), theme.alarm()]) {
                let Some(Color::Rgb(r, g, b)) = style.fg else { panic!("{style:?}") };
                assert!(contrast([r, g, b], truth.paper()) >= 3.0, "{style:?} on {truth:?}");
            }
        }
    }
}
