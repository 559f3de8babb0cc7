//! Dragging a node's point round the ring.

use ratatui::layout::Position as Cell;

use super::{screen_map::RingCentre, workspace::Workspace};
use crate::{
    edit::{Edit, TypedPosition},
    scenario::{Name, Space},
    strategy,
};

/// A point that the mouse holds.
pub struct Drag {
    name: Name,
    ordinal: usize,
    /// The node's first points, through the one that is held.
    pins: Vec<TypedPosition>,
    centre: RingCentre,
    space: Space,
    /// The step of the history at which the drag began. The whole drag is one step on from it.
    step: usize,
}

impl Drag {
    /// Takes hold of a point, unless the picture is out of date.
    pub fn start(name: &Name, ordinal: usize, centre: RingCentre, workspace: &Workspace) -> Option<Self> {
        let measurement = workspace.figures.measurement().filter(|_| !workspace.is_stale())?;
        let (scenario, space) = (measurement.scenario(), measurement.layout.space());
        let index = scenario.find(name.as_str()).ok()?;
        let pinned = (strategy::of(scenario.strategy).pins.lost_on_set)(&scenario.nodes[index]);
        let mut pins: Vec<TypedPosition> = pinned.iter().map(|&pin| space.number(pin)).collect();
        pins.resize(pins.len().max(ordinal + 1), 0);
        // Pins are a node's first points, so those before the one that is held get pinned where they are.
        if let Some(points) = measurement.layout.points().filter(|_| ordinal > 0) {
            for point in points.iter().filter(|point| point.node.get() == index && (point.ordinal as usize) < ordinal) {
                pins[point.ordinal as usize] = space.number(point.position);
            }
        }
        Some(Self { name: name.clone(), ordinal, pins, centre, space, step: workspace.document.history.present() })
    }

    pub fn move_to(&mut self, cell: Cell, workspace: &mut Workspace) {
        let strategy = workspace.scenario().strategy;
        if workspace.is_busy() {
            return;
        }
        if !strategy::of(strategy).heeds_pins {
            return workspace.refuse(format!("{strategy} does not let you place a node; press 2 for ring"));
        }
        let turn = self.centre.turn_towards(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5);
        self.pins[self.ordinal] = self.space.number(self.space.at_turn(turn));
        if workspace.document.history.present() > self.step {
            workspace.document.history.undo();
        }
        workspace.submit(Edit::Move(self.name.clone(), self.pins.clone()));
        // The bars follow the hand, with no glide.
        workspace.playback.stop();
    }
}
