//! Finding room for labels, so that none touches another or the ring, and none is cut.

use std::f64::consts::TAU;

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::Circle;

/// The cells of a pane that are spoken for.
#[derive(Clone)]
pub struct Placer {
    area: Rect,
    taken: Vec<bool>,
}

/// Something to write beside a place on the ring.
pub struct Label {
    pub turn: f64,
    pub is_inside: bool,
    /// How far from the band it would like to stand.
    pub clearance: f64,
    /// The most wanted first. Each runs from the ring outwards, or inwards.
    pub forms: Vec<Vec<Span<'static>>>,
}

pub type Placed = Option<(Rect, Line<'static>)>;

impl Placer {
    pub fn new(area: Rect) -> Self {
        Self { area, taken: vec![false; area.area() as usize] }
    }

    fn index(&self, x: u16, y: u16) -> Option<usize> {
        let is_within = self.area.contains((x, y).into());
        is_within.then(|| usize::from(y - self.area.y) * usize::from(self.area.width) + usize::from(x - self.area.x))
    }

    pub fn is_free(&self, x: u16, y: u16) -> bool {
        self.index(x, y).is_some_and(|index| !self.taken[index])
    }

    /// Whether one row of `cells` is free, with a space on either side.
    pub fn has_room(&self, cells: Rect) -> bool {
        let is_clear = |x| self.index(x, cells.y).is_none_or(|index| !self.taken[index]);
        (cells.x..cells.right()).all(|x| self.is_free(x, cells.y))
            && is_clear(cells.x.wrapping_sub(1))
            && is_clear(cells.right())
    }

    pub fn reserve(&mut self, cells: Rect) {
        for cell in cells.positions() {
            if let Some(index) = self.index(cell.x, cell.y) {
                self.taken[index] = true;
            }
        }
    }

    /// Places `labels` in order, each in the first form that finds room. If that leaves some with only their last form
    /// or none, all try again from shorter forms, and the try that does best stands.
    pub fn place_all(&mut self, labels: &[Label], circle: Circle) -> Vec<Placed> {
        let most_forms = labels.iter().map(|label| label.forms.len()).max().unwrap_or(0);
        let mut best: Option<(usize, Self, Vec<Placed>)> = None;
        for skipped in 0..most_forms {
            let (mut trial, mut loss) = (self.clone(), 0);
            let place = |label: &Label| {
                let last = label.forms.len() - 1;
                let found = (skipped.min(last)..=last)
                    .find_map(|form| Some((form, trial.place(label, &label.forms[form], circle)?)));
                loss += found.as_ref().map_or(3, |(form, _)| usize::from(*form == last && last > 0));
                found.map(|(_, placed)| placed)
            };
            let placed = labels.iter().map(place).collect();
            if best.as_ref().is_none_or(|(least, ..)| loss < *least) {
                best = Some((loss, trial, placed));
            }
            if loss == 0 {
                break;
            }
        }
        let Some((_, trial, placed)) = best else { return Vec::new() };
        *self = trial;
        placed
    }

    fn place(&mut self, label: &Label, form: &[Span<'static>], circle: Circle) -> Placed {
        const REACH: (i32, i32) = (7, 3);
        let width = form.iter().map(Span::width).sum::<usize>() as i32;
        let head = form.first().map_or(0, Span::width) as f64;
        let across = (label.turn * TAU).sin();
        let runs_right = (across >= 0.0) != label.is_inside;
        let clearance = label.clearance + head / 2.0 * across.abs();
        let radius = if label.is_inside { circle.inner() - clearance } else { circle.radius + clearance };
        let (x, y) = circle.at(label.turn, radius);
        let mut best: Option<(f64, Rect)> = None;
        for (right, down) in (-REACH.1..=REACH.1).flat_map(|down| (-REACH.0..=REACH.0).map(move |right| (right, down)))
        {
            let (left, row) = (x as i32 + right - if runs_right { 1 } else { width - 2 }, y as i32 + down);
            let (Ok(left), Ok(row)) = (u16::try_from(left), u16::try_from(row)) else { continue };
            let cells = Rect::new(left, row, width as u16, 1);
            let head_x = if runs_right { f64::from(left) + head / 2.0 } else { f64::from(cells.right()) - head / 2.0 };
            let head_y = f64::from(row) + 0.5;
            let (turn, distance) = (circle.turn_at(head_x, head_y), circle.distance(head_x, head_y));
            // Straying along the ring misleads more than standing off from it.
            let along = ((turn - label.turn + 0.5).rem_euclid(1.0) - 0.5) * TAU * circle.radius;
            let cost = 2.0 * along.abs() + (distance - radius).abs();
            let is_on_its_side = (distance < circle.middle()) == label.is_inside;
            if is_on_its_side
                && along.abs() < 2.5 * label.clearance
                && (distance - radius).abs() < 4.0 * label.clearance
                && best.is_none_or(|(least, _)| cost < least)
                && self.has_room(cells)
            {
                best = Some((cost, cells));
            }
        }
        let (_, cells) = best?;
        self.reserve(cells);
        let spans = form.iter().cloned();
        Some((cells, if runs_right { spans.collect() } else { spans.rev().collect() }))
    }
}
