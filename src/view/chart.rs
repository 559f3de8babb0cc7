//! A sweep's chart: the median, the spread over seeds, and the theory.

use ratatui::{
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::Span,
};

use super::{
    painter::Painter,
    theme::{BOLD, CAUTION, Theme},
};
use crate::{
    analysis::sweep::{Axis, Percentiles, Plan, SweepFigure},
    drawing::{Drawing, Mark, Path, Pen, Spot},
    wording,
};

const LABEL_WIDTH: u16 = 7;
/// Amounts above the floor that make good ticks, the most wanted first.
const TICKS: [f64; 17] = [0.0, 0.1, 1.0, 0.5, 0.25, 0.02, 2.0, 4.0, 9.0, 19.0, 49.0, 99.0, 6.0, 3.0, 0.05, 0.75, 1.5];

pub struct Chart<'a> {
    plan: &'a Plan,
    points: &'a [Percentiles],
    area: Rect,
    /// Inside the axes.
    plot: Rect,
    floor: f64,
    /// The lowest tick that no figure is above.
    ceiling: f64,
}

impl<'a> Chart<'a> {
    pub fn new(plan: &'a Plan, points: &'a [Percentiles], area: Rect) -> Option<Self> {
        let [_, right] = Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(area);
        let [_, plot, _] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)]).areas(right);
        let floor = if plan.figure == SweepFigure::Peak { 1.0 } else { 0.0 };
        let highest =
            points.iter().map(|point| point.p90.max(point.theory.unwrap_or(0.0))).fold(floor + 0.15, f64::max);
        let ceiling = TICKS.into_iter().map(|tick| floor + tick).filter(|&tick| tick >= highest).reduce(f64::min);
        (points.len() > 1 && plot.height > 2).then_some(Self {
            plan,
            points,
            area,
            plot,
            floor,
            ceiling: ceiling.unwrap_or(highest.ceil()),
        })
    }

    /// Counts go by ratio, so that 1 to 10 has as much room as 100 to 1,000.
    fn is_logarithmic(&self) -> bool {
        self.plan.axis != Axis::Limit
    }

    fn x(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic() { value.ln() } else { value };
        let [first, last] = [0, self.points.len() - 1].map(|place| scaled(self.points[place].value));
        f64::from(self.plot.x) + 1.5 + (scaled(value) - first) / (last - first) * (f64::from(self.plot.width) - 4.0)
    }

    /// By square root, as the differences that matter most are those near the floor.
    fn y(&self, figure: f64) -> f64 {
        let part = ((figure - self.floor) / (self.ceiling - self.floor)).clamp(0.0, 1.0).sqrt();
        2.0 * (f64::from(self.plot.bottom()) - 0.5 - part * f64::from(self.plot.height - 1))
    }

    fn curve(&self, figure: fn(&Percentiles) -> Option<f64>) -> impl DoubleEndedIterator<Item = Spot> {
        self.points.iter().filter_map(move |point| Some(Spot::new(self.x(point.value), self.y(figure(point)?))))
    }

    pub fn draw(&self, painter: &mut Painter) {
        let (theme, mut drawing) = (painter.palette.theme, Drawing::new(self.area));
        let (corner, opposite) =
            (Spot::corner(self.plot.x, self.plot.y), Spot::corner(self.plot.right(), self.plot.bottom()));
        let level = |y: f64| Path::through([corner.x, opposite.x].map(|x| Spot::new(x, y)));
        self.draw_spread(theme, &mut drawing);
        drawing.line(level(opposite.y + 0.75), Pen::THIN, theme.faint());
        if self.plan.figure == SweepFigure::Peak {
            drawing.line(level(self.y(1.0 + Plan::TOLERANCE)), Pen::THIN.dashed(), theme.muted());
        }
        if let Some(present) = self.plan.present {
            drawing.line(
                Path::through([corner.y, opposite.y].map(|y| Spot::new(self.x(present), y))),
                Pen::THIN,
                theme.muted(),
            );
        }
        drawing.line(Path::through(self.curve(|it| Some(it.median))), Pen::LINE, BOLD);
        if self.curve(|it| it.theory).count() > 1 {
            drawing.line(Path::through(self.curve(|it| it.theory)), Pen::LINE.dashed(), CAUTION);
        }
        self.curve(|it| Some(it.median)).for_each(|at| drawing.dot(at, Mark::Bead, BOLD));
        self.draw_axes(&mut drawing, theme.muted());
        painter.show(drawing);
    }

    /// The band in which most seeds lie.
    fn draw_spread(&self, theme: &Theme, drawing: &mut Drawing) {
        let (upper, lower) = (self.curve(|it| Some(it.p90)), self.curve(|it| Some(it.p10)));
        if theme.can_dim() {
            return drawing.fill(Path::through(upper.chain(lower.rev())), theme.accent().dim);
        }
        // One speck a cell, as the curves would be lost in a stipple.
        let [upper, lower] = [Path::through(upper), Path::through(lower)].map(|edge| edge.spaced(0.5));
        let level = |edge: &[Spot], x: f64| edge.iter().find(|spot| spot.x >= x).map(|spot| spot.y);
        for at in self.plot.positions().map(Spot::middle_of) {
            if level(&upper, at.x).zip(level(&lower, at.x)).is_some_and(|(top, bottom)| (top..=bottom).contains(&at.y))
            {
                drawing.dot(at, Mark::Dust, theme.accent().full);
            }
        }
    }

    fn draw_axes(&self, drawing: &mut Drawing, muted: Style) {
        let scales =
            if self.is_logarithmic() { "↑ square-root scale  → log scale" } else { "↑ square-root scale" };
        drawing.write(self.area.as_position(), Span::styled(scales, muted));
        let left = f64::from(self.area.x) + 3.0;
        let ticks = std::iter::once(self.ceiling).chain(TICKS.map(|tick| self.floor + tick));
        for figure in ticks.filter(|&figure| figure <= self.ceiling) {
            let words = format!("{:>6}", wording::sweep::figure(self.plan.figure, figure));
            drawing.write_centred(Spot::new(left, self.y(figure)), Span::styled(words, muted));
        }
        let y = 2.0 * f64::from(self.plot.bottom() + 1);
        let values = self
            .plan
            .present
            .map(|now| (now, BOLD))
            .into_iter()
            .chain(self.points.iter().map(|point| (point.value, muted)));
        for (value, style) in values {
            drawing.write_centred(
                Spot::new(self.x(value), y),
                Span::styled(wording::sweep::value(self.plan.axis, value), style),
            );
        }
        drawing.write_centred(Spot::new(left, y), self.plan.axis.name());
    }
}
