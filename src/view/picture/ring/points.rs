//! Nodes that stand on the band, and their names.

use ratatui::{layout::Rect, text::Span};

use super::{Ring, Station};
use crate::{
    analysis::{Presence, RowIndex},
    drawing::{Drawing, Path, Pen, RingLabel, Spot},
    scenario::Position,
    strategy::{Points, RingArc},
    view::{painter::Targets, theme::BOLD},
    wording::numbers::{counted, grouped, ordinal_number},
};

/// Positions are for working a small ring out by hand. On a larger one they would pass for counts.
const LARGEST_NUMBERED_RING: u128 = 4096;
/// Of a node that has gone, so many of its points are still drawn.
const MOST_FORMER_POINTS: usize = 8;
/// A larger cap is a number, and not a row of pips.
const MOST_PIPS: u64 = 6;

/// One of a node's places.
#[derive(Clone, Copy)]
struct Place {
    row: RowIndex,
    turn: f64,
    /// Its position and ordinal, if it is a point.
    point: Option<(Position, u32)>,
}

impl Place {
    fn ordinal(self) -> u32 {
        self.point.map_or(0, |(_, ordinal)| ordinal)
    }
}

impl Ring<'_> {
    /// Each point, those of a node that has just gone, and one place for a node with a range.
    fn places(&self) -> Vec<Place> {
        let (subject, measurement) = (self.subject, self.subject.measurement());
        let points = measurement.layout.points().into_iter().flat_map(Points::iter);
        let mut places: Vec<Place> = points
            .map(|point| Place {
                row: RowIndex::of(point.node),
                turn: subject.turn(point.position),
                point: Some((point.position, point.ordinal)),
            })
            .collect();
        for row in measurement.rows.indices() {
            if places.iter().all(|place| place.row != row) {
                let (before, was) = (&measurement.layout_before, measurement.rows[row].was);
                let had = before
                    .points()
                    .filter(|_| before.hash == measurement.layout.hash)
                    .into_iter()
                    .flat_map(Points::iter);
                let mut turns: Vec<f64> = had
                    .filter(|point| Some(point.node) == was)
                    .take(MOST_FORMER_POINTS)
                    .map(|point| subject.turn(point.position))
                    .collect();
                if turns.is_empty() {
                    let stood = || {
                        before
                            .home(was?)
                            .filter(|_| before.hash == measurement.layout.hash)
                            .map(|home| subject.turn(home))
                    };
                    turns.extend(measurement.home(row).or_else(stood));
                }
                places.extend(turns.into_iter().map(|turn| Place { row, turn, point: None }));
            }
        }
        let is_new = |place: &Place| measurement.rows[place.row].was.is_none();
        places.retain(|place| subject.moment.played > 0.0 || !is_new(place));
        // What was there first keeps its spot on the band.
        places.sort_by_key(|place| (is_new(place), measurement.rows[place.row].presence == Presence::Removed));
        places
    }

    pub(super) fn turns_of_nodes(&self) -> Vec<f64> {
        self.places().iter().map(|place| place.turn).collect()
    }

    pub(super) fn draw_points(&self, drawing: &mut Drawing, targets: &mut Targets) -> Vec<Station> {
        let places = self.places();
        let (mut stations, mut labels) = (Vec::<Station>::new(), Vec::new());
        for &place in &places {
            let (tag, ink) = self.subject.badge(place.row);
            let at = self.stand(place.turn, &tag, &stations);
            if self.circle.height_of(at).abs() > 2.0 {
                drawing.line(Path::through([self.circle.at(place.turn), at]), Pen::LINE, ink);
            }
            let cells = drawing.node(at, &tag, ink);
            if self.subject.is_fine() {
                // A disc is taller than its row.
                drawing.reserve(Rect { y: cells.y.saturating_sub(1), height: 3, ..cells });
            }
            targets.push((cells, self.handle(place.row, place.ordinal())));
            stations.push(Station { row: place.row, at, turn: Some(place.turn) });
            let height = self.circle.height_of(at).max(0.0) + 2.6;
            labels.push(RingLabel { turn: self.circle.turn_of(at), height, forms: self.forms(place, &places) });
        }
        // A spill has only one way to go, so the names make room for it.
        if self.subject.names_keys() {
            self.draw_spills(&stations, drawing);
        }
        for (place, cells) in places.into_iter().zip(drawing.label_ring(self.circle, &labels)) {
            let Some(name) = cells else { continue };
            targets.push((name, self.handle(place.row, place.ordinal())));
            if let Some(range) = self.range_of(place) {
                let (middle, words) = (
                    Spot::corner(name.x, name.y) + Spot::new(f64::from(name.width) / 2.0, 1.0),
                    self.subject.palette.muted(range),
                );
                [2.0, -2.0]
                    .into_iter()
                    .find_map(|down| drawing.write_near(middle + Spot::new(0.0, down), 1.0, words.clone()));
            }
        }
        stations
    }

    /// The cell nearest to `turn` that lies well on the band, or beside the band if another node is in the way.
    fn stand(&self, turn: f64, tag: &str, others: &[Station]) -> Spot {
        let candidates = [0.0, 3.2, -3.2, 6.4].into_iter().flat_map(|height: f64| {
            [0.0, -0.7, 0.7, -1.6, 1.6].map(|along: f64| {
                let cells = Drawing::node_cells(self.circle.grown(height).at(turn + along / self.circle.length()), tag);
                let at = Spot::corner(cells.x, cells.y) + Spot::new(f64::from(cells.width) / 2.0, 1.0);
                (self.circle.height_of(at).abs() + along.abs() / 2.0, at)
            })
        });
        let width = tag.chars().count() as f64 + 2.0;
        let is_clear = |at: Spot| {
            others.iter().all(|other| {
                (other.at.x - at.x).abs() >= width
                    || (other.at.y - at.y).abs() >= 3.0
                    || (other.at - at).length() >= width - 0.2
            })
        };
        let best = candidates.filter(|(_, at)| is_clear(*at)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(self.circle.at(turn), |(_, at)| at)
    }

    /// A label with all that there is to say, and then with ever less.
    fn forms(&self, place: Place, all: &[Place]) -> Vec<Vec<Span<'static>>> {
        let (subject, space) = (self.subject, self.subject.measurement().layout.space());
        let has_others = place.point.is_some() && all.iter().filter(|other| other.row == place.row).count() > 1;
        let ordinal =
            place.point.filter(|_| has_others).map_or(String::new(), |(_, ordinal)| format!("_{}", ordinal + 1));
        let name = |cells| {
            let name = subject.name(place.row, cells);
            vec![Span::styled(format!("{}{ordinal}", name.content), name.style)]
        };
        let at = place.point.map(|(position, _)| space.brief(position));
        let at: Vec<Span> = at
            // Beside a small ring, the room that a node has left says more.
            .filter(|_| space.size() <= LARGEST_NUMBERED_RING && !(self.is_small() && subject.shape().has_caps()))
            .map(|at| subject.palette.muted(format!(" {at}")))
            .into_iter()
            .collect();
        let round = subject.round_of(place.row).filter(|_| subject.cascade.is_some_and(|it| it.rounds.len() > 1));
        let room = round.map_or_else(
            || self.room(place.row),
            |round| vec![Span::styled(format!(" {}", ordinal_number(round as u64 + 1)), BOLD)],
        );
        let last = if has_others {
            vec![Span::styled(format!("{}{ordinal}", subject.tag(place.row)), subject.name(place.row, 0).style)]
        } else {
            name(7)
        };
        vec![
            [name(24), at, room.clone()].concat(),
            [name(24), room.clone()].concat(),
            [name(10), room].concat(),
            name(10),
            last,
        ]
    }

    /// The ends of the range of a node without points or, if it has several, how many.
    fn range_of(&self, place: Place) -> Option<String> {
        let layout = &self.subject.measurement().layout;
        let is_own = |arc: &RingArc| arc.holders.first().is_some_and(|&owner| RowIndex::of(owner) == place.row);
        let (space, own) = (
            layout.space(),
            layout
                .arcs()
                .filter(|_| place.point.is_none() && layout.space().is_small())?
                .filter(is_own)
                .collect::<Vec<_>>(),
        );
        match own[..] {
            [] => None,
            [arc] if arc.length(space) == 1 => Some(format!("only {} {}", space.noun, space.brief(arc.to))),
            [arc] => Some(space.brief_range(space.offset(arc.from, 1), arc.to)),
            _ => Some(counted(own.iter().map(|arc| arc.length(space) as u64).sum(), space.noun)),
        }
    }

    /// Under a cap: how much room a node has left.
    pub(super) fn room(&self, row: RowIndex) -> Vec<Span<'static>> {
        let (subject, measurement) = (self.subject, self.subject.measurement());
        let Some(cap) = measurement.rows[row].cap.filter(|_| measurement.rows[row].presence == Presence::Live) else {
            return Vec::new();
        };
        let load = measurement.rows[row].now;
        let counted = subject.moment.keys_on(subject.outcome, row).unwrap_or(load.keys);
        let held =
            if measurement.layout.caps_requests() && !measurement.has_even_requests { load.requests } else { counted };
        let left = cap.saturating_sub(held);
        let pips = format!(
            " {}{}",
            "●".repeat((cap - left).min(MOST_PIPS) as usize),
            "○".repeat(left.min(MOST_PIPS) as usize)
        );
        let pips = (cap <= MOST_PIPS && (left > 0 || !self.is_small()))
            .then(|| Span::styled(pips, subject.ink(Some(row), true).style));
        let words = match left {
            0 => Some(Span::styled(" full", BOLD)),
            _ => pips.is_none().then(|| subject.palette.muted(format!(" room {}", grouped(left)))),
        };
        pips.into_iter().chain(words).collect()
    }
}
