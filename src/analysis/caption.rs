//! What just happened, in plain words. Each sentence is worked out from the figures, so it holds whatever the edit.

use super::{
    Difference, Flow, Measurement, Metric, Movement, Outcome, Presence, RowIndex,
    format::{counted, grouped, nodes, part, percent, times},
    warning,
};
use crate::{
    scenario::{NodeIndex, Strategy},
    strategy::{self, Weights},
};

/// The words that go with an outcome.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    /// What the change did or, with no change, how things stand.
    pub story: String,
    /// Where an edit did nothing: a strategy under which it would count.
    pub cure: Option<Strategy>,
    /// What is wrong or surprising, most serious first.
    pub warnings: Vec<String>,
}

impl Caption {
    pub(super) fn of(outcome: &Outcome) -> Self {
        let measurement = &outcome.measurement;
        let (story, cure) = match &measurement.movement {
            _ if measurement.keys == 0 => ("There are no keys to place.".into(), None),
            None => (describe_loads(outcome), None),
            Some(movement) => {
                let difference = measurement.change.difference();
                match ignored_edit(&difference).filter(|_| movement.moved == 0) {
                    Some((why, cure)) => (format!("Nothing moved: {} {why}.", difference.after.strategy), Some(cure)),
                    None => (describe_change(outcome, movement, &difference), None),
                }
            }
        };
        Self { story, cure, warnings: warning::all(outcome) }
    }
}

/// Why the strategy has no use for what was edited, and which classic one has.
fn ignored_edit(difference: &Difference) -> Option<(&'static str, Strategy)> {
    let Difference { before, after, .. } = difference;
    let spec = strategy::of(after.strategy);
    let weighted = if spec.heeds_limit() { Strategy::BoundedVnodes } else { Strategy::Vnodes };
    if !difference.reweighted.is_empty() && spec.weights == Weights::Ignored {
        let why = if spec.heeds_pins { "gives each node one point, whatever its weight" } else { "ignores weights" };
        Some((why, weighted))
    } else if before.vnodes != after.vnodes && !spec.heeds_vnodes {
        Some(("takes no number of vnodes", weighted))
    } else if before.limit != after.limit && !spec.heeds_limit() {
        Some(("has no cap on loads", if spec.heeds_vnodes { Strategy::BoundedVnodes } else { Strategy::Bounded }))
    } else if !difference.repinned.is_empty() && !spec.heeds_pins {
        Some(("does not let you place a node", Strategy::Ring))
    } else {
        None
    }
}

/// How things stand, with no reference to an edit.
fn describe_loads(outcome: &Outcome) -> String {
    let measurement = &outcome.measurement;
    let Some((fullest, peak)) = measurement.fullest(Metric::Copies) else { return String::new() };
    let ring_share = measurement.row_named(fullest.name.as_str()).and_then(|row| measurement.ring_share(row));
    let walked: u64 = outcome.spills.iter().filter(|flow| flow.to().is_some()).map(|flow| flow.keys()).sum();
    let reason = match ring_share {
        _ if walked > 0 => format!("; {} found a node full and walked on", counted(walked, "key")),
        Some(share) if !measurement.has_copies() => format!("; it owns {} of the ring", percent(share)),
        _ => String::new(),
    };
    let held = measurement.copies_in_words(fullest.now.copies);
    format!("The fullest node is {}, with {held}, {} its fair share{reason}.", fullest.name, times(Some(peak)))
}

fn describe_change(outcome: &Outcome, movement: &Movement, difference: &Difference) -> String {
    let measurement = &outcome.measurement;
    let Difference { before, after, .. } = difference;
    let mut edited: Vec<_> = difference.nodes().collect();
    edited.dedup();
    let only_nodes = difference.settings().is_empty() && !edited.is_empty();
    let moved = measurement.copies_in_words(movement.moved);
    let moved_percent = movement.percent(movement.moved as f64);
    match (movement.between_others, &edited[..]) {
        _ if before.skew != after.skew && !measurement.has_even_requests && movement.moved == 0 => {
            let peaks = [Metric::Requests, Metric::Copies].map(|metric| times(measurement.peak(metric)));
            format!(
                "No key moved, but the busiest node now serves {} its fair share; the fullest holds {}.",
                peaks[0], peaks[1]
            )
        }
        _ if movement.moved == 0 && (before.keys != after.keys || before.skew != after.skew) => describe_loads(outcome),
        _ if movement.moved == 0 && before.headroom != after.headroom => {
            format!("In a cascade, a node now bears {}× its fair share of the requests.", after.headroom)
        }
        _ if movement.moved == 0 => format!("Nothing moved. {}", describe_loads(outcome)),
        _ if measurement.placed.keys == 0 => format!("{moved} had nowhere to go."),
        _ if only_nodes && !difference.promoted.is_empty() && edited.len() == 2 * difference.promoted.len() => {
            format!("{moved} ({moved_percent}) changed master, and none had to be copied.")
        }
        (Some(others @ 1..), _) if only_nodes => {
            let why = strategy::of(after.strategy).why_others_move;
            let why = if measurement.has_copies() && why.is_empty() {
                "copies are shared out anew among the zones"
            } else {
                why
            };
            let ideal = movement.percent(movement.ideal);
            let colon = if why.is_empty() { "" } else { ": " };
            format!(
                "{moved} moved ({moved_percent}, where {ideal} would do), {} of them between other nodes{colon}{why}.",
                grouped(others)
            )
        }
        (_, [name]) if only_nodes => match measurement.row_named(name.as_str()) {
            Some(row) => one_node(measurement, movement, row),
            None => String::new(),
        },
        _ if only_nodes => {
            format!("{moved} moved ({moved_percent}), all to or from {}. {}", nodes(&edited), peak_change(measurement))
        }
        _ if before.strategy != after.strategy => {
            let (from, to) = (before.strategy, after.strategy);
            format!("Going from {from} to {to} moved {moved} ({moved_percent}). {}", peak_change(measurement))
        }
        _ if before.replicas < after.replicas => format!("{moved} had to be made. {}", peak_change(measurement)),
        _ => format!("{moved} moved ({moved_percent}). {}", peak_change(measurement)),
    }
    .trim_end()
    .to_owned()
}

