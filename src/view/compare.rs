//! The same cluster and the same edit under several strategies, above their scorecard.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bar::{self, Bar},
    explore::census,
    painter::Painter,
    ring::Ring,
    text::{self, pad_left, pad_right},
    theme::BOLD,
};
use crate::{
    analysis::{
        Measurement, Metric, Outcome,
        finding::Finding,
        part,
        scorecard::{self, Column, Score},
    },
    edit::History,
    explorer::{
        action::{Action, QuickEdit},
        answers::{Answers, Freshness},
        focus::Focus,
        screen_map::Target,
        tasks::{MeasureUnder, RunTrials},
    },
    scenario::Strategy,
    wording::{
        self,
        numbers::percent,
        scorecard::{criterion, label, score, short_score},
    },
};

const LEAST_RING_WIDTH: u16 = 14;

pub struct Compare<'a> {
    /// Under the present strategy.
    pub measurement: &'a Measurement,
    pub answers: &'a Answers,
    pub focus: &'a Focus,
    pub history: &'a History,
}

impl Compare<'_> {
    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let sequence = self.history.sequence_to_compare();
        let strategies = self.focus.strategies_to_compare(self.history.scenario().strategy);
        let known: Vec<Freshness> =
            strategies.iter().map(|&strategy| self.answers.outcome(&sequence, &MeasureUnder(strategy))).collect();
        let entries: Vec<Column> = strategies
            .iter()
            .zip(&known)
            .map(|(&strategy, known)| Column {
                measurement: if let Freshness::Fresh(outcome) = known { Some(&outcome.measurement) } else { None },
                trials: self.answers.output(&sequence, &RunTrials(strategy)),
            })
            .collect();
        let title = wording::edits::title(&sequence)
            .map_or("The same nodes under each strategy".into(), |edits| format!("After {edits}, under each strategy"));
        let notes = census(self.measurement).into_iter();
        let area = painter.heading(area, &title, &notes.map(|note| format!("{note} · s picks")).collect::<Vec<_>>());

        let mut lines = scorecard::lines(&entries);
        let has_room_for_all = usize::from(area.height) >= lines.len() + 10;
        lines.retain(|line| line.indicator.is_essential() || has_room_for_all);
        let findings = findings(&strategies, &known, area.width, if area.height >= 26 { 2 } else { 1 });
        let (area, foot) = text::split_bottom(area, findings.len() as u16);
        let caution = painter.palette.theme.caution();
        painter.lines(foot, findings.into_iter().map(|finding| Line::styled(finding, caution)));
        let (rings, card) = text::split_bottom(area, lines.len() as u16 + 1);
        self.draw_rings(painter, text::split_bottom(rings, u16::from(rings.height > 14)).0, &strategies, &known);
        draw_scorecard(painter, card, &strategies, &lines, self.history.scenario().strategy);
    }

    fn draw_rings(&self, painter: &mut Painter, area: Rect, strategies: &[Strategy], known: &[Freshness]) {
        let columns = strategies.len().min((area.width / LEAST_RING_WIDTH).into()).max(1);
        let rows = strategies.len().div_ceil(columns).min(usize::from(area.height / 8).max(1));
        let columns = strategies.len().div_ceil(rows).min(columns);
        let (width, height) = ((area.width + 2) / columns as u16, area.height / rows as u16);
        let outcomes = || known.iter().filter_map(|known| known.outcome()).map(|outcome| &outcome.measurement);
        let metric = outcomes().next().map_or(Metric::Keys, |measurement| self.focus.metric(measurement));
        let shares = outcomes().flat_map(|it| it.rows.iter().map(|row| share(it, row, metric).max(row.fair_share)));
        let scale = Scale {
            share: shares.fold(1e-9, f64::max) * 1.001,
            fullness: outcomes().filter_map(|it| it.peak(metric)).fold(1.0, f64::max),
        };
        for (place, (&strategy, known)) in strategies.iter().zip(known).enumerate().take(rows * columns) {
            let cell = Rect::new(
                area.x + (place % columns) as u16 * width,
                area.y + (place / columns) as u16 * height,
                width - 2,
                height,
            );
            let name = Line::styled(
                strategy.name(),
                if strategy == self.history.scenario().strategy { BOLD.underlined() } else { BOLD },
            );
            painter.targets.push((cell, Target::Action(Action::QuickEdit(QuickEdit::Strategy(strategy)))));
            let Some(outcome) = known.outcome() else {
                let why = if let Freshness::Refused(error) = known { error.to_string() } else { "…".into() };
                let why = text::wrap(&why, cell.width).into_iter().map(|line| Line::from(painter.palette.muted(line)));
                let lines: Vec<Line> = std::iter::once(name).chain(why).map(Line::centered).collect();
                painter.lines(text::split_top(cell, cell.height / 3).1, lines);
                continue;
            };
            self.draw_cluster(painter, cell, outcome, name, metric, scale);
            if matches!(known, Freshness::Stale(_)) {
                painter.fade(cell);
            }
        }
    }

    fn draw_cluster(
        &self,
        painter: &mut Painter,
        area: Rect,
        outcome: &Outcome,
        name: Line,
        metric: Metric,
        scale: Scale,
    ) {
        let (palette, measurement) = (painter.palette, &outcome.measurement);
        let order = self.focus.row_order(measurement);
        let spare = area.height.saturating_sub((area.width / 2).min(9));
        let lies_flat = order.len() < spare.into();
        let bar_rows = if lies_flat { order.len() as u16 + 1 } else { (area.height / 4).clamp(2, 6) };
        let (ring, bars) = text::split_top(area, area.height.saturating_sub(bar_rows).min(area.width / 2 + 1));
        let gist = measurement.movement.as_ref().map(|movement| wording::movement::gist(measurement, movement));
        let is_roomy = ring.height.min(ring.width / 2) >= 11;
        let mut lines: Vec<Line> = match gist {
            Some(gist) if is_roomy => vec![format!("{} {}", percent(gist.share), gist.verb).into()],
            Some(gist) => vec![percent(gist.share).into(), palette.muted(gist.verb).into()],
            None => Vec::new(),
        };
        if name.width() as u16 + 6 > 2 * ring.height.min((ring.width / 2).saturating_sub(1)) {
            let (title, ring) = text::split_top(ring, 1);
            painter.line(title, 0, name.centered());
            Ring::plain(outcome).draw_small(painter, ring, lines);
        } else {
            lines.insert(0, name);
            Ring::plain(outcome).draw_small(painter, ring, lines);
        }
        if !lies_flat {
            return bar::profile(
                painter,
                text::split_top(bars, bar_rows).0,
                measurement,
                &order,
                metric,
                scale.fullness,
            );
        }
        let tag_width = text::widest(measurement.rows.iter().map(|row| palette.tag(&row.name))) + 1;
        for (row, y) in order.iter().map(|&row| &measurement.rows[row]).zip(1..) {
            let (hue, held) = (palette.hue(&row.name), share(measurement, row, metric));
            let before = part(metric.of(row.before), metric.of(measurement.placed_before));
            let bar = Bar {
                before: Some(before / scale.share),
                fair: Some(row.fair_share / scale.share).filter(|&it| it > 0.0),
                ..Bar::of(held / scale.share)
            };
            let is_selected = Some(&row.name) == self.focus.selected.as_ref();
            let tag = Span::styled(
                palette.tag(&row.name).to_owned(),
                if is_selected { hue.full.bold().reversed() } else { hue.full.bold() },
            );
            let lead = vec![tag.clone(), " ".repeat(tag_width - tag.width()).into()];
            let bar = bar.spans(usize::from(area.width).saturating_sub(tag_width + 6), hue, palette.theme);
            painter.line(bars, y, [lead, bar, vec![palette.muted(pad_left(&percent(held), 6))]].concat());
            painter.targets.push((text::row_of(bars, y), Target::Node(row.name.clone())));
        }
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
    share: f64,
    fullness: f64,
}

