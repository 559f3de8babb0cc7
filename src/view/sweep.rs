//! The Sweep view: one figure against one setting, with its spread over seeds.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{dots::Dots, painter::Painter, ring::Placer, text, theme::BOLD};
use crate::{
    analysis::sweep::{Axis, Percentiles, Plan, SweepFigure},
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
        Span::styled("●", BOLD),
        palette.muted(" median  "),
        Span::styled("░░", palette.theme.accent().full),
        palette.muted(" 8 seeds in 10  "),
    ];
    if points.iter().any(|point| point.theory.is_some()) {
        let is_cap = plan.figure == SweepFigure::Peak && crate::strategy::of(plan.scenario.strategy).heeds_limit();
        keys.extend([
            Span::styled("⠒ ⠒", palette.theme.caution()),
            palette.muted(if is_cap { " cap  " } else { " theory  " }),
        ]);
    }
    keys.extend((plan.figure == SweepFigure::Peak).then(|| palette.muted("╌╌ within 10%  ")));
    keys.extend(plan.present.map(|_| palette.muted("┊ now")));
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

struct Chart<'a> {
    plan: &'a Plan,
    points: &'a [Percentiles],
    /// Inside the axes.
    plot: Rect,
    floor: f64,
    ceiling: f64,
}

impl<'a> Chart<'a> {
    const LABEL_WIDTH: u16 = 7;

    fn new(plan: &'a Plan, points: &'a [Percentiles], area: Rect) -> Option<Self> {
        let plot = text::split_bottom(text::split_left(area, Self::LABEL_WIDTH, 1).1, 2).0;
        let floor = if plan.figure == SweepFigure::Peak { 1.0 } else { 0.0 };
        let highest =
            points.iter().map(|point| point.p90.max(point.theory.unwrap_or(0.0))).fold(floor + 0.15, f64::max);
        (points.len() > 1 && plot.height > 2).then_some(Self { plan, points, plot, floor, ceiling: highest })
    }

    /// Counts go by ratio, so that 1 to 10 has as much room as 100 to 1,000.
    fn column(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.plan.axis == Axis::Limit { value } else { value.ln() };
        let [first, last] = [0, self.points.len() - 1].map(|place| scaled(self.points[place].value));
        f64::from(self.plot.x) + 1.5 + (scaled(value) - first) / (last - first) * (f64::from(self.plot.width) - 4.0)
    }

    /// By square root, as the differences that matter most are those near the floor.
    fn row(&self, figure: f64) -> f64 {
        let part = ((figure - self.floor) / (self.ceiling - self.floor)).clamp(0.0, 1.0).sqrt();
        f64::from(self.plot.bottom()) - 0.5 - part * f64::from(self.plot.height - 1)
    }

    /// The row of a curve at column `x`.
    fn curve(&self, x: f64, figure: impl Fn(&Percentiles) -> Option<f64>) -> Option<f64> {
        let [from, to] = self
            .points
            .array_windows()
            .find(|[from, to]| (self.column(from.value)..=self.column(to.value)).contains(&x))?;
        let part = (x - self.column(from.value)) / (self.column(to.value) - self.column(from.value));
        Some(self.row(figure(from)?) * (1.0 - part) + self.row(figure(to)?) * part)
    }

    fn draw(&self, painter: &mut Painter) {
        let (theme, plot) = (painter.palette.theme, self.plot);
        let goal = (self.plan.figure == SweepFigure::Peak).then(|| self.row(1.0 + Plan::TOLERANCE) as u16);
        let present = self.plan.present.map(|value| self.column(value) as u16);
        let mut dots = Dots::new(plot);
        for step in 0..8 * plot.width {
            let x = f64::from(plot.x) + f64::from(step) / 8.0;
            if let Some(y) = self.curve(x, |point| Some(point.median)) {
                dots.plot((x, y), BOLD, 2);
            }
            if let Some(y) = self.curve(x, |point| point.theory).filter(|_| step % 24 < 8) {
                dots.plot((x, y), theme.caution().bold(), 3);
            }
        }
        let mut spread = Vec::new();
        for cell in plot.positions() {
            let (x, y) = (f64::from(cell.x) + 0.5, f64::from(cell.y));
            let rows = self.curve(x, |point| Some(point.p90)).zip(self.curve(x, |point| Some(point.p10)));
            let is_within = rows.is_some_and(|(top, bottom)| y + 0.75 > top && y + 0.25 < bottom);
            spread.extend(is_within.then_some(cell));
            match (Some(cell.x) == present, Some(cell.y) == goal) {
                (true, _) => painter.cell(cell.x, cell.y, '┊', Style::new()),
                (_, true) => painter.cell(cell.x, cell.y, '╌', theme.muted()),
                _ if is_within && !theme.has_shades() => painter.cell(cell.x, cell.y, '░', theme.accent().full),
                _ => {}
            }
        }
        dots.draw(painter, |_, _| true);
        for point in self.points {
            painter.cell(self.column(point.value) as u16, self.row(point.median) as u16, '●', BOLD);
        }
        for cell in spread.into_iter().filter(|_| theme.has_shades()) {
            painter.tint(cell, theme.heat(0.16));
        }
        self.draw_axes(painter);
    }

    fn draw_axes(&self, painter: &mut Painter) {
        let (palette, plot) = (painter.palette, self.plot);
        let labels =
            Rect::new(plot.x - Self::LABEL_WIDTH - 1, plot.y, plot.width + Self::LABEL_WIDTH + 1, plot.height + 2);
        let mut placer = Placer::new(labels);
        let mut write = |words: String, centre: u16, y: u16, style: Style| {
            let width = text::width(&words) as u16;
            let cells =
                Rect::new(centre.saturating_sub(width / 2).min(labels.right().saturating_sub(width)), y, width, 1);
            if placer.has_room(cells) {
                placer.reserve(cells);
                painter.line(cells, 0, Span::styled(words, style));
            }
        };
        for excess in [0.1, 0.0, 1.0, 0.5, 0.25, 0.02, 2.0, 4.0, 9.0, 19.0, 49.0, 0.05, 0.75] {
            let figure = self.floor + excess;
            if figure <= self.ceiling {
                write(
                    format!("{:>6}", wording::sweep::figure(self.plan.figure, figure)),
                    labels.x + 3,
                    self.row(figure) as u16,
                    palette.theme.muted(),
                );
            }
        }
        let (now, others): (Vec<&Percentiles>, Vec<_>) =
            self.points.iter().partition(|point| Some(point.value) == self.plan.present);
        for (point, style) in now
            .into_iter()
            .map(|point| (point, BOLD))
            .chain(others.into_iter().map(|point| (point, palette.theme.muted())))
        {
            write(
                wording::sweep::value(self.plan.axis, point.value),
                self.column(point.value) as u16,
                plot.bottom() + 1,
                style,
            );
        }
        write(self.plan.axis.name().into(), labels.x + 3, plot.bottom() + 1, Style::new());
        let rule = Span::styled("─".repeat(plot.width.into()), palette.theme.faint());
        painter.line(Rect { y: plot.bottom(), height: 1, ..plot }, 0, rule);
    }
}