fn peak_change(measurement: &Measurement) -> String {
    let metric = if measurement.layout.caps_requests() { Metric::Requests } else { Metric::Copies };
    let which = metric.superlative();
    match (measurement.peak_before(metric).map(Some).map(times), measurement.peak(metric).map(Some).map(times)) {
        (Some(before), Some(now)) if before != now => {
            format!("The {which} node went from {before} to {now} its fair share.")
        }
        (_, Some(now)) => format!("The {which} node has {now} its fair share."),
        (_, None) => String::new(),
    }
}

/// An edit of one node, where every move is to or from it.
fn one_node(measurement: &Measurement, movement: &Movement, row: RowIndex) -> String {
    let name = &measurement.rows[row].name;
    let partners = |ends: fn(&Flow) -> [Option<RowIndex>; 2]| {
        let flows = movement.flows.iter().filter(|flow| ends(flow)[0] == Some(row));
        let names: Vec<_> = flows.clone().filter_map(|flow| Some(&measurement.rows[ends(flow)[1]?].name)).collect();
        (flows.filter(|flow| ends(flow)[1].is_some()).map(|flow| flow.keys()).sum::<u64>(), names)
    };
    let (taken, givers) = partners(|flow| [flow.to(), flow.from()]);
    let (given, takers) = partners(|flow| [flow.from(), flow.to()]);
    let others =
        measurement.rows.iter().enumerate().filter(|(other, it)| *other != row && it.presence == Presence::Live);
    let others = others.count();
    let whom =
        |names: &[_]| if names.len() == others && others > 2 { format!("all {others} others") } else { nodes(names) };
    let closing = if givers.len() + takers.len() < others { "No other node noticed." } else { "Nothing else moved." };
    let [taken_words, given_words] = [taken, given].map(|count| measurement.copies_in_words(count));
    let is_new = measurement.rows[row].before.copies == 0;
    let points =
        measurement.layout.points().filter(|_| measurement.layout.ring_shares().is_some() && !measurement.has_copies());
    let own_points = points.map_or(0, |points| points.iter().filter(|point| point.node == NodeIndex::new(row)).count());
    match (&givers[..], &takers[..]) {
        _ if taken + given < movement.moved
            && measurement.rows[row].now.copies > measurement.rows[row].before.copies =>
        {
            format!("{name} took {}, some of which had no place before.", measurement.copies_in_words(movement.moved))
        }
        ([], []) => format!("{name}'s {} had nowhere to go.", measurement.copies_in_words(movement.moved)),
        ([source], []) if is_new && own_points == 1 => {
            format!("{name} took the arc behind it: {taken_words}, all from {source}. {closing}")
        }
        (_, []) if is_new && own_points > 1 => {
            format!(
                "{name}'s {} each took a sliver: {taken_words} from {}. {closing}",
                counted(own_points as u64, "point"),
                whom(&givers)
            )
        }
        (_, []) => format!("{name} took {taken_words} from {}. {closing}", whom(&givers)),
        ([], [heir]) if measurement.rows[row].now.copies == 0 && taken + given == movement.moved => {
            let load = measurement
                .row_named(heir.as_str())
                .and_then(|row| measurement.fullness(&measurement.rows[row], Metric::Copies));
            format!(
                "{heir} alone took over {name}'s {given_words}, and now has {} its fair share. {closing}",
                times(load)
            )
        }
        ([], [_, _, ..]) if measurement.rows[row].now.copies == 0 => {
            let most = movement.flows.iter().find(|flow| flow.to().is_some()).map_or(0, |flow| flow.keys());
            format!(
                "{name}'s {given_words} went to {}; the largest part was {}. {closing}",
                whom(&takers),
                percent(part(most, given))
            )
        }
        ([], _) => format!("{name} gave {given_words} to {}. {closing}", whom(&takers)),
        _ => format!("{name} gave {given_words} to {} and took {taken_words} from {}.", whom(&takers), whom(&givers)),
    }
}
