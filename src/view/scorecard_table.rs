//! The scorecard, with each strategy's column under its picture.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::{
    painter::{Painter, Palette},
    text::{self, pad_right},
    theme::BOLD,
};
use crate::{
    analysis::scorecard::{self, Cell, Indicator, Score},
    scenario::Strategy,
    wording::scorecard::{criterion, label, score, short_label, short_score},
};

const CRITERION_WIDTH: u16 = 10;
const LEAST_COLUMN: u16 = 9;
/// The criteria give way before the pictures get narrower than this.
const GOOD_COLUMN: u16 = 11;

/// A column that has room for two ratios.
const PAIR_COLUMN: u16 = 13;

/// The columns that the pictures and the scorecard share.
#[derive(Clone, Copy)]
pub struct Grid {
    has_criteria: bool,
    label: fn(Indicator) -> String,
    /// The width before the first strategy.
    lead: u16,
    pitch: u16,
    /// How many strategies there is room for.
    pub count: usize,
}

/// A line of the scorecard, and the same with endless keys if that goes in brackets beside it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: &'a scorecard::Line,
    endless: Option<&'a scorecard::Line>,
}

impl Grid {
    pub fn new(lines: &[scorecard::Line], strategies: usize, width: u16) -> Self {
        let label = if width < 100 { short_label } else { label };
        let labels =
            text::widest(lines.iter().map(|line| label(line.indicator))).max(if width < 100 { 12 } else { 20 }) as u16;
        let has_criteria = CRITERION_WIDTH + labels + strategies as u16 * GOOD_COLUMN <= width;
        let lead = labels + if has_criteria { CRITERION_WIDTH } else { 0 };
        let room = width.saturating_sub(lead);
        let count = strategies.min((room / LEAST_COLUMN).into()).max(1);
        Self { has_criteria, label, lead, pitch: (room / count as u16).clamp(LEAST_COLUMN, 44), count }
    }

    /// As few rows as say all that `lines` do, since the pictures get the rest.
    pub fn rows(self, lines: &[scorecard::Line]) -> Vec<Row<'_>> {
        let mut rows: Vec<Row> = Vec::new();
        for line in lines {
            let repeats_first = rows
                .first()
                .is_some_and(|first| line.cells.iter().zip(&first.line.cells).all(|(a, b)| a.score == b.score));
            match (line.indicator, rows.last_mut()) {
                (Indicator::EndlessPeak | Indicator::EndlessPeakAfterFailure, Some(last))
                    if self.pitch >= PAIR_COLUMN =>
                {
                    last.endless = Some(line);
                }
                (Indicator::RequestPeak, _) if repeats_first => {}
                _ => rows.push(Row { line, endless: None }),
            }
        }
        rows
    }

    pub fn labels(self, area: Rect) -> Rect {
        Rect { width: self.lead, ..area }.intersection(area)
    }

    pub fn column(self, place: usize, area: Rect) -> Rect {
        let gap = if self.pitch > 14 { 2 } else { 1 };
        Rect { x: area.x + self.lead + place as u16 * self.pitch + gap, width: self.pitch - gap, ..area }
            .intersection(area)
    }
}

pub fn draw(painter: &mut Painter, area: Rect, grid: Grid, strategies: &[Strategy], rows: &[Row]) {
    let palette = painter.palette;
    let note = match strategies.len() - grid.count {
        0 => "the best is underlined".into(),
        hidden => format!("{hidden} off screen"),
    };
    let brackets = rows.iter().any(|row| row.endless.is_some()).then(|| "in brackets: with endless keys".into());
    let area = painter.heading(
        area,
        "Scorecard",
        &text::ever_shorter(&brackets.into_iter().chain([note]).collect::<Vec<_>>()),
    );
    let mut last_criterion = None;
    for (Row { line, endless }, row) in rows.iter().zip(0..) {
        let own = line.indicator.criterion();
        let shown = if last_criterion.replace(own) == Some(own) { "" } else { criterion(own) };
        let heading = grid.has_criteria.then(|| Span::from(pad_right(shown, CRITERION_WIDTH.into())));
        painter.line(
            grid.labels(area),
            row,
            heading.into_iter().chain([palette.muted((grid.label)(line.indicator))]).collect::<Line>(),
        );
        for place in 0..grid.count {
            let column = grid.column(place, area);
            let endless = endless.map(|line| &line.cells[place]);
            painter.line(column, row, figure(&line.cells[place], endless, column.width.into(), palette).centered());
        }
    }
}

fn figure(counted: &Cell, endless: Option<&Cell>, width: usize, palette: Palette) -> Line<'static> {
    let styled = |cell: &Cell, words: String| match cell.score {
        Score::Pending => palette.muted(words),
        _ if cell.is_best => Span::styled(words, BOLD.underlined()),
        _ => words.into(),
    };
    if let Some(endless) = endless.filter(|endless| matches!(endless.score, Score::Ratio(_))) {
        // Without their signs, two ratios in a narrow column stay clear of the next column's.
        let [first, second] = [counted, endless].map(|cell| {
            styled(cell, if width < 16 { score(&cell.score).replace('×', "") } else { score(&cell.score) })
        });
        return vec![first, palette.muted(" ("), second, palette.muted(")")].into();
    }
    let whole = Some(score(&counted.score)).filter(|whole| text::width(whole) <= width);
    styled(counted, palette.shorten(&whole.unwrap_or_else(|| short_score(&counted.score)), width)).into()
}
