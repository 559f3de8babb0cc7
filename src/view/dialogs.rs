//! What takes the place of the view: help, the list of strategies, and the picker.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bar,
    caption::input_line,
    explore::census,
    painter::Painter,
    picture::thumbnail,
    text::{self, pad_right},
    theme::BOLD,
};
use crate::{
    edit::VERBS,
    explorer::{
        answers::{Answers, Freshness},
        badges::Badges,
        keymap::{Scope, TABLE},
        overlay::Picker,
        tasks::Preview,
    },
    file::Source,
    scenario::{Strategy, printable},
    strategy,
    wording::numbers::counted,
};

const HELP_COLUMN: usize = 39;

const GLYPHS: [(&str, &str); 8] = [
    ("◆ ◇", "a node's first point; its others"),
    ("● ⠪", "a key; many keys"),
    ("★", "one of the hottest keys"),
    ("◉", "the key that you looked up"),
    ("⠉⠑⠢", "outside: an arc that moved"),
    ("│", "on a bar: the fair share"),
    ("┃", "on a bar: the cap"),
    ("░", "on a bar: the load before"),
];

/// A heading, or a line of (term, meaning) pairs.
enum HelpLine {
    Heading(&'static str),
    Entries(Vec<(String, &'static str)>, usize),
}

fn help_lines(width: u16) -> Vec<HelpLine> {
    let columns = (usize::from(width) / HELP_COLUMN).max(1);
    let keys = |is_general: bool| {
        let rows = TABLE.iter().filter(|row| !row.help.is_empty() && (row.scope == Scope::Scene) == is_general);
        rows.map(|row| (row.shown.to_owned(), row.help)).collect::<Vec<_>>()
    };
    let edits = VERBS.iter().map(|verb| (format!("{} {}", verb.name, verb.arguments), verb.meaning));
    let sections = [
        ("Keys", keys(true), columns, 6),
        ("In lessons and views", keys(false), columns, 6),
        ("On screen", GLYPHS.map(|(glyph, meaning)| (glyph.to_owned(), meaning)).into(), columns, 6),
        ("Edits, after :", edits.collect(), (columns / 2).max(1), 35),
    ];
    let mut lines = Vec::new();
    for (title, entries, columns, term_width) in sections {
        lines.push(HelpLine::Heading(title));
        let rows = entries.len().div_ceil(columns);
        lines.extend(
            (0..rows)
                .map(|row| HelpLine::Entries(entries.iter().skip(row).step_by(rows).cloned().collect(), term_width)),
        );
        lines.push(HelpLine::Entries(Vec::new(), 0));
    }
    lines
}

/// Returns how far it can scroll.
pub fn help(painter: &mut Painter, area: Rect, scroll: usize) -> usize {
    let lines = help_lines(area.width);
    let scroll_limit = lines.len().saturating_sub(area.height.into());
    let scroll = scroll.min(scroll_limit);
    let more = if scroll + usize::from(area.height) + 1 < lines.len() { "↓ more" } else { "" };
    for (line, row) in lines.iter().skip(scroll).zip(0..area.height) {
        match line {
            HelpLine::Heading(title) => _ = painter.heading(text::row_of(area, row), title, &[more.into()]),
            HelpLine::Entries(entries, term_width) => {
                let column = HELP_COLUMN * term_width.div_ceil(HELP_COLUMN / 2);
                let entry = |(term, meaning): &(String, &str)| {
                    let term = pad_right(&format!("{term} "), *term_width);
                    let meaning = pad_right(meaning, column.saturating_sub(text::width(&term)));
                    [Span::styled(term, painter.palette.theme.accent().full.bold()), meaning.into()]
                };
                let line: Line = entries.iter().flat_map(entry).collect();
                painter.line(area, row, line);
            }
        }
    }
    scroll_limit
}

pub fn strategies(compared: &[Strategy], cursor: Strategy, painter: &mut Painter, area: Rect) {
    const NAME_WIDTH: usize = 15;
    let palette = painter.palette;
    let area = painter.heading(area, "Strategies", &["✓ shown in Compare".into()]);
    let spec = strategy::of(cursor);
    let mut details = vec![Line::default()];
    for (label, words) in [("When", spec.when), ("Used by", spec.used_by)] {
        for (place, words) in text::wrap(words, area.width - 9).into_iter().enumerate() {
            details.push(vec![palette.muted(pad_right(if place == 0 { label } else { "" }, 9)), words.into()].into());
        }
    }
    let (list, below) = text::split_top(area, (Strategy::ALL.len() as u16).min(area.height - 4));
    let visible = text::window(Strategy::ALL.len(), cursor as usize, list.height.into());
    let line = |&strategy: &Strategy| {
        let tick = if compared.contains(&strategy) { "✓ " } else { "  " };
        let (name, how) =
            if strategy == cursor { (BOLD.reversed(), Style::new()) } else { (Style::new(), palette.theme.muted()) };
        Line::from(vec![
            Span::styled(tick, palette.theme.accent().full),
            Span::styled(pad_right(strategy.name(), NAME_WIDTH), name),
            Span::styled(
                text::clip(&format!(" {}", strategy::of(strategy).how), usize::from(area.width) - NAME_WIDTH - 2),
                how,
            ),
        ])
    };
    painter.lines(list, Strategy::ALL[visible].iter().map(line));
    painter.lines(below, details);
}

pub fn picker(picker: &Picker, answers: &Answers, painter: &mut Painter, area: Rect) {
    let palette = painter.palette;
    let (left, right) = text::split_left(area, (area.width / 3).clamp(26, 40), 3);
    let matches = picker.matches();
    let inside = painter.heading(left, "Open", &[format!("{} to choose from", matches.len())]);
    let (filter, list) = text::split_top(inside, 1);
    let mut typed = input_line("› ", &picker.filter, false, filter.width);
    typed.extend(picker.filter.value().is_empty().then(|| palette.muted(" type a name or path")));
    painter.line(filter, 0, typed);
    let line = |place: usize| {
        let kind = if matches!(matches[place], Source::Preset(_)) { "" } else { " file" };
        let room = usize::from(list.width) - kind.len();
        let name = pad_right(&text::shorten(&matches[place].to_string(), room), room);
        Line::from(vec![
            Span::styled(name, if place == picker.cursor { BOLD.reversed() } else { Style::new() }),
            palette.muted(kind),
        ])
    };
    painter.lines(list, text::window(matches.len(), picker.cursor, list.height.into()).map(line));
    let paragraph = |words: &str, style: Style| {
        text::wrap(words, right.width).into_iter().map(move |line| Line::styled(line, style)).collect::<Vec<_>>()
    };
    let (document, sequence) = match &picker.preview {
        Some(Ok(loaded)) => loaded,
        Some(Err(error)) => return painter.lines(right, paragraph(&error.to_string(), palette.theme.alarm())),
        None if matches.is_empty() => {
            return painter.lines(right, paragraph("Enter opens it as a path.", palette.theme.muted()));
        }
        None => return,
    };
    let scenario = &document.scenario;
    let steps =
        document.lesson.as_ref().map(|lesson| format!("a lesson in {}", counted(lesson.steps.len() as u64, "step")));
    let title = Some(printable(&scenario.title)).filter(|title| !title.is_empty());
    let inside = painter.heading(right, title.as_deref().unwrap_or("Untitled"), steps.as_slice());
    let (about, picture) = text::split_top(inside, 4);
    painter.lines(about, paragraph(&printable(&scenario.about), Style::new()));
    let Freshness::Fresh(outcome) = answers.outcome(sequence, &Preview) else { return };
    let (measurement, badges) = (&outcome.measurement, Badges::of(scenario));

    let (ring, bars) = text::split_bottom(picture, (picture.height / 5).max(3));
    let (ring, note) = text::split_bottom(ring, 1);

    let census = census(measurement).into_iter().find(|note| text::width(note) <= right.width.into());
    painter.line(note, 0, Line::from(palette.muted(census.unwrap_or_default())).centered());
    let (rows, metric): (Vec<_>, _) = (measurement.rows.indices().collect(), measurement.natural_metric());
    painter.with_badges(&badges, |painter| {
        thumbnail::draw(outcome, vec![Line::styled(scenario.strategy.name(), BOLD)], painter, ring);
        bar::profile(painter, bars, measurement, &rows, metric, measurement.peak(metric).unwrap_or(1.0));
    });
}
