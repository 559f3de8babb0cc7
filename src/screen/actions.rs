//! What each action does.

use super::{
    Errand, Explorer, Purpose, Zoom,
    jobs::{Answer, Task},
    keys::{Action, Scope},
    overlay::{Overlay, Picker},
};
use crate::{
    analysis::{
        Metric, Presence,
        sweep::{Axis, SweepFigure},
    },
    file::{Source, presets},
    lesson::View,
};

impl Explorer {
    /// The scopes whose keys apply now, innermost first.
    pub(super) fn scopes(&self) -> Vec<Scope> {
        if let Some(overlay) = &self.overlay {
            return vec![overlay.scope()];
        }
        let (course, view) = (self.scene.course.as_ref(), self.focus.view);
        let scopes = [
            (Scope::Question, course.is_some_and(|course| course.cue.is_asking)),
            (Scope::Zoomed, view == View::Explore && self.focus.zoom.is_some()),
            (Scope::Lesson, course.is_some()),
            (Scope::Flows, view == View::Flows),
            (Scope::Sweep, view == View::Sweep),
            (Scope::Scene, true),
        ];
        scopes.into_iter().filter(|(_, applies)| *applies).map(|(scope, _)| scope).collect()
    }

    pub(super) fn act(&mut self, action: Action) -> Option<Errand> {
        self.notice = None;
        self.mouse.let_go();
        match action {
            Action::Tweak(tweak) => self.tweak(tweak),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::Replay => self.replay(),
            Action::Move(by) if self.overlay.is_some() => return self.move_in_overlay(by),
            Action::Move(by) => self.move_selection(by),
            Action::Step(by) => {
                self.focus.steps_back = stepped(self.focus.steps_back, -by, self.scene.history.present() + 1);
            }
            Action::ScrollKeys(by) => self.scroll_moved_keys(by),
            Action::Zoom { closer } => self.zoom(closer),
            Action::Pan(by) => {
                self.focus
                    .zoom
                    .iter_mut()
                    .for_each(|zoom| zoom.centre = (zoom.centre + by as f64 * zoom.width() / 4.0).rem_euclid(1.0));
            }
            Action::CycleView(by) => self.focus.view = cycled(&View::ALL, self.focus.view, by),
            Action::Show(view) => self.focus.view = view,
            Action::CycleBars => self.cycle_bars(),
            Action::ToggleOrder => self.focus.fullest_first ^= true,
            Action::ToggleBaseline => self.toggle_baseline(),
            Action::CycleAxis => self.focus.axis = cycled(&Axis::ALL, self.focus.axis, 1),
            Action::CycleFigure => self.focus.figure = cycled(&SweepFigure::ALL, self.focus.figure, 1),
            Action::Prompt(subject) => self.open_prompt(subject),
            Action::ListStrategies => self.overlay = Some(Overlay::Strategies(self.scenario().strategy)),
            Action::Pick => {
                self.overlay = Some(Overlay::Picker(Picker::new()));
                return Some(Errand::ListFiles);
            }
            Action::Reload => match self.scene.source.clone() {
                Some(source) if source.can_reload() => return Some(Errand::Load(source, Purpose::Reload)),
                _ => self.refuse("this scene did not come from a file, so there is nothing to reload"),
            },
            Action::Tour => return Some(Errand::Load(Source::Preset(presets::TOUR), Purpose::Open)),
            Action::Help => self.overlay = Some(Overlay::Help { scroll: 0 }),
            Action::Next => return self.next_cue(),
            Action::Back => self.previous_cue(),
            Action::Choose(choice) => self.choose(choice),
            Action::Accept => return self.accept_overlay(),
            Action::Complete => self.complete(),
            Action::ToggleCompared => self.toggle_compared(),
            Action::Close => self.close(),
            Action::ToggleMouse => {
                self.mouse.is_captured ^= true;
                self.tell(if self.mouse.is_captured {
                    "The mouse selects and drags nodes."
                } else {
                    "The mouse is free to select text. Press m to take it back."
                });
                return Some(Errand::CaptureMouse(self.mouse.is_captured));
            }
            Action::Repaint => return Some(Errand::Repaint),
            Action::Suspend => return Some(Errand::Suspend),
            Action::Quit => return Some(Errand::Quit),
        }
        None
    }

    pub(super) fn can_close(&self) -> bool {
        self.focus.view == View::Explore && (self.focus.query.is_some() || self.focus.zoom.is_some())
    }

