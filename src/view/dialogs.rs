//! What takes the place of the view: the list of strategies, and the picker.

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
};

use super::{
    caption::input_line,
    explore::census,
    painter::Painter,
    picture::thumbnail,
    profile,
    text::{self, pad_right},
    theme::BOLD,
};
use crate::{
    explorer::{
        answers::{Answers, Freshness},
        badges::Badges,
        overlay::Picker,
        tasks::Preview,
    },
    file::{Source, presets},
    scenario::{Strategy, printable},
    strategy,
    wording::numbers::counted,
};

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
    let (mut lines, mut cursor_line, mut last_group) = (Vec::<Line>::new(), 0, None);
    for (place, source) in matches.iter().enumerate() {
        let group = match source {
            Source::Preset(name) => presets::group(name),
            Source::Practice(..) => presets::group(presets::TOUR),
            _ => Some("Files here"),
        };
        lines.extend(group.filter(|_| group != last_group).map(|group| palette.muted(group).bold().into()));
        last_group = group;
        let name = pad_right(
            &format!("  {}", text::shorten(&source.to_string(), usize::from(list.width) - 2)),
            list.width.into(),
        );
        if place == picker.cursor {
            cursor_line = lines.len();
        }
        lines.push(Line::styled(name, if place == picker.cursor { BOLD.reversed() } else { Style::new() }));
    }
    painter.lines(list, lines.drain(text::window(lines.len(), cursor_line, list.height.into())));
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
        profile::draw(painter, bars, measurement, &rows, metric, measurement.peak(metric).unwrap_or(1.0));
    });
}
