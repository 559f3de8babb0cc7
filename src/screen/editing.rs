//! Making edits, and taking them back.

use std::sync::Arc;

use super::{Explorer, keys::Tweak, ladder};
use crate::{
    analysis::Lab,
    edit::{Applied, Edit, NewNode},
    scenario::{Decimal, Name, Scenario},
    strategy,
};

/// An edit that waits its turn.
pub(super) enum Queued {
    Edit(Edit),
    /// A key, and the node that was selected then. What `+` means depends on the edits before it.
    Tweak(Tweak, Option<Name>),
}

impl Explorer {
    pub(super) fn submit(&mut self, edit: Edit) {
        self.queued.push_back(Queued::Edit(edit));
        self.apply_queued();
    }

    pub(super) fn tweak(&mut self, tweak: Tweak) {
        self.queued.push_back(Queued::Tweak(tweak, self.focus.selected.clone()));
        self.apply_queued();
    }

    /// Applies the waiting edits, up to one that needs the worker.
    pub(super) fn apply_queued(&mut self) {
        let is_waiting = self.scene.course.as_ref().is_some_and(|course| course.is_waiting);
        while let Some(queued) = self.queued.pop_front_if(|_| !is_waiting) {
            let edit = match queued {
                Queued::Edit(edit) => Ok(edit),
                Queued::Tweak(tweak, selected) => {
                    let selected = selected.filter(|name| self.scenario().node(name.as_str()).is_some());
                    edit_for(tweak, self.scenario(), selected.as_ref().or(self.focus.selected.as_ref()))
                }
            };
            match edit {
                Ok(edit @ Edit::Cascade(_)) => return self.queued.push_front(Queued::Edit(edit)),
                Ok(edit) => match edit.apply(self.scenario(), &mut Lab::default()) {
                    Ok(applied) if applied.scenario == *self.scenario() => self.tell(format!("It is already {edit}.")),
                    Ok(applied) => self.record(applied),
                    Err(error) => self.refuse(error),
                },
                Err(why) => self.refuse(why),
            }
        }
    }

    pub(super) fn record(&mut self, applied: Applied) {
        let before = self.scenario().clone();
        self.scene.history.push(applied);
        self.follow_edit(&before);
    }

    /// Points the screen at what has changed since `before`.
    pub(super) fn follow_edit(&mut self, before: &Arc<Scenario>) {
        let sequence = self.scene.history.sequence();
        self.focus.keep_selection(before, &sequence.start);
        self.focus
            .follow(sequence.edits.iter().rev().nth(1).map_or(&sequence.start, |it| &it.scenario), sequence.end());
        self.playback.play(&sequence);
    }

    pub(super) fn undo(&mut self) {
        let before = self.scenario().clone();
        if self.queued.pop_back().is_some() {
            self.tell("Took back the edit that was waiting.");
        } else if let Some(edit) = self.scene.history.undo().cloned() {
            self.follow_edit(&before);
            self.playback.play_undo();
            self.tell(format!("Undid '{edit}'."));
        } else if let Some(earlier) = self.earlier.pop() {
            self.swap_scene(earlier);
            self.tell("Back at the scene that was open before.");
        } else {
            self.tell("There is nothing to undo.");
        }
    }

    pub(super) fn redo(&mut self) {
        let before = self.scenario().clone();
        if self.queued.is_empty() && self.scene.history.redo().is_some() {
            self.follow_edit(&before);
        } else {
            self.tell("There is nothing to redo.");
        }
    }
}

/// The edit that a key stands for.
fn edit_for(tweak: Tweak, scenario: &Scenario, selected: Option<&Name>) -> Result<Edit, String> {
    let node = selected.and_then(|name| scenario.node(name.as_str())).ok_or("there is no node; press a to add one");
    Ok(match tweak {
        Tweak::Add => Edit::Add(NewNode { weight: usual_weight(scenario), ..NewNode::default() }),
        Tweak::Remove => Edit::Remove(vec![node?.name.clone()]),
        Tweak::Weight { up } => {
            let weights = strategy::of(scenario.strategy).weights;
            Edit::Weight(node?.name.clone(), ladder::weight(node?.weight, weights, up))
        }
        Tweak::Fail if node?.down => Edit::Recover(vec![node?.name.clone()]),
        Tweak::Fail => Edit::Fail(vec![node?.name.clone()]),
        Tweak::FailZone => {
            let node = node?;
            let zone =
                scenario.zones().into_iter().find(|zone| Some(&zone.name) == node.zone.as_ref() && zone.dc == node.dc);
            let zone =
                zone.ok_or_else(|| format!("{} is in no zone; the edit 'zone NAME Z' puts it in one", node.name))?;
            let members = zone.members.iter().map(|member| &scenario.nodes[member.get()]);
            match Name::new(&zone.label) {
                _ if members.clone().all(|node| node.down) => {
                    Edit::Recover(members.map(|node| node.name.clone()).collect())
                }
                Ok(label) if zone.label != zone.name.to_string() => Edit::FailZone(label),
                _ => Edit::FailZone(zone.name),
            }
        }
        Tweak::Cascade => Edit::Cascade(node?.name.clone()),
        Tweak::Vnodes { up } => Edit::Vnodes(ladder::count(scenario.vnodes, up)),
        Tweak::Keys { up } => Edit::Keys(ladder::count(scenario.keys.most(), up)),
        Tweak::Limit { up } => Edit::Limit(ladder::limit(scenario.limit, up)),
        Tweak::Strategy(strategy) => Edit::Strategy(strategy),
    })
}

/// Among nodes that all weigh 100, a new one of weight 1 would show nothing. `None` is the default weight.
fn usual_weight(scenario: &Scenario) -> Option<Decimal> {
    let mut weights: Vec<Decimal> = scenario.live().map(|(_, node)| node.weight).collect();
    weights.sort_unstable();
    let median = weights.get(weights.len() / 2).copied().filter(|_| !weights.contains(&scenario.default_weight))?;
    strategy::of(scenario.strategy).weights.check(scenario.strategy, median).is_ok().then_some(median)
}
