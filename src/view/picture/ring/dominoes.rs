//! A cascade as it went: from each node that failed to the one that then got its requests.

use super::{Ring, Station};
use crate::{
    drawing::{Drawing, Pen},
    view::picture::Subject,
};

impl Ring<'_> {
    /// Whether a cascade's requests go from node to node clockwise, as they do where each has one point and no cap.
    pub(super) fn has_dominoes(&self) -> bool {
        let Subject { cascade, followed, .. } = self.subject;
        let (layout, nodes) = (&self.subject.measurement().layout_before, self.subject.order.len());
        let has_one_point_each = layout.points().is_some_and(|points| points.count() <= nodes);
        let walks = layout.ring_shares().is_some() && !layout.has_caps() && layout.copies() == 1;
        cascade.is_some() && followed.is_none() && self.has_nodes_on_band && has_one_point_each && walks
    }

    pub(super) fn draw_dominoes(&self, stations: &[Station], drawing: &mut Drawing) {
        let (subject, mut has_arrows) = (self.subject, false);
        for (&giver, round) in stations.iter().filter_map(|it| Some((it, subject.round_of(it.row)?))) {
            let outlasts =
                |other: &&Station| subject.round_of(other.row).map_or(!subject.is_down(other.row), |its| its > round);
            let distance = |other: &Station| (other.turn.unwrap_or(0.0) - giver.turn.unwrap_or(0.0)).rem_euclid(1.0);
            if let Some(&taker) = stations.iter().filter(outlasts).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                // Each end is drawn towards the other, so that an arrow into a node stays clear of the one out of it.
                let aside = |station: Station, by: f64| Station {
                    at: self.circle.at(self.circle.turn_of(station.at) + by / self.circle.length()),
                    ..station
                };
                let by = (distance(&taker) * self.circle.length() / 8.0).min(1.8);
                let path = self.route([aside(giver, by), aside(taker, -by)], false);
                drawing.reserve_along(&path);
                drawing.line(path, Pen::ARROW.dashed(), subject.palette.theme.alarm());
                has_arrows = true;
            }
        }
        if has_arrows {
            let forms = ["requests, not data", "requests"].map(|words| subject.palette.muted(words));
            forms.into_iter().find_map(|words| drawing.write_near(self.circle.centre, 6.0, words));
        }
    }
}
