//! Clicking and dragging.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position as Cell;

use super::{
    Errand, Explorer,
    draw::{Circle, Target},
    keys::Action,
};
use crate::{
    edit::{Edit, TypedPosition},
    lesson::View,
    scenario::{Name, Space},
    strategy,
};

pub(super) struct Mouse {
    pub is_captured: bool,
    grip: Option<Grip>,
}

/// A point that the mouse holds.
struct Grip {
    name: Name,
    ordinal: usize,
    /// The node's first points, through the one that is held.
    pins: Vec<TypedPosition>,
    circle: Circle,
    space: Space,
    /// The step of the history at which the drag began. The whole drag is one step on from it.
    step: usize,
}

impl Mouse {
    pub fn new(is_captured: bool) -> Self {
        Self { is_captured, grip: None }
    }

    pub fn let_go(&mut self) {
        self.grip = None;
    }
}

impl Explorer {
    pub(super) fn point(&mut self, event: MouseEvent) -> Option<Errand> {
        let cell = Cell::new(event.column, event.row);
        let scrolls_keys = self.overlay.is_none() && self.focus.view == View::Flows;
        let wheel = |by| if scrolls_keys { Action::ScrollKeys(3 * by) } else { Action::Move(by) };
        match event.kind {
            MouseEventKind::ScrollUp => return self.act(wheel(-1)),
            MouseEventKind::ScrollDown => return self.act(wheel(1)),
            MouseEventKind::Down(MouseButton::Left) => return self.click(cell),
            MouseEventKind::Drag(MouseButton::Left) => self.drag(cell),
            MouseEventKind::Up(_) => self.mouse.let_go(),
            _ => {}
        }
        None
    }

    fn click(&mut self, cell: Cell) -> Option<Errand> {
        self.mouse.let_go();
        // Drawing is a pure function, so drawing again tells what is under the mouse.
        match self.target_at(cell)? {
            Target::Action(action) => return self.act(action),
            Target::Node(name) => self.select_by_mouse(name),
            Target::Point { name, ordinal, circle } => {
                self.mouse.grip = self.grip(&name, ordinal as usize, circle);
                self.select_by_mouse(name);
            }
        }
        None
    }

    fn select_by_mouse(&mut self, name: Name) {
        if self.scenario().node(name.as_str()).is_some() {
            self.notice = None;
            self.focus.select(name);
        }
    }

    fn grip(&self, name: &Name, ordinal: usize, circle: Circle) -> Option<Grip> {
        let measurement = &self.shown.as_ref().filter(|_| !self.is_stale())?.outcome.measurement;
        let (space, index) = (measurement.layout.space(), measurement.scenario().find(name.as_str()).ok()?);
        let pinned =
            (strategy::of(measurement.scenario().strategy).pins.replaced_by_set)(&measurement.scenario().nodes[index]);
        let mut pins: Vec<TypedPosition> = pinned.iter().map(|&pin| space.number(pin)).collect();
        pins.resize(pins.len().max(ordinal + 1), 0);
        // Pins are a node's first points, so those before the one that is held get pinned where they are.
        let points = measurement.layout.points().filter(|_| ordinal > 0).into_iter().flat_map(strategy::Points::iter);
        for point in points.filter(|point| point.node.get() == index && (point.ordinal as usize) < ordinal) {
            pins[point.ordinal as usize] = space.number(point.position);
        }
        Some(Grip { name: name.clone(), ordinal, pins, circle, space, step: self.scene.history.present() })
    }

    fn drag(&mut self, cell: Cell) {
        let strategy = self.scenario().strategy;
        let Some(grip) = self.mouse.grip.as_mut().filter(|_| self.queued.is_empty()) else { return };
        if !strategy::of(strategy).heeds_pins {
            return self.refuse(format!("{strategy} does not let you place a node; press 2 for ring"));
        }
        let (turn, _) = grip.circle.polar(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5);
        grip.pins[grip.ordinal] = grip.space.number(grip.space.at_turn(turn));
        let edit = Edit::Move(grip.name.clone(), grip.pins.clone());
        if self.scene.history.present() > grip.step {
            self.scene.history.undo();
        }
        self.submit(edit);
        // The bars follow the hand, with no glide.
        self.playback.stop();
    }
}
