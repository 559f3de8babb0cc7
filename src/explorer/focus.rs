//! What the user is looking at. None of it changes a placement.

use std::{cell::LazyCell, cmp::Reverse, sync::Arc};

use rustc_hash::FxHashMap;

use super::cursor::stepped_round;
use crate::{
    analysis::{
        Difference, Measurement, Metric, Presence, Query, RowIndex,
        sweep::{Axis, SweepFigure},
    },
    lesson::{Look, Pane, View},
    scenario::{Name, Position, Scenario, Space, Strategy},
    strategy::{self, hooks},
};

#[derive(Clone, Debug)]
pub struct Focus {
    pub view: View,
    /// `None` only if there are no nodes.
    pub selected: Option<Name>,
    /// Whether what moved stands out, as it does from an edit until the user selects a node.
    pub highlights_moves: bool,
    pub query: Option<Query>,
    pub zoom: Option<Zoom>,
    /// `None` leaves it to the scene.
    pub bars: Option<Metric>,
    pub fullest_first: bool,
    /// The panels that a lesson's step is about; `None` is all.
    pub panels: Option<Vec<Pane>>,
    /// Whether the picture and its sentence have the whole window.
    pub is_presenting: bool,
    pub compared: Vec<Strategy>,
    /// In Flows: the step of the history under the cursor, counted back from the present.
    pub steps_back: usize,
    pub moved_keys_scroll: usize,
    pub axis: Axis,
    pub figure: SweepFigure,
}

impl Focus {
    pub fn on(scenario: &Scenario) -> Self {
        Self {
            view: View::Explore,
            selected: scenario.nodes.get(0).map(|node| node.name.clone()),
            highlights_moves: false,
            query: None,
            zoom: None,
            bars: None,
            fullest_first: false,
            panels: None,
            is_presenting: false,
            compared: Strategy::CLASSIC.into(),
            steps_back: 0,
            moved_keys_scroll: 0,
            axis: Axis::default(),
            figure: SweepFigure::default(),
        }
    }

    pub fn look(&self) -> Look {
        let (key, strategies) = (self.query.as_ref().map(Query::as_typed), self.compared.clone());
        Look {
            view: self.view,
            node: None,
            key,
            bars: self.bars,
            panels: self.panels.clone(),
            strategies,
            against: Some(self.axis),
            figure: Some(self.figure),
        }
    }

    pub fn look_at(&mut self, look: &Look) {
        (self.view, self.bars, self.zoom) = (look.view, look.bars, None);
        self.panels.clone_from(&look.panels);
        self.query = look.key.as_ref().and_then(|key| key.parse().ok());
        self.compared = if look.strategies.is_empty() { Strategy::CLASSIC.into() } else { look.strategies.clone() };
        (self.axis, self.figure) = (look.against.unwrap_or_default(), look.figure.unwrap_or_default());
        if let Some(node) = &look.node {
            self.select(node.clone());
        }
    }

    pub fn shows(&self, pane: Pane) -> bool {
        !self.is_presenting && self.panels.as_ref().is_none_or(|panels| panels.contains(&pane))
    }

    /// While a question is open, a lookup or another view could give it away.
    pub fn hide_answers(&mut self) {
        (self.view, self.query) = (View::Explore, None);
    }

    pub fn select(&mut self, name: Name) {
        (self.selected, self.highlights_moves) = (Some(name), false);
    }

    /// Selects the node that an edit was about.
    pub fn follow(&mut self, before: &Scenario, after: &Scenario) {
        let difference = Difference::between(before, after);
        if let Some((_, name)) = difference.nodes.iter().find(|(_, name)| after.node(name.as_str()).is_some()) {
            self.selected = Some(name.clone());
        }
        self.keep_selection(before, after);
        (self.highlights_moves, self.steps_back, self.moved_keys_scroll) = (true, 0, 0);
    }

    /// If the selected node is gone, selects the one that took its place in the list.
    pub fn keep_selection(&mut self, before: &Scenario, after: &Scenario) {
        let place = |scenario: &Scenario| scenario.nodes.iter().position(|it| Some(&it.name) == self.selected.as_ref());
        let place = place(after).or(place(before)).unwrap_or(0);
        self.selected = after.nodes.get(place).or(after.nodes.iter().next_back()).map(|node| node.name.clone());
    }

    /// Moves the selection in the order of the bars. One step past an end comes round to the other.
    pub fn move_selection(&mut self, by: isize, scenario: &Arc<Scenario>, measurement: Option<&Measurement>) {
        let names: Vec<&Name> = match measurement.filter(|measurement| Arc::ptr_eq(measurement.scenario(), scenario)) {
            Some(measurement) => {
                let rows = self.row_order(measurement).into_iter().map(|row| &measurement.rows[row]);
                rows.filter(|row| row.presence != Presence::Removed).map(|row| &row.name).collect()
            }
            None => scenario.nodes.iter().map(|node| &node.name).collect(),
        };
        if let Some(place) = names.iter().position(|name| Some(*name) == self.selected.as_ref()) {
            self.select(names[stepped_round(place, by, names.len())].clone());
        }
    }

