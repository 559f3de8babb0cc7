//! Nodes on the ring: their points, and their labels.

use ratatui::{layout::Rect, style::Style, text::Span};

use super::{
    Circle, MOST_ARCS_IN_COLOUR, MOST_NODES_IN_COLOUR, Ring,
    placer::{Label, Placer},
};
use crate::{
    analysis::{Presence, RowIndex},
    explorer::screen_map::{RingCentre, Target},
    strategy::{Point, Points},
    view::{
        dots::Dots,
        painter::{Painter, Palette},
        text,
    },
};

/// With more points than this, only each node's first has a label.
const MOST_LABELLED_POINTS: usize = 18;
/// A selected node's points are ticked only while that takes no time.
const MOST_TICKED_POINTS: usize = 1_000_000;

/// A place on the ring that belongs to a node.
struct LabelAnchor {
    row: RowIndex,
    turn: f64,
    point: Option<Point>,
}

impl Ring<'_> {
    fn points(&self) -> Option<&Points> {
        self.measurement().layout.points()
    }

    fn has_extra_points(&self) -> bool {
        self.points().is_some_and(|points| {
            points.count() > self.measurement().rows.len() || points.iter().any(|point| point.ordinal > 0)
        })
    }

    /// What gets a label, most important first.
    fn anchors(&self) -> Vec<LabelAnchor> {
        let (measurement, space) = (self.measurement(), self.measurement().layout.space());
        let rows = &measurement.rows;
        let mut wanted: Vec<RowIndex> = self.holders().into_iter().flatten().chain(self.selected).collect();
        wanted.extend(rows.indices().filter(|&row| measurement.change.touched.contains(&rows[row].name)).take(4));
        // Among many points, a node's first says little, and a crowd of such labels says less.
        if rows.len() <= if self.is_crowded() { 8 } else { MOST_NODES_IN_COLOUR } {
            wanted.extend(rows.indices());
        }
        let few = self
            .points()
            .filter(|points| points.count() <= MOST_LABELLED_POINTS.max(rows.len().min(MOST_NODES_IN_COLOUR)));
        let mut anchors: Vec<LabelAnchor> = Vec::new();
        for row in wanted {
            if anchors.iter().any(|anchor| anchor.row == row) {
                continue;
            }
            let own = few.into_iter().flat_map(Points::iter).filter(|point| RowIndex::of(point.node) == row);
            let count = anchors.len();
            anchors.extend(own.map(|point| LabelAnchor { row, turn: space.turn(point.position), point: Some(point) }));
            if anchors.len() == count {
                anchors.extend(measurement.home(row).map(|turn| LabelAnchor { row, turn, point: None }));
            }
        }
        anchors
    }

    fn forms(&self, anchor: &LabelAnchor, palette: Palette) -> Vec<Vec<Span<'static>>> {
        let (measurement, space) = (self.measurement(), self.measurement().layout.space());
        let row = &measurement.rows[anchor.row];
        let (hue, tag) = (palette.hue(&row.name), palette.tag(&row.name));
        let emphasis = if Some(anchor.row) == self.selected { Style::new().bold().underlined() } else { Style::new() };
        let (badge, style) = match row.presence {
            Presence::Live => (palette.badge(&row.name), hue.full),
            Presence::Down => {
                (Span::styled(format!("✗{tag} "), palette.theme.alarm().reversed()), palette.theme.alarm())
            }
            Presence::Drained => (Span::styled(format!("({tag})"), hue.full), hue.full),
            Presence::Removed => (palette.muted(format!("({tag})")), palette.theme.muted().crossed_out()),
        };
        let ordinal = anchor.point.filter(|_| self.has_extra_points()).map(|point| format!("_{}", point.ordinal + 1));
        let name = Span::styled(format!("{}{}", row.name, ordinal.unwrap_or_default()), style.patch(emphasis));
        let named =
            if name.content == tag { vec![badge.clone()] } else { vec![badge.clone(), " ".into(), name.clone()] };
        let at = anchor
            .point
            .filter(|_| space.is_small())
            .map(|point| [" ".into(), palette.muted(space.brief(point.position))]);
        let mut forms = Vec::new();
        forms.extend(at.clone().map(|at| [&named[..], &at].concat()));
        forms.extend(at.map(|at| [&[name.clone()][..], &at].concat()));
        forms.push(named);
        forms.extend(self.has_extra_points().then(|| vec![name]).filter(|_| anchor.point.is_some()));
        forms.push(vec![badge]);
        forms
    }

    pub fn widest_label(&self, palette: Palette) -> usize {
        // From the names alone, so that the ring keeps its size while the selection moves.
        let rows = self.measurement().rows.iter().take(MOST_NODES_IN_COLOUR);
        let position = if self.measurement().layout.space().is_small() { 5 } else { 0 };
        text::widest(rows.map(|row| format!(" {}  {}", palette.tag(&row.name), row.name))).max(11) + position
    }

    pub fn label_nodes(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) {
        let anchors = self.anchors();
        let label = |anchor: &LabelAnchor| Label {
            turn: anchor.turn,
            is_inside: false,
            clearance: 2.6,
            forms: self.forms(anchor, painter.palette),
        };
        let labels: Vec<Label> = anchors.iter().map(label).collect();
        for (anchor, placed) in anchors.iter().zip(placer.place_all(&labels, circle)) {
            let Some((cells, line)) = placed else { continue };
            painter.line(cells, 0, line);
            painter
                .targets
                .push((cells, self.handle(anchor.row, anchor.point.map_or(0, |point| point.ordinal), circle)));
        }
    }

    fn handle(&self, row: RowIndex, ordinal: u32, circle: Circle) -> Target {
        Target::Point { name: self.measurement().rows[row].name.clone(), ordinal, centre: RingCentre(circle.centre) }
    }

    /// Few points each get a glyph on the band. Of many, the selected node's get a tick outside it.
    pub fn draw_points(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer, dots: &mut Dots) {
        let (measurement, space) = (self.measurement(), self.measurement().layout.space());
        let Some(points) = self.points().filter(|points| points.count() <= MOST_TICKED_POINTS) else { return };
        let style_of =
            |point: Point, palette: Palette| palette.row_hue(measurement, Some(RowIndex::of(point.node))).full;
        if points.count() > MOST_ARCS_IN_COLOUR {
            // In a small cluster, the marks of what moved have that track.
            let has_track = !self.shows_change() || measurement.rows.len() > MOST_NODES_IN_COLOUR;
            let is_ticked =
                |point: &Point| !self.has_arcs() || (Some(RowIndex::of(point.node)) == self.selected && has_track);
            for point in points.iter().filter(is_ticked) {
                dots.plot(
                    circle.at(space.turn(point.position), circle.radius + 1.8),
                    style_of(point, painter.palette),
                    3,
                );
            }
            return;
        }
        for point in points.iter() {
            let (x, y) = circle.cell_on_band(space.turn(point.position));
            let (cell, style) = (Rect::new(x, y, 1, 1), style_of(point, painter.palette));
            let is_on_blocks = self.has_arcs() && !painter.palette.theme.is_ascii;
            painter.cell(
                cell.x,
                cell.y,
                if point.ordinal == 0 { '◆' } else { '◇' },
                if is_on_blocks { style.reversed() } else { style },
            );
            placer.reserve(cell);
            let grip = Rect::new(cell.x.saturating_sub(1), cell.y, 3, 1);
            painter.targets.push((grip, self.handle(RowIndex::of(point.node), point.ordinal, circle)));
        }
    }
}
