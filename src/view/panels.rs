//! A short list under the loads, and the one that gives a lookup's steps.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bar::BarLine,
    painter::{Painter, Palette},
    picture::ribbons::{self, Detail},
    text::{self, pad_right},
};
use crate::{
    analysis::{Flow, Lookup, Measurement, Query, RowIndex},
    scenario::{Error, Result},
    wording::{self, lookup::Role, numbers::grouped},
};

pub struct Panel {
    pub title: String,
    pub notes: Vec<String>,
    pub lines: Vec<BarLine>,
    /// The fewest lines that are worth showing.
    pub least: u16,
    /// How many lines there would be if all were listed.
    pub total: usize,
    /// Whether it lists the last edit's flows, which ribbons show better if there is room.
    pub is_of_flows: bool,
    /// Whether it has bars that must not be compared with those of the loads.
    pub has_own_scale: bool,
}

impl Panel {
    pub fn new(title: impl Into<String>, notes: Vec<String>, lines: Vec<BarLine>) -> Self {
        Self {
            title: title.into(),
            notes,
            least: lines.len() as u16,
            total: lines.len(),
            is_of_flows: false,
            has_own_scale: false,
            lines,
        }
    }

    /// Its heading, above ribbons in place of its lines.
    pub fn draw_as_ribbons(&self, measurement: &Measurement, flows: &[Flow], painter: &mut Painter, area: Rect) {
        let area = painter.heading(area, &self.title, &self.notes);
        ribbons::draw(measurement, flows, Detail::Tags, painter, area);
    }

    pub fn draw(mut self, painter: &mut Painter, area: Rect) {
        let title = format!("{}{}", self.title, if self.has_own_scale { ", own scale" } else { "" });
        let area = painter.heading(area, &title, &self.notes);
        let room = usize::from(area.height).min(self.lines.len());
        if self.total > room && room > 1 {
            self.lines[room - 1] = painter
                .palette
                .muted(format!("and {} more", grouped((self.total - room + 1) as u64)))
                .into_left_aligned_line()
                .into();
        }
        self.lines.into_iter().zip(0..area.height).for_each(|(line, row)| line.draw(painter, area, row));
    }
}

pub fn lookup(
    query: &Query,
    answer: Option<Result<&Lookup, &Error>>,
    measurement: &Measurement,
    palette: Palette,
    width: u16,
) -> Panel {
    const VERB_WIDTH: usize = 7;
    let mut lines = Vec::new();
    let mut add = |verb: &str, words: &str, style: Style| {
        for (place, words) in text::wrap(words, width.saturating_sub(VERB_WIDTH as u16)).into_iter().enumerate() {
            let verb = palette.muted(pad_right(if place == 0 { verb } else { "" }, VERB_WIDTH));
            lines.push(Line::from(vec![verb, Span::styled(words, style)]).into());
        }
    };
    match answer {
        Some(Ok(lookup)) => {
            for line in wording::lookup::describe(query, lookup, measurement.scenario(), &measurement.layout) {
                // Twenty digits that wrap cost a narrow panel two rows, and tell nothing that the place does not.
                if line.label == "hash"
                    && !measurement.layout.space().is_small()
                    && VERB_WIDTH + line.text.len() > width.into()
                {
                    continue;
                }
                let style = match line.role {
                    Role::Step => Style::new(),
                    Role::Holder(node) => palette.row_hue(measurement, node.map(RowIndex::of)).full.bold(),
                };
                add(line.label, &line.text, style);
            }
        }
        Some(Err(error)) => add("", &error.to_string(), palette.theme.alarm()),
        _ => add("", "…", palette.theme.muted()),
    }
    Panel::new(
        format!("Find {}", text::shorten(&query.to_string(), usize::from(width) - 6)),
        vec!["Esc closes".into()],
        lines,
    )
}