    pub fn selected_row(&self, measurement: &Measurement) -> Option<RowIndex> {
        measurement.row_named(self.selected.as_ref()?.as_str())
    }

    /// Zooms in or out by one level. The first level is centred on `centre_on`, or else on the selected node.
    pub fn zoom_by_one(&mut self, closer: bool, measurement: &Measurement, centre_on: Option<Position>) {
        let space = measurement.layout.space();
        let zoom = self.zoom.unwrap_or_else(|| {
            let home = self.selected_row(measurement).and_then(|row| measurement.home(row));
            Zoom { centre: centre_on.map(|position| space.turn(position)).or(home).unwrap_or(0.0), level: 0 }
        });
        // Past this, a stretch would hold next to nothing.
        let things = (measurement.keys + measurement.layout.table_size() as u64) as f64;
        let has_depth = zoom.width() * things.min(space.size() as f64 / 4.0) > 2.0 || zoom.level == 0;
        let level = if closer { zoom.level + u32::from(has_depth) } else { zoom.level.saturating_sub(1) };
        (self.zoom, self.view) = ((level > 0).then_some(Zoom { level, ..zoom }), View::Explore);
    }

    /// Moves the zoomed stretch by quarters of its width.
    pub fn pan(&mut self, quarters: isize) {
        if let Some(zoom) = &mut self.zoom {
            zoom.centre = (zoom.centre + quarters as f64 * zoom.width() / 4.0).rem_euclid(1.0);
        }
    }

    /// Whether a lookup or the zoom is on screen.
    pub fn can_close(&self) -> bool {
        self.view == View::Explore && (self.query.is_some() || self.zoom.is_some())
    }

    /// The strategies to set side by side, which include the present one. Explore has none for a real system,
    /// whose user cannot switch to them.
    pub fn strategies_to_compare(&self, scenario: &Scenario) -> Vec<Strategy> {
        let chosen = match self.view {
            View::Compare => &self.compared[..],
            _ if strategy::is_real_system(scenario) => return Vec::new(),
            _ if !self.shows(Pane::Strategies) || scenario.nodes.is_empty() => return Vec::new(),
            _ => &Strategy::CLASSIC,
        };
        chosen.iter().copied().chain(Some(scenario.strategy).filter(|present| !chosen.contains(present))).collect()
    }

    pub fn toggle_compared(&mut self, strategy: Strategy) {
        match self.compared.iter().position(|&compared| compared == strategy) {
            Some(place) => _ = self.compared.remove(place),
            None => self.compared.push(strategy),
        }
    }

    pub fn metric(&self, measurement: &Measurement) -> Metric {
        self.bars.unwrap_or(measurement.natural_metric())
    }

    /// The rows in the order of the bars: by zone and as listed, or fullest first.
    pub fn row_order(&self, measurement: &Measurement) -> Vec<RowIndex> {
        let (rows, metric) = (&measurement.rows, self.metric(measurement));
        let mut order: Vec<RowIndex> = rows.indices().collect();
        if self.fullest_first {
            let fullness = |row: RowIndex| measurement.fullness(&rows[row], metric).map(f64::to_bits);
            // The bits of floats from 0 up sort as the floats do.
            order.sort_by_cached_key(|&row| Reverse(fullness(row)));
            return order;
        }
        let mut zone_of = vec![usize::MAX; rows.len()];
        for (number, zone) in measurement.scenario().zones().iter().enumerate() {
            zone.members.iter().for_each(|member| zone_of[member.get()] = number);
        }
        // A removed node keeps its place for one more screen, so that the bars do not jump.
        let place = |row: RowIndex| match rows[row].was {
            Some(was) => was.get(),
            None => rows.len() + row.get(),
        };
        // A replica stands under its master.
        let masters = LazyCell::new(|| rows.indices().map(|row| (&rows[row].name, row)).collect::<FxHashMap<_, _>>());
        let master_row = |node| masters.get(hooks::master_of(node)?).copied();
        let leaders: Vec<Option<RowIndex>> = measurement.scenario().nodes.iter().map(master_row).collect();
        let leader = |row: RowIndex| leaders.get(row.get()).copied().flatten().unwrap_or(row);
        order.sort_by_cached_key(|&row| {
            (
                zone_of[leader(row).get()],
                place(leader(row)),
                rows[row].presence == Presence::Removed,
                leader(row) != row,
            )
        });
        order
    }
}

/// A stretch of the ring, unrolled. It is kept in turns, so that it outlasts a switch to another ring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    pub centre: f64,
    /// From 1. Each level shows a quarter of the one before.
    pub level: u32,
}

impl Zoom {
    /// The part of a turn that it shows.
    pub fn width(self) -> f64 {
        0.25f64.powi(self.level as i32)
    }

    /// Where it begins, which may be before the top.
    pub fn start(self) -> f64 {
        self.centre - self.width() / 2.0
    }

    /// Its first and last position.
    pub fn ends(self, space: Space) -> (Position, Position) {
        let first = space.at_turn(self.start());
        let count = (self.width() * space.size() as f64).floor().max(1.0);
        (first, space.offset(first, count as i128 - 1))
    }
}
