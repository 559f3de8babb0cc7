//! The same cluster and the same edit under several strategies, above their scorecard.

use ratatui::{
    layout::{Constraint, Flex, Layout, Rect},
    style::Style,
    text::{Line, Span},
};

use super::{
    bar::{self, Bar},
    explore::census,
    painter::Painter,
    picture::thumbnail,
    profile,
    scorecard_table::{self, Grid},
    text,
    theme::{BOLD, CAUTION},
};
use crate::{
    analysis::{
        Measurement, Metric,
        finding::Finding,
        scorecard::{self, Column},
    },
    edit::History,
    explorer::{
        action::{Action, QuickEdit},
        answers::Freshness,
        figures::Figures,
        focus::Focus,
        screen_map::Target,
        tasks::RunTrials,
    },
    scenario::{Name, Strategy},
    wording::{
        self,
        numbers::{grouped, percent, times},
    },
};

pub struct Compare<'a> {
    /// Under the present strategy.
    pub measurement: &'a Measurement,
    pub figures: &'a Figures,
    pub focus: &'a Focus,
    /// A lesson's own words say what matters, so findings are left out.
    pub is_in_lesson: bool,
    pub history: &'a History,
}

impl Compare<'_> {
    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let sequence = self.history.sequence_to_compare();
        let strategies = self.focus.strategies_to_compare(self.history.scenario());
        let known: Vec<Freshness> =
            strategies.iter().map(|&strategy| self.figures.outcome_under(&sequence, strategy)).collect();
        let entries: Vec<Column> = strategies
            .iter()
            .zip(&known)
            .map(|(&strategy, known)| Column {
                measurement: if let Freshness::Fresh(outcome) = known { Some(&outcome.measurement) } else { None },
                trials: self.figures.answers.output(&sequence, &RunTrials(strategy)),
            })
            .collect();
        let title = wording::edits::title(&sequence)
            .map_or("The same nodes under each strategy".into(), |edits| format!("After {edits}, under each strategy"));
        let notes = census(self.measurement).into_iter();
        let area = painter.heading(area, &title, &notes.map(|note| format!("{note} · s picks")).collect::<Vec<_>>());

        let lines = scorecard::lines(&entries);
        let grid = Grid::new(&lines, strategies.len(), area.width);
        let mut card_rows = grid.rows(&lines);
        if usize::from(area.height) < card_rows.len() + 16 {
            card_rows.retain(|row| row.line.indicator.is_essential());
        }
        let rows = if self.is_in_lesson { 0 } else { 1 + usize::from(area.height >= 26) };
        let findings = findings(&strategies, &known, area.width, rows);
        let (area, foot) = text::split_bottom(area, findings.len() as u16);

        painter.lines(foot, findings.into_iter().map(|finding| Line::styled(finding, CAUTION)));
        let [clusters, card] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(card_rows.len() as u16 + 1)]).areas(area);
        self.draw_clusters(painter, clusters, grid, &strategies, &known);
        scorecard_table::draw(painter, card, grid, &strategies, &card_rows);
    }

    /// A column for each strategy: its name, its keys, and its loads on a scale that all share.
    fn draw_clusters(
        &self,
        painter: &mut Painter,
        area: Rect,
        grid: Grid,
        strategies: &[Strategy],
        known: &[Freshness],
    ) {
        let measurements = || known.iter().filter_map(|known| known.outcome()).map(|outcome| &outcome.measurement);
        let first = measurements().next().unwrap_or(self.measurement);
        let (metric, names) =
            (self.focus.metric(first), self.focus.row_order(first).into_iter().map(|row| &first.rows[row].name));
        let loads =
            measurements().flat_map(|it| it.rows.iter()).map(|row| metric.of(row.now).max(metric.of(row.before)));
        let scale = Scale {
            metric,
            load: loads.max().unwrap_or(0).max(1) as f64,
            fair: first.rows.iter().map(|row| row.fair_share * metric.of(first.placed) as f64).find(|&fair| fair > 0.0),
            fullness: measurements().filter_map(|it| it.peak(metric)).fold(1.0, f64::max),
        };
        // Nodes get a row each if that leaves a ring its least height, and else stand side by side.
        let names: Vec<&Name> = if first.rows.len() + 7 <= area.height.into() { names.collect() } else { Vec::new() };
        let bar_rows = if names.is_empty() { (area.height / 3).clamp(2, 6) } else { names.len() as u16 };
        let gap = Constraint::Length(u16::from(area.height >= bar_rows + 12));
        let [title, rings, _, bars, _] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Max(grid.column(0, area).width / 2 + 2),
            gap,
            Constraint::Length(bar_rows),
            gap,
        ])
        .flex(Flex::Center)
        .areas(area);
        let moved = measurements().filter_map(|it| {
            Some((it.scenario().strategy, it.movement.as_ref().filter(|it| !it.involves_failure)?.moved))
        });
        let conclusion = wording::scorecard::widest_gap(&moved.collect::<Vec<_>>());
        self.draw_key(painter, grid.labels(rings), conclusion, (!names.is_empty()).then_some(metric));
        self.draw_names(painter, grid.labels(bars), &names, scale);
        for (place, (&strategy, known)) in strategies.iter().zip(known).enumerate().take(grid.count) {
            let [whole, title, ring, bars] = [area, title, rings, bars].map(|part| grid.column(place, part));
            painter.targets.push((whole, Target::Action(Action::QuickEdit(QuickEdit::Strategy(strategy)))));
            let style = if strategy == self.history.scenario().strategy { BOLD.reversed() } else { BOLD };
            painter.line(
                title,
                0,
                Line::from(Span::styled(text::shorten(strategy.name(), title.width.into()), style)).centered(),
            );
            let Some(outcome) = known.outcome() else {
                let why = if let Freshness::Refused(error) = known { error.to_string() } else { "…".into() };
                let why = text::wrap(&why, ring.width)
                    .into_iter()
                    .map(|line| Line::from(painter.palette.muted(line)).centered());
                painter.lines(ring, why.collect::<Vec<_>>());
                continue;
            };
            let measurement = &outcome.measurement;
            let gist = measurement.movement.as_ref().map(|movement| wording::movement::gist(measurement, movement));
            let lines = gist.map_or(Vec::new(), |gist| {
                let verb = (ring.height >= 8 && ring.width >= 16).then(|| painter.palette.muted(gist.verb).into());
                std::iter::once(Line::styled(percent(gist.share), BOLD)).chain(verb).collect()
            });
            thumbnail::draw(outcome, lines, painter, ring);
            if names.is_empty() {
                let rows = self.focus.row_order(measurement);
                let has_tags = 2 * rows.len() <= bars.width.into() && bars.height > 2;
                let (upright, tags) = text::split_bottom(bars, u16::from(has_tags));
                profile::draw(painter, upright, measurement, &rows, metric, scale.fullness);
                profile::draw_tags(painter, tags, measurement, &rows);
            }
            draw_bars(painter, bars, measurement, &names, scale);
            if matches!(known, Freshness::Stale(_)) {
                painter.fade(whole);
            }
        }
    }

    /// What the pictures come to, what the rings mean, and what the bars do if they have a row each.
    fn draw_key(&self, painter: &mut Painter, area: Rect, conclusion: Option<String>, bars: Option<Metric>) {
        let palette = painter.palette;
        let has_edit = self.history.sequence_to_compare().replayable().next().is_some();
        let is_tight = area.height < 10;
        let dots = match (has_edit, is_tight) {
            (true, true) => "Coloured: moved keys",
            (true, false) => "Coloured dots: a sample of the moved keys, by taker",
            (false, _) => "Dots: keys by their hash, in their node's colour",
        };
        let bars = bars.map(|metric| {
            let before = if palette.is_fine { "; faded: before" } else { "; dotted: before" };
            format!("Bars: {}, on one scale{}; line: fair", wording::noun(metric), if has_edit { before } else { "" })
        });
        let wrapped = |(words, style): (String, Style)| -> Vec<Line> {
            text::wrap(&words, area.width.min(27)).into_iter().map(|line| Line::styled(line, style)).collect()
        };
        let muted = [Some(dots.into()), bars].into_iter().flatten().map(|words| (words, palette.theme.muted()));
        let paragraphs: Vec<_> = conclusion.map(|words| (words, BOLD)).into_iter().chain(muted).map(wrapped).collect();
        let spaced = paragraphs.join(&Line::default());
        let lines = if spaced.len() < area.height.into() { spaced } else { paragraphs.concat() };
        painter.lines(text::split_top(area, area.height.saturating_sub(lines.len() as u16) / 2).1, lines);
    }

    /// What the bars stand for.
    fn draw_names(&self, painter: &mut Painter, bars: Rect, names: &[&Name], scale: Scale) {
        let palette = painter.palette;
        if names.is_empty() {
            let words = format!("{} ÷ fair share, up to {}", wording::noun(scale.metric), times(Some(scale.fullness)));
            return painter
                .lines(bars, text::wrap(&words, bars.width).into_iter().map(|line| palette.muted(line).into()));
        }
        for (&name, y) in names.iter().zip(0..) {
            let style = if Some(name) == self.focus.selected.as_ref() { BOLD.reversed() } else { Style::new() };
            let tag = Span::styled(format!("{} ", palette.tag(name)), palette.hue(name).full.bold());
            let words = palette.shorten(&name.to_string(), usize::from(bars.width).saturating_sub(tag.width()));
            painter.line(bars, y, vec![tag, Span::styled(words, style)]);
            painter.targets.push((text::row_of(bars, y), Target::Node(name.clone())));
        }
    }
}

