//! What the runs of a sweep come to.

use serde::Serialize;

use super::plan::{Axis, Plan, Run, SweepFigure};
use crate::{
    analysis::{Metric, theory},
    scenario::Limit,
    strategy,
};

/// The figure at one value, over the seeds so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    pub value: f64,
    pub mean: f64,
    pub min: f64,
    pub p10: f64,
    pub median: f64,
    pub p90: f64,
    pub max: f64,
    pub theory: Option<f64>,
    /// Where the figures above are for endless keys: `p90` on the scenario's own keys.
    pub counted_p90: Option<f64>,
}

/// Figures in ascending order. There is at least one.
struct Sample(Vec<f64>);

impl Sample {
    fn of(figures: impl Iterator<Item = f64>) -> Option<Self> {
        let mut figures: Vec<f64> = figures.collect();
        figures.sort_by(f64::total_cmp);
        (!figures.is_empty()).then_some(Self(figures))
    }

    /// By nearest rank, so that "nine times in ten" is true of the runs made.
    fn tenth(&self, tenths: usize) -> f64 {
        self.0[(self.0.len() * tenths).div_ceil(10).max(1) - 1]
    }
}

/// What a sweep found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// How much a new node moves at each end of the axis.
    Moved {
        first: Percentiles,
        last: Percentiles,
    },
    /// The peak stays within the tolerance `at` one value, and on one side of it.
    Reached {
        at: Percentiles,
        present: Option<Percentiles>,
    },
    /// No setting will do, as the luck of so few keys alone gives `peak`.
    TooFewKeys {
        peak: f64,
    },
    Missed {
        best: Percentiles,
    },
}

impl Plan {
    /// What theory expects at `value`, where there is a formula for it.
    fn expected(&self, value: f64) -> Option<f64> {
        // The whole cluster must be of equal nodes. If only its first few were, there would be only part of a curve.
        let variant = self.variant(value, 0).ok().filter(|_| theory::is_textbook(&self.scenario))?;
        let caps_requests = self.has_caps() && matches!(variant.limit, Limit::Requests(_));
        match self.figure {
            SweepFigure::Moved => theory::moved_by_join(&variant),
            // A cap on requests says nothing of a peak of keys.
            SweepFigure::Peak if caps_requests && self.metric() != Metric::Requests => None,
            SweepFigure::Peak => theory::peak(&variant),
        }
    }

    /// The spread over `runs` at each value. Peaks are those of endless keys if every reading has one, so that advice
    /// on a setting does not rest on how many keys the scene happens to have.
    pub fn summarise(&self, runs: &[Run]) -> Vec<Percentiles> {
        let is_endless = runs.iter().flatten().flatten().all(|reading| reading.endless.is_some());
        let mut results = Vec::new();
        for (place, &value) in self.values.iter().enumerate() {
            let readings = || runs.iter().filter_map(|run| run[place]);
            let counted = Sample::of(readings().map(|reading| reading.counted));
            let endless = Sample::of(readings().filter_map(|reading| reading.endless)).filter(|_| is_endless);
            let counted_p90 = endless.as_ref().and(counted.as_ref()).map(|counted| counted.tenth(9));
            let Some(figures) = endless.or(counted) else { continue };
            results.push(Percentiles {
                value,
                mean: figures.0.iter().sum::<f64>() / figures.0.len() as f64,
                min: figures.tenth(0),
                p10: figures.tenth(1),
                median: figures.tenth(5),
                p90: figures.tenth(9),
                max: figures.tenth(10),
                theory: self
                    .expected(value)
                    .filter(|_| is_endless || self.figure == SweepFigure::Moved || self.has_caps()),
                counted_p90,
            });
        }
        results
    }

    fn has_caps(&self) -> bool {
        strategy::of(self.scenario.strategy).heeds_limit()
    }

    /// The sweep's finding, unless it has no figures. `tolerance` is how far above its fair share the fullest node may be.
    pub fn verdict(&self, results: &[Percentiles], tolerance: f64) -> Option<Verdict> {
        let (first, last) = (*results.first()?, *results.last()?);
        if self.figure == SweepFigure::Moved {
            return Some(Verdict::Moved { first, last });
        }
        // More vnodes help, so the answer is the least from which all hold. On the other axes it is the most.
        let holds = |result: &&Percentiles| result.p90 <= 1.0 + tolerance + 1e-9;
        let answer = match self.axis {
            Axis::Vnodes => results.iter().rev().take_while(holds).last(),
            Axis::Nodes | Axis::Limit => results.iter().take_while(holds).last(),
        };
        if let Some(answer) = answer {
            let present = results.iter().copied().find(|result| Some(result.value) == self.present);
            return Some(Verdict::Reached { at: *answer, present });
        }
        let (nodes, keys) = (self.scenario.nodes.len() as u64, self.scenario.keys.count_at_most());
        let peak = theory::peak_by_chance(nodes, keys, self.scenario.replicas as usize);
        match last.counted_p90 {
            None if self.axis == Axis::Vnodes && peak > 1.0 + tolerance / 2.0 => Some(Verdict::TooFewKeys { peak }),
            _ => results.iter().copied().min_by(|a, b| a.p90.total_cmp(&b.p90)).map(|best| Verdict::Missed { best }),
        }
    }
}
