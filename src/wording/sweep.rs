//! A sweep's title, its numbers and its finding.

use super::{
    measurement::superlative,
    numbers::{counted, grouped, percent, times},
};
use crate::analysis::{
    Metric,
    sweep::{Axis, Percentiles, Plan, SweepFigure, Verdict},
};

/// A value of the setting, for an axis or a table.
pub fn value(axis: Axis, value: f64) -> String {
    if axis == Axis::Limit { format!("{value}x") } else { grouped(value as u64) }
}

pub fn figure(figure: SweepFigure, amount: f64) -> String {
    if figure == SweepFigure::Peak { times(Some(amount)) } else { percent(amount) }
}

pub fn title(plan: &Plan) -> String {
    let figure = match (plan.figure, plan.metric()) {
        (SweepFigure::Moved, _) => "Moved when a node joins",
        (SweepFigure::Peak, Metric::Requests) => "Busiest node ÷ fair share",
        (SweepFigure::Peak, _) => "Fullest node ÷ fair share",
    };
    let (axis, strategy) = (plan.axis.name(), plan.scenario.strategy.name());
    if plan.original != plan.scenario.strategy {
        format!("{figure} against {axis}, under {strategy} and not {}", plan.original)
    } else if axis == strategy {
        format!("{figure} against {axis}")
    } else {
        format!("{figure} against {axis}, under {strategy}")
    }
}

/// `endless keys`, or how many keys the figures are counted on.
pub fn keys(plan: &Plan, results: &[Percentiles]) -> String {
    if results.iter().any(|result| result.counted_p90.is_some()) {
        "endless keys".into()
    } else {
        counted(plan.scenario.keys.count_at_most(), "key")
    }
}

/// A further sentence, where the scene's own keys would miss the goal that the layout meets.
fn luck_of_the_keys(plan: &Plan, at: Percentiles, setting: &str, tolerance: f64) -> String {
    let Some(peak) = at.counted_p90.filter(|&peak| peak > 1.005 + tolerance) else { return String::new() };
    let keys = counted(plan.scenario.keys.count_at_most(), "key");
    format!(" That is with endless keys; with only these {keys}, chance makes it {} at {setting}.", times(Some(peak)))
}

/// Empty if the sweep has no figures. `tolerance` is how far above its fair share the fullest node may be.
pub fn verdict(plan: &Plan, results: &[Percentiles], tolerance: f64) -> String {
    let setting = |at: f64| match plan.axis {
        Axis::Vnodes => counted(at as u64, "vnode"),
        Axis::Nodes => counted(at as u64, "node"),
        Axis::Limit => format!("limit {}", value(plan.axis, at)),
    };
    let (which, within) = (superlative(plan.metric()), (tolerance * 1e4).round() / 100.0);
    let often = if plan.varies() { ", nine times in ten" } else { "" };
    let goal = format!("the {which} node within {within}% of its fair share{often}");
    match plan.verdict(results, tolerance) {
        None => String::new(),
        Some(Verdict::Moved { first, last }) => {
            let [from, to] =
                [first, last].map(|result| format!("{} at {}", percent(result.mean), setting(result.value)));
            format!("On average a new node moves {from}, and {to}.")
        }
        Some(Verdict::Reached { at, present }) => {
            let now =
                present.map(|now| format!(" With {}, as now, it is {}.", setting(now.value), times(Some(now.p90))));
            let (value, now) =
                (at.value, luck_of_the_keys(plan, at, &setting(at.value), tolerance) + &now.unwrap_or_default());
            match plan.axis {
                Axis::Vnodes => format!("It takes {} to keep {goal}.{now}", setting(value)),
                Axis::Nodes | Axis::Limit => format!("Anything up to {} keeps {goal}.{now}", setting(value)),
            }
        }
        Some(Verdict::TooFewKeys { peak }) => {
            let (keys, peak) = (counted(plan.scenario.keys.count_at_most(), "key"), times(Some(peak)));
            format!("No number of vnodes tried keeps {goal}: with only {keys}, chance alone gives {peak}.")
        }
        Some(Verdict::Missed { best }) if best.p90 <= 1.0 + tolerance => {
            format!("Only some settings keep {goal}; the best is {} at {}.", times(Some(best.p90)), setting(best.value))
        }
        Some(Verdict::Missed { best }) => {
            format!("No setting tried keeps {goal}; the best is {} at {}.", times(Some(best.p90)), setting(best.value))
        }
    }
}