fn share(measurement: &Measurement, row: &crate::analysis::Row, metric: Metric) -> f64 {
    part(metric.of(row.now), metric.of(measurement.placed))
}

fn draw_scorecard(
    painter: &mut Painter,
    area: Rect,
    strategies: &[Strategy],
    lines: &[scorecard::Line],
    present: Strategy,
) {
    const CRITERION_WIDTH: usize = 10;
    const LEAST_COLUMN: usize = 8;
    let (palette, width) = (painter.palette, usize::from(area.width));
    let label_width = text::widest(lines.iter().map(|line| label(line.indicator))).max(20);
    let has_criteria = CRITERION_WIDTH + label_width + strategies.len() * LEAST_COLUMN <= width;
    let lead = label_width + if has_criteria { CRITERION_WIDTH } else { 0 };
    let count = strategies.len().min(width.saturating_sub(lead) / LEAST_COLUMN).max(1);
    let column = (width.saturating_sub(lead) / count).clamp(LEAST_COLUMN, 36);
    let cell = |text: &str, style| Span::styled(pad_left(&palette.shorten(text, column - 1), column), style);
    let note = match strategies.len() - count {
        0 => "best in bold".into(),
        hidden => format!("{hidden} off screen"),
    };
    let (title, names) = text::split_left(area, lead as u16, 0);
    painter.heading(title, "Scorecard", &[note]);
    let name =
        |strategy: &Strategy| cell(strategy.name(), if *strategy == present { BOLD } else { palette.theme.muted() });
    painter.line(names, 0, strategies[..count].iter().map(name).collect::<Line>());
    let mut last_criterion = None;
    for (line, row) in lines.iter().zip(1..) {
        let own = line.indicator.criterion();
        let shown = if last_criterion.replace(own) == Some(own) { "" } else { criterion(own) };
        let mut spans: Vec<Span> = has_criteria.then(|| pad_right(shown, CRITERION_WIDTH).into()).into_iter().collect();
        spans.push(palette.muted(pad_right(&label(line.indicator), label_width)));
        for figure in &line.cells[..count] {
            let style = match figure.score {
                Score::Pending => palette.theme.muted(),
                _ if figure.is_best => palette.theme.accent().full.bold(),
                _ => Style::new(),
            };
            let whole = Some(score(&figure.score)).filter(|whole| text::width(whole) < column);
            spans.push(cell(&whole.unwrap_or_else(|| short_score(&figure.score)), style));
        }
        painter.line(area, row, spans);
    }
}
