//! What is wrong or surprising about a placement, in plain words.

use super::{
    Difference, Measurement, Metric, Outcome, Presence,
    format::{agree, capitalised, counted, grouped, part, percent, times},
};
use crate::{
    scenario::Zone,
    strategy::{self, Weights},
};

/// Most serious first.
pub(super) fn all(outcome: &Outcome) -> Vec<String> {
    let measurement = &outcome.measurement;
    let (before, after) = (&measurement.change.before, measurement.scenario());
    let zones = after.zones();
    let warnings = [
        unplaced(measurement),
        damage(measurement),
        (strategy::of(after.strategy).remark)(before, after),
        shortfall(measurement),
        unequal_zones(measurement, &zones),
        peak_among_peers(measurement),
        rounded_weights(measurement),
        hot_key(outcome),
    ];
    warnings.into_iter().flatten().collect()
}

fn unplaced(measurement: &Measurement) -> Option<String> {
    let count = Some(measurement.unplaced()).filter(|&count| count > 0)?;
    let why = if measurement.scenario().live().next().is_none() {
        "no node is live"
    } else if measurement.layout.is_bounded() {
        "every node is at its cap"
    } else {
        "the strategy gives no fixed node there"
    };
    Some(format!("{} {} unplaced: {why}.", counted(count, "key"), agree(count, "is", "are")))
}

fn damage(measurement: &Measurement) -> Option<String> {
    let lost = |count| format!("{} {} lost", counted(count, "key"), agree(count, "is", "are"));
    let Some(movement) = &measurement.movement else {
        return (measurement.stranded > 0)
            .then(|| format!("{}: no copy is on a node that is up.", lost(measurement.stranded)));
    };
    let some = |count| if count == 0 { "none".into() } else { grouped(count) };
    let sentence = match (movement.lost, movement.to_recopy) {
        (0, 0) => return None,
        (count, _) if !measurement.has_copies() => format!("{}: a failed node hands nothing over.", lost(count)),
        (count, to_recopy) => format!(
            "{}; {} below a majority{}; {} to make again.",
            if count == 0 { "no key is lost".into() } else { lost(count) },
            some(movement.below_majority),
            movement
                .below_local_majority
                .map_or(String::new(), |count| format!(" in all, {} within a datacenter", some(count))),
            counted(to_recopy, "copy"),
        ),
    };
    let is_news = !Difference::between(&measurement.change.last, measurement.scenario()).failed.is_empty();
    Some(if is_news { capitalised(&sentence) } else { format!("With the nodes that were already down, {sentence}") })
}

/// Too few nodes, or too few zones, for the copies asked for.
pub fn shortfall(measurement: &Measurement) -> Option<String> {
    let (layout, wanted) = (&measurement.layout, strategy::wanted_copies(measurement.scenario()));
    let (copies, zones) = (layout.copies() as u64, layout.zones_per_key() as u64);
    if measurement.placed.keys == 0 {
        None
    } else if copies < wanted {
        Some(format!("Shortfall: too few nodes, so each key has {copies} of its {wanted} copies."))
    } else {
        (zones < copies)
            .then(|| format!("Shortfall: {copies} copies, but only {} to keep them in.", counted(zones, "zone")))
    }
}

/// Copies must spread over zones, which overrules the weights when zones differ in size.
fn unequal_zones(measurement: &Measurement, zones: &[Zone]) -> Option<String> {
    let (fullest, peak) = measurement.fullest(Metric::Copies).filter(|_| measurement.layout.copies() > 1)?;
    let rows = |zone: &Zone| zone.members.iter().map(|member| &measurement.rows[member.get()]).collect::<Vec<_>>();
    let fair = |zone: &Zone| rows(zone).iter().map(|row| row.fair_share).sum::<f64>();
    let zone = zones.iter().find(|zone| rows(zone).iter().any(|row| row.name == fullest.name))?;
    let held = rows(zone).iter().map(|row| row.now.copies).sum::<u64>();
    let share = part(held, measurement.placed.copies);
    let one_copy = 1.0 / measurement.layout.copies() as f64;
    let must_hold_all = held >= measurement.placed.keys && fair(zone) < one_copy;
    let takes_overflow = zones.iter().any(|other| fair(other) > one_copy.max(fair(zone)) + 1e-9);
    // Otherwise the luck of the points, and not the zones, is most of the reason.
    let explains_peak = share / fair(zone) > 1.05 && share / fair(zone) - 1.0 >= (peak - 1.0) / 2.0;
    if !(explains_peak && (must_hold_all || takes_overflow)) {
        return None;
    }
    Some(if zone.members.len() == 1 && must_hold_all {
        format!("{} is alone in {}, so it holds a copy of everything.", fullest.name, zone.label)
    } else {
        let (share, fair) = (percent(share), percent(fair(zone)));
        format!(
            "Unequal zones overload {}: {} holds {share} of the copies on {fair} of the weight.",
            fullest.name, zone.label
        )
    })
}

/// The peak sets a node against all copies and all live nodes, which flatters it if some copies are on neither.
fn peak_among_peers(measurement: &Measurement) -> Option<String> {
    let peers = if strategy::keeps_copies_apart(measurement.scenario()) {
        "Among the live nodes of its own datacenter"
    } else if measurement.rows.iter().any(|row| row.presence == Presence::Down && row.now.copies > 0) {
        "Down nodes still hold data; among the live ones"
    } else {
        return None;
    };
    let (fullest, peak) = measurement.fullest_among_peers()?;
    Some(format!("{peers}, {} is the fullest, at {}.", fullest.name, times(Some(peak))))
}

fn rounded_weights(measurement: &Measurement) -> Option<String> {
    let scenario = measurement.scenario();
    let Weights::Whole { most, .. } = strategy::of(scenario.strategy).weights else { return None };
    let is_rounded = scenario.nodes.iter().any(|node| !node.weight.is_whole() || node.weight.floor() > most);
    is_rounded.then(|| {
        format!("{} takes whole weights up to {}, so these are rounded to fit.", scenario.strategy, grouped(most))
    })
}

/// A key so hot that no placement of whole keys could be fair to its owner.
fn hot_key(outcome: &Outcome) -> Option<String> {
    let measurement = &outcome.measurement;
    let hot = outcome.hot_keys.first().filter(|_| !measurement.layout.caps_requests())?;
    let owner = &measurement.rows[hot.key.owner?];
    let share = part(hot.requests, measurement.requests);
    let load = times(Some(measurement.fullness(owner, Metric::Requests)?));
    (share > owner.fair_share).then(|| {
        format!(
            "{} alone is {} of all requests, so {} serves {load} its share.",
            hot.key.name,
            percent(share),
            owner.name
        )
    })
}
