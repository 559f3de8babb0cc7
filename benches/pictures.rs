//! One frame of an edit's motion at 120 × 36 and a million keys: in cells, and in pixels of 10 × 20 a cell.

mod common;

use std::{hint::black_box, sync::Arc, time::Instant};

use common::{is_wanted, median, millis};
use ratatui::layout::Size;
use ringlab::{
    analysis::Lab,
    edit::Edit,
    file::Document,
    internal::{Background, Canvas, Explorer, Protocol, Screen, Setup, Theme, presets},
};
use termprofile::TermProfile;

const FRAMES: u32 = 21;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenes = [("ring", 5), ("vnodes", 5), ("vnodes", 200), ("modulo", 5), ("rendezvous", 12), ("maglev", 200)];
    println!("| Strategy | Nodes | Cells | kitty | iTerm2 | Sixel |\n|{}", " --- |".repeat(6));
    for (strategy, nodes) in scenes.into_iter().filter(|(strategy, _)| is_wanted(strategy)) {
        let (mut scenario, lab) = (presets::load("start")?.scenario, &mut Lab::default());
        let edits = ["keys 1M".into(), format!("strategy {strategy}")].into_iter();
        for edit in edits.chain((scenario.nodes.len()..nodes).map(|_| "add".into())) {
            scenario = edit.parse::<Edit>()?.apply(&scenario, lab)?.scenario;
        }
        let setup = Setup { animates: false, captures_mouse: false };
        let mut explorer = Explorer::new(Document { scenario: Arc::clone(&scenario), lesson: None }, None, setup);
        explorer.workspace.submit("add".parse()?);
        explorer.settle(lab);
        let figures = [None, Some(Protocol::Kitty), Some(Protocol::Iterm2), Some(Protocol::Sixel)];
        println!("| `{strategy}` | {nodes} | {} |", figures.map(|protocol| play(&mut explorer, protocol)).join(" | "));
    }
    Ok(())
}

/// The median time of a frame and, for pixels, the size of the largest image.
fn play(explorer: &mut Explorer, protocol: Option<Protocol>) -> String {
    let theme = Theme::new(Background::DARK, TermProfile::TrueColor, false);
    let screen = Screen { theme, size: Size::new(120, 36), is_fine: protocol.is_some(), is_bare: false };
    let (mut times, mut largest, mut image) = (Vec::new(), 0, None);
    for frame in 0..FRAMES {
        explorer.workspace.playback.hold(f64::from(frame) / f64::from(FRAMES - 1));
        let start = Instant::now();
        let drawn = black_box(screen.draw(explorer));
        if let Some(protocol) = protocol {
            let (cell, words) = (Size::new(10, 20), drawn.cells_with_words());
            let canvas =
                Canvas { protocol, cell, colours: theme.colours(), drawings: drawn.drawings, words, is_moving: true };
            image = canvas.encode(image.as_ref());
            largest = largest.max(image.as_ref().map_or(0, |image| image.escape.len()));
        }
        times.push(start.elapsed());
    }
    millis(median(times)) + &protocol.map_or(String::new(), |_| format!(", {} kB", largest / 1000))
}
