//! The ring. From the outside in: names, spills, the band, the keys, and the arrows from giver to taker.
//!
//! Few points stand on the band. A node with more than the band can show has no one place, and stands in the middle.

mod arrows;
mod band;
mod dominoes;
mod keys;
mod lookup;
mod machines;
mod points;

use ratatui::{layout::Rect, text::Span};

use super::subject::Subject;
use crate::{
    analysis::RowIndex,
    drawing::{Circle, Drawing, Ink, Pen, Spot},
    explorer::screen_map::{RingCentre, Target},
    scenario::Position,
    strategy::Points,
    view::{painter::Targets, text},
};

/// The length of band that a node takes, with its share of the gaps.
const ROOM_FOR_A_POINT: f64 = 4.5;

/// A smaller ring leaves out what would crowd it.
const SMALL_RADIUS: f64 = 17.0;
/// In a smaller middle, nodes would stand on each other.
const LEAST_MIDDLE: f64 = 6.0;

pub struct Ring<'a> {
    subject: &'a Subject<'a>,
    /// The middle of the band.
    circle: Circle,
    thickness: f64,
    has_nodes_on_band: bool,
}

/// Where a node is drawn.
#[derive(Clone, Copy)]
struct Station {
    row: RowIndex,
    at: Spot,
    /// Its place on the band, if it stands there.
    turn: Option<f64>,
}

impl<'a> Ring<'a> {
    pub fn new(subject: &'a Subject<'a>, area: Rect) -> Self {
        let measurement = subject.measurement();
        let layout = subject.shape();
        let places = layout.points().map_or(layout.table_size(), Points::count).max(measurement.rows.len());
        // From the names alone, so that the ring keeps its size while the selection moves.
        let widest = text::widest(measurement.rows.iter().take(32).map(|row| row.name.to_string())).max(7);
        let notes = if layout.space().is_small() || layout.has_caps() { 5.0 } else { 0.0 };
        let beside = (widest as f64 + notes + 3.0).min(f64::from(area.width) / if area.width < 56 { 8.0 } else { 5.0 });
        let with_names = Circle::within(area, beside, if area.height < 20 { 3.0 } else { 5.0 });
        let has_nodes_on_band = places as f64 * ROOM_FOR_A_POINT <= with_names.length().min(150.0);
        let circle = if has_nodes_on_band { with_names } else { Circle::within(area, 3.0, 3.0) };
        let thickness = match () {
            () if subject.is_fine() => (0.7 + circle.radius / 40.0) * if has_nodes_on_band { 1.0 } else { 1.3 },
            () if has_nodes_on_band && circle.radius < SMALL_RADIUS => 1.4,
            () => 2.0,
        };
        Self { subject, circle, thickness, has_nodes_on_band }
    }

    pub fn has_nodes_on_band(&self) -> bool {
        self.has_nodes_on_band
    }

    fn is_small(&self) -> bool {
        self.circle.radius < SMALL_RADIUS
    }

    /// A spill's arrow, from the turn `from` on through `turns`, in the `lane`th track outwards.
    fn draw_spill(&self, [from, turns]: [f64; 2], lane: usize, words: &Span<'static>, ink: Ink, drawing: &mut Drawing) {
        let track = self.circle.grown(2.2 + 1.2 * lane as f64);
        let gap = (3.0 / self.circle.length()).min(turns / 4.0);
        let path = track.arc(from + gap, turns - 2.0 * gap);
        drawing.reserve_along(&path);
        // Where there is no room outside, the words go well inside, clear of the keys' names.
        [(4.2, 6.0), (-9.0, 6.0)].into_iter().find_map(|(height, reach)| {
            drawing.write_near(self.circle.grown(height).at(from + turns / 2.0), reach, words.clone())
        });
        drawing.line(path, Pen::ARROW, ink);
    }

    /// What selects a node, and drags one of its points.
    fn handle(&self, row: RowIndex, ordinal: u32) -> Target {
        Target::Point { name: self.subject.measurement().rows[row].name.clone(), ordinal, centre: self.centre() }
    }

    fn centre(&self) -> RingCentre {
        RingCentre((self.circle.centre.x, self.circle.centre.y / 2.0))
    }

    /// The outer edge of the keys.
    fn key_circle(&self) -> Circle {
        self.circle.grown(-1.8 - self.thickness / 2.0)
    }

    /// How far the keys reach in from there.
    fn key_depth(&self) -> f64 {
        if self.subject.names_keys() { 0.0 } else { (self.circle.radius * 0.15).clamp(1.0, 7.0) }
    }

    /// What is left within the keys.
    fn middle(&self) -> Circle {
        self.key_circle().grown(-self.key_depth())
    }

    pub fn draw(&self, drawing: &mut Drawing, targets: &mut Targets) {
        if self.circle.radius < 4.0 {
            return;
        }
        self.draw_band(drawing, targets);
        let handovers = self.handovers();
        let stations = if self.has_nodes_on_band {
            self.draw_points(drawing, targets)
        } else if self.middle().radius < LEAST_MIDDLE {
            Vec::new()
        } else {
            self.draw_machines(&handovers, drawing, targets)
        };
        self.draw_zero(drawing);
        self.draw_lookup(&stations, drawing);
        if self.has_dominoes() {
            self.draw_dominoes(&stations, drawing);
        }
        // Names are placed before the counts on the arrows. Other keys come last, as in a cell one would break an arrow.
        if self.subject.names_keys() {
            self.draw_named_keys(drawing, targets);
        }
        if !stations.is_empty() && !self.has_dominoes() {
            self.draw_arrows(&handovers, &stations, drawing);
        }
        if !self.subject.names_keys() {
            self.draw_spills(&stations, drawing);
            self.draw_keys(drawing);
            self.draw_sample_note(drawing);
        }
    }

    /// It keeps well clear of names, of which it would seem a part.
    fn draw_zero(&self, drawing: &mut Drawing) {
        let zero = if self.subject.measurement().layout.space().number(Position(0)) == 0 { "0" } else { "min" };
        let outside = self.circle.grown(2.0);
        if drawing.has_room(Drawing::node_cells(outside.at(0.0), "  min  ")) {
            drawing.write_centred(outside.at(0.0), self.subject.palette.muted(zero));
            if self.subject.is_fine() {
                let turn = |length: f64| (length + zero.len() as f64 / 2.0) / outside.length();
                drawing.line(
                    outside.arc(turn(0.8), 2.0 / outside.length()),
                    Pen { has_head: true, ..Pen::THIN },
                    self.subject.palette.theme.muted(),
                );
            } else if drawing.has_room(Drawing::node_cells(outside.at(0.0) + Spot::new(4.0, 0.0), "→"))
                && zero.len() == 1
            {
                drawing.write((outside.at(0.0) + Spot::new(2.0, 0.0)).cell(), self.subject.palette.muted("→"));
            }
        }
    }
}