    /// Closes the innermost thing that is open. A lesson is never one of them.
    fn close(&mut self) {
        if self.overlay.take().is_some() {
            return;
        }
        if self.playback.is_playing() {
            self.playback.stop();
        } else if !self.can_close() {
            self.focus.view = View::Explore;
            return;
        }
        if self.focus.zoom.take().is_none() {
            self.focus.query = None;
        }
    }

    fn replay(&mut self) {
        let sequence = self.scene.history.sequence();
        if sequence.edits.is_empty() {
            return self.tell("Nothing has moved yet. Press a to add a node.");
        }
        (self.focus.view, self.focus.is_on_change) = (View::Explore, true);
        self.playback.replay(&sequence);
    }

    /// In the order of the bars. One step past an end comes round to the other.
    fn move_selection(&mut self, by: isize) {
        let scenario = self.scene.history.scenario();
        let shown = self.shown.as_ref().map(|shown| &shown.outcome.measurement);
        let names: Vec<_> = match shown.filter(|shown| std::sync::Arc::ptr_eq(shown.scenario(), scenario)) {
            Some(shown) => {
                let rows = self.focus.row_order(shown).into_iter().map(|row| &shown.rows[row]);
                rows.filter(|row| row.presence != Presence::Removed).map(|row| &row.name).collect()
            }
            None => scenario.nodes.iter().map(|node| &node.name).collect(),
        };
        let Some(place) = names.iter().position(|name| Some(*name) == self.focus.selected.as_ref()) else { return };
        self.focus.select(names[stepped_round(place, by, names.len())].clone());
    }

    fn scroll_moved_keys(&mut self, by: isize) {
        if let Some((_, Ok(Answer::MovedKeys(keys)))) = self.answers.latest(&Task::MovedKeys) {
            self.focus.moved_keys_scroll = stepped(self.focus.moved_keys_scroll, by, keys.len());
        }
    }

    /// Starts at the key that was looked up, or else at the selected node.
    pub(super) fn zoom(&mut self, closer: bool) {
        let Some(measurement) = self.shown.as_ref().map(|shown| &shown.outcome.measurement) else { return };
        let space = measurement.layout.space();
        let start = || {
            let home = || measurement.home(measurement.row_named(self.focus.selected.as_ref()?.as_str())?);
            self.lookup().map(|lookup| space.turn(lookup.position)).or_else(home).unwrap_or(0.0)
        };
        let zoom = self.focus.zoom.unwrap_or_else(|| Zoom { centre: start(), level: 0 });
        // Past this, a stretch would hold next to nothing.
        let things = (measurement.keys + measurement.layout.table_size() as u64) as f64;
        let has_depth = zoom.width() * things.min(space.size() as f64 / 4.0) > 2.0 || zoom.level == 0;
        let level = if closer { zoom.level + u32::from(has_depth) } else { zoom.level.saturating_sub(1) };
        (self.focus.zoom, self.focus.view) = ((level > 0).then_some(Zoom { level, ..zoom }), View::Explore);
    }

    fn cycle_bars(&mut self) {
        let now = self.shown.as_ref().map_or(Metric::Keys, |shown| self.focus.metric(&shown.outcome.measurement));
        self.focus.bars = Some(cycled(&Metric::ALL, now, 1));
    }

    fn toggle_baseline(&mut self) {
        let history = &mut self.scene.history;
        let step = history.present().saturating_sub(self.focus.steps_back);
        history.set_baseline(Some(step).filter(|&step| history.baseline() != Some(step)));
        self.focus.moved_keys_scroll = 0;
        self.playback.stop();
    }
}

fn cycled<T: Copy + PartialEq>(all: &[T], value: T, by: isize) -> T {
    all[stepped_round(all.iter().position(|known| *known == value).unwrap_or(0), by, all.len())]
}

/// A place in a list of `count`, moved `by` but no further than its ends.
pub(super) fn stepped(place: usize, by: isize, count: usize) -> usize {
    place.saturating_add_signed(by).min(count.saturating_sub(1))
}

/// As [`stepped`], but a single step goes round from one end to the other.
pub(super) fn stepped_round(place: usize, by: isize, count: usize) -> usize {
    if by.abs() == 1 { (place + count).saturating_add_signed(by) % count.max(1) } else { stepped(place, by, count) }
}
