//! Self-contained SVG: one frame, or several that flip through.

use std::{collections::BTreeMap, fmt::Write};

use ratatui::{
    buffer::{Buffer, Cell},
    style::{Color, Modifier},
};
use unicode_width::UnicodeWidthStr;

use super::{
    cells,
    shapes::{HEIGHT, Pen, WIDTH, density},
};
use crate::{
    drawing::Rgb,
    view::theme::{Theme, mix},
};

const MARGIN: u32 = 16;
const SECONDS_A_FRAME: usize = 4;

/// `frames` are of one size, and drawn in [`Theme::for_picture`].
pub fn svg(frames: &[Buffer], theme: &Theme) -> String {
    let area = frames.first().map(|frame| frame.area).unwrap_or_default();
    let (width, height) = (u32::from(area.width) * WIDTH + 2 * MARGIN, u32::from(area.height) * HEIGHT + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" \
         font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\" font-size=\"26.5\">\n\
         <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{}\"/>\n",
        width * 9 / 16,
        height * 9 / 16,
        hex(theme.background.paper()),
    );
    if frames.len() > 1 {
        let (seconds, share) = (frames.len() * SECONDS_A_FRAME, 100.0 / frames.len() as f64);
        _ = writeln!(
            svg,
            "<style>g{{animation:flip {seconds}s step-end infinite}}\
             @keyframes flip{{0%{{visibility:visible}}{share:.4}%,100%{{visibility:hidden}}}}</style>"
        );
    }
    for (place, frame) in frames.iter().enumerate() {
        // A viewer that does not animate shows the first.
        let timing = format!(" visibility=\"hidden\" style=\"animation-delay:{}s\"", place * SECONDS_A_FRAME);
        _ = writeln!(svg, "<g{}>\n{}</g>", if place > 0 { &timing } else { "" }, elements(frame, theme));
    }
    svg + "</svg>\n"
}

/// A cell's palette and paper.
fn colours(cell: &Cell, theme: &Theme) -> (Rgb, Rgb) {
    let or = |colour, default| if let Color::Rgb(red, green, blue) = colour { [red, green, blue] } else { default };
    let (palette, paper) = (or(cell.fg, theme.background.foreground()), or(cell.bg, theme.background.paper()));
    let palette = if cell.modifier.contains(Modifier::DIM) { mix(paper, palette, 0.5) } else { palette };
    if cell.modifier.contains(Modifier::REVERSED) { (paper, palette) } else { (palette, paper) }
}

/// Letters in a row with one style.
struct Run {
    x: u16,
    y: u16,
    palette: Rgb,
    modifier: Modifier,
    text: String,
}

fn elements(frame: &Buffer, theme: &Theme) -> String {
    // Backgrounds, then blocks, then finer shapes: in each layer, one path a colour.
    let mut layers: [BTreeMap<Rgb, String>; 3] = Default::default();
    let mut runs: Vec<Run> = Vec::new();
    for (x, y, cell) in (0..frame.area.height).flat_map(|y| cells(frame, y).map(move |(x, cell)| (x, y, cell))) {
        let ((palette, paper), symbol) = (colours(cell, theme), cell.symbol());
        let mut pen = |layer: usize, colour, draw: &dyn Fn(&mut Pen) -> bool| {
            draw(&mut Pen {
                path: layers[layer].entry(colour).or_default(),
                x: u32::from(x) * WIDTH,
                y: u32::from(y) * HEIGHT,
            })
        };
        if paper != theme.background.paper() {
            pen(0, paper, &|pen| {
                pen.rectangle(0, 0, WIDTH * symbol.width().max(1) as u32, HEIGHT);
                true
            });
        }
        let is_shape = symbol.parse().is_ok_and(|glyph: char| {
            let layer = if ('▀'..='▟').contains(&glyph) { 1 } else { 2 };
            pen(layer, mix(paper, palette, density(glyph)), &|pen| pen.glyph(glyph))
        });
        let modifier = cell.modifier & (Modifier::BOLD | Modifier::UNDERLINED | Modifier::CROSSED_OUT);
        // Only ASCII is sure to be of even width in whatever font is found, so all else stands alone.
        let gap = |run: &Run| {
            let is_alike = (run.y, run.palette, run.modifier) == (y, palette, modifier)
                && run.text.is_ascii()
                && symbol.is_ascii();
            is_alike.then(|| usize::from(x - run.x) - run.text.len()).filter(|&gap| gap <= 1)
        };
        match runs.last_mut().and_then(|run| Some((gap(run)?, run))) {
            _ if is_shape => {}
            Some((gap, run)) => run.text.extend([&" ".repeat(gap), symbol]),
            None => runs.push(Run { x, y, palette, modifier, text: symbol.into() }),
        }
    }
    let mut elements = String::new();
    for (layer, paths) in layers.iter().enumerate() {
        // Without it, hairlines of background show between blocks of different colours.
        let edges = if layer < 2 { " shape-rendering=\"crispEdges\"" } else { "" };
        for (colour, path) in paths.iter().filter(|(_, path)| !path.is_empty()) {
            _ = writeln!(elements, "<path fill=\"{}\"{edges} d=\"{path}\"/>", hex(*colour));
        }
    }
    elements.extend(runs.iter().map(text_element));
    elements
}

fn text_element(run: &Run) -> String {
    let styles = [
        (Modifier::BOLD, " font-weight=\"bold\""),
        (Modifier::UNDERLINED, " text-decoration=\"underline\""),
        (Modifier::CROSSED_OUT, " text-decoration=\"line-through\""),
    ];
    // An element takes only one decoration.
    let styles = styles.iter().filter(|(modifier, _)| run.modifier.contains(*modifier));
    let mut styles: Vec<&str> = styles.map(|(_, style)| *style).collect();
    styles.dedup_by_key(|style| style.split('=').next());
    let (left, width) = (u32::from(run.x) * WIDTH, run.text.width() as u32 * WIDTH);
    let place = if run.text.is_ascii() && run.text.len() > 1 {
        format!("x=\"{left}\" textLength=\"{width}\"")
    } else {
        format!("x=\"{}\" text-anchor=\"middle\"", left + width / 2)
    };
    let text = run.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(
        "<text {place} y=\"{}\" fill=\"{}\"{}>{text}</text>\n",
        u32::from(run.y) * HEIGHT + 25,
        hex(run.palette),
        styles.concat()
    )
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