fn draw_bars(painter: &mut Painter, area: Rect, measurement: &Measurement, names: &[&Name], scale: Scale) {
    let (palette, metric) = (painter.palette, scale.metric);
    // Before its bar: after it, a count could be of what the bar was, or of the next column's.
    let count_width = Some(grouped(scale.load as u64).len() + 1).filter(|width| width + 11 <= area.width.into());
    let width = usize::from(area.width).saturating_sub(count_width.unwrap_or(0) + 1);
    let full = scale.fair.map_or(scale.load, |fair| bar::scale_for_mark(scale.load, fair, width));
    for (name, y) in names.iter().zip(0..) {
        let Some(row) = measurement.row_named(name.as_str()).map(|row| &measurement.rows[row]) else { continue };
        let (before, now) = (metric.of(row.before), metric.of(row.now));
        let fair = row.fair_share * metric.of(measurement.placed) as f64;
        let bar = Bar {
            fair: Some(fair / full).filter(|&it| it > 0.0),
            before: measurement.movement.is_some().then(|| before as f64 / full),
            ..Bar::of(now as f64 / full)
        };
        let count = count_width.map_or(String::new(), |width| text::pad_left(&format!("{} ", grouped(now)), width));

        bar.after(vec![palette.muted(count)], width, palette.hue(name)).draw(painter, area, y);
    }
}

