//! The Sweep view: one figure against one setting, with its spread over seeds.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    chart::Chart,
    painter::Painter,
    text,
    theme::{BOLD, CAUTION},
};
use crate::{
    analysis::sweep::{Percentiles, Plan, SweepFigure},
    explorer::figures::SweepSoFar,
    wording,
};

/// Held back until every seed is in, as it would otherwise change as it is read.
pub fn verdict(so_far: &SweepSoFar) -> String {
    match so_far {
        Ok(Some((plan, runs))) if !plan.varies() || runs.len() as u64 >= Plan::SEEDS => {
            wording::sweep::verdict(plan, &plan.summarise(runs), Plan::TOLERANCE)
        }
        Ok(_) => "Trying seeds…".into(),
        Err(_) => String::new(),
    }
}

pub fn draw(so_far: SweepSoFar, painter: &mut Painter, area: Rect) {
    let palette = painter.palette;
    let (plan, runs) = match so_far {
        Ok(Some(found)) => found,
        waiting => {
            let why = waiting.err().map_or("…".into(), |error| format!("No sweep: {error}."));
            let inside = painter.heading(area, "Sweep", &[]);
            return painter.line(inside, inside.height / 2, Line::from(palette.muted(why)).centered());
        }
    };
    let seeds =
        if plan.varies() { format!("{} of {} seeds", runs.len(), Plan::SEEDS) } else { "no seed to vary".into() };
    let points = plan.summarise(&runs);
    let keys = wording::sweep::keys(plan, &points);
    let notes =
        [format!("{keys} · {seeds}"), if runs.len() < Plan::SEEDS as usize && plan.varies() { seeds } else { keys }];
    let area = painter.heading(area, &wording::sweep::title(plan), &notes);
    let (area, table) =
        if area.width >= 118 { text::split_left(area, area.width - 45, 4) } else { (area, Rect::default()) };
    draw_table(painter, table, plan, &points);
    let (chart, legend) = text::split_bottom(area, 1);
    let mut keys = vec![
        Span::styled("•", BOLD),
        palette.muted(" median  "),
        if palette.theme.can_dim() {
            Span::styled("██", palette.theme.accent().dim)
        } else {
            Span::styled("⠠⠠", palette.theme.accent().full)
        },
        palette.muted(" 8 seeds in 10  "),
    ];
    if points.iter().any(|point| point.theory.is_some()) {
        let is_cap = plan.figure == SweepFigure::Peak && crate::strategy::of(plan.scenario.strategy).heeds_limit();
        keys.extend([Span::styled("⠒ ⠒", CAUTION), palette.muted(if is_cap { " cap  " } else { " theory  " })]);
    }
    keys.extend((plan.figure == SweepFigure::Peak).then(|| palette.muted("⠄ ⠄ within 10%  ")));
    keys.extend(plan.present.map(|_| palette.muted("⡇ now")));
    painter.line(legend, 0, Line::from(keys).centered());
    if let Some(chart) = Chart::new(plan, &points, chart) {
        chart.draw(painter);
    }
}

fn draw_table(painter: &mut Painter, area: Rect, plan: &Plan, points: &[Percentiles]) {
    let row =
        |cells: [String; 5]| format!("{:>6}{:>9}{:>8}{:>9}{:>8} ", cells[0], cells[1], cells[2], cells[3], cells[4]);
    let heading =
        painter.palette.muted(row([plan.axis.name(), "1 in 10", "median", "9 in 10", "theory"].map(String::from)));
    let line = |point: &Percentiles| {
        let [low, median, high] =
            [point.p10, point.median, point.p90].map(|figure| wording::sweep::figure(plan.figure, figure));
        let theory = point.theory.map_or("–".into(), |theory| wording::sweep::figure(plan.figure, theory));
        let style = if Some(point.value) == plan.present { BOLD.reversed() } else { Style::new() };
        Line::styled(row([wording::sweep::value(plan.axis, point.value), low, median, high, theory]), style)
    };
    painter.lines(area, std::iter::once(heading.into()).chain(points.iter().map(line)));
}