/// At most `rows` lines of what is wrong or surprising. What the scorecard already shows is left out.
fn findings(strategies: &[Strategy], known: &[Freshness], width: u16, rows: usize) -> Vec<String> {
    let is_on_scorecard = |finding: &&Finding| matches!(finding, Finding::KeyLuck { .. } | Finding::Damage(_));
    let mut texts = Vec::new();
    for (&strategy, known) in strategies.iter().zip(known) {
        let findings = if let Freshness::Fresh(outcome) = known { &outcome.findings[..] } else { &[] };
        texts.push((
            strategy,
            findings.iter().filter(|it| !is_on_scorecard(it)).map(wording::finding::describe).collect(),
        ));
    }
    let all = wording::scorecard::findings_by_strategy(&texts);
    let more = if all.len() > rows { format!(" (+{} more)", all.len() - rows) } else { String::new() };
    let line = |(row, finding): (usize, &String)| {
        let more = if row + 1 == rows { more.as_str() } else { "" };
        text::clip(finding, usize::from(width) - more.len()) + more
    };
    all.iter().take(rows).enumerate().map(line).collect()
}

/// What fills a bar, alike in every column.
#[derive(Clone, Copy)]
struct Scale {
    metric: Metric,
    load: f64,
    /// The first node's fair share, with which the scale is lined up.
    fair: Option<f64>,
    fullness: f64,
}
