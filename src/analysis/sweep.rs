//! One figure against one setting, over many seeds.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{change::Change, lab::Lab, measurement::Metric, theory};
use crate::{
    scenario::{Decimal, Error, Limit, Name, Node, Result, Scenario, Strategy, limits},
    strategy::{self, Caps, hooks},
};

/// The setting that a sweep varies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    #[default]
    Vnodes,
    Nodes,
    Limit,
}

/// The figure that a sweep follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Figure")]
pub enum SweepFigure {
    /// The fullest node ÷ its fair share
    #[default]
    Peak,
    /// The part of the keys that moves when one node joins
    Moved,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Vnodes, Self::Nodes, Self::Limit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vnodes => "vnodes",
            Self::Nodes => "nodes",
            Self::Limit => "limit",
        }
    }

    /// `strategy` if this setting matters to it, and else the nearest one to which it does.
    fn heeded_by(self, strategy: Strategy) -> Strategy {
        let spec = strategy::of(strategy);
        match (self, spec.heeds_vnodes, spec.heeds_limit()) {
            (Self::Vnodes, false, true) | (Self::Limit, true, false) => Strategy::BoundedVnodes,
            (Self::Vnodes, false, false) => Strategy::Vnodes,
            (Self::Limit, false, false) => Strategy::Bounded,
            _ => strategy,
        }
    }

    fn usual_values(self) -> &'static [u32] {
        match self {
            Self::Vnodes => &[1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000],
            Self::Nodes => &[2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100],
            Self::Limit => &[100, 105, 110, 115, 125, 135, 150, 175, 200, 250, 300],
        }
    }
}

impl SweepFigure {
    pub const ALL: [Self; 2] = [Self::Peak, Self::Moved];

    pub fn name(self) -> &'static str {
        if self == Self::Peak { "peak" } else { "moved" }
    }
}

/// What to sweep.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The scene, under a strategy that heeds the axis.
    pub scenario: Arc<Scenario>,
    /// The scene's own strategy.
    pub original: Strategy,
    pub axis: Axis,
    pub figure: SweepFigure,
    /// Ascending.
    pub values: Vec<f64>,
    /// The scene's own setting, which is among `values`.
    pub present: Option<f64>,
}

/// The figure at each of a plan's values under one seed; `None` where there is none.
pub type Run = Vec<Option<f64>>;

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
}

/// What a sweep found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// How much a new node moves at each end of the axis.
    Moved {
        first: Percentiles,
        last: Percentiles,
    },
    /// The peak stays within the tolerance at `value`, and on one side of it.
    Reached {
        value: f64,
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
    pub const SEEDS: u64 = 50;
    /// How far above its fair share the fullest node may be, unless the user says otherwise.
    pub const TOLERANCE: f64 = 0.1;

    /// Sweeps `values`, or else the usual ones that stay within the limits.
    pub fn new(scene: &Scenario, axis: Axis, figure: SweepFigure, values: &[Decimal]) -> Result<Self> {
        if scene.live().next().is_none() || scene.keys.most() == 0 {
            return Err(Error::Invalid("a sweep needs a live node and some keys".into()));
        }
        let mut scenario = Scenario { strategy: axis.heeded_by(scene.strategy), ..scene.clone() };
        // A sweep is about the luck of the draw, so nothing stays where it was put.
        scenario.nodes = scene.live().map(|(_, node)| hooks::unpinned(node)).collect();
        let caps_only_requests = strategy::of(scenario.strategy).caps == Caps::RequestsOnly;
        if axis == Axis::Limit && caps_only_requests && !matches!(scene.limit, Limit::Requests(_)) {
            scenario.limit = Limit::Requests(Decimal::ONE);
        }
        let present = match (axis, scene.limit) {
            _ if (scenario.strategy, scenario.limit) != (scene.strategy, scene.limit) => None,
            (Axis::Vnodes, _) => Some(scene.vnodes as f64),
            (Axis::Nodes, _) => Some(scenario.nodes.len() as f64),
            (Axis::Limit, Limit::Factor(factor) | Limit::Requests(factor)) => Some(factor.get()),
            (Axis::Limit, Limit::Keys(_)) => None,
        };
        let mut plan =
            Self { scenario: Arc::new(scenario), original: scene.strategy, axis, figure, values: Vec::new(), present };
        let joiners = usize::from(figure == SweepFigure::Moved);
        let fits = |value: f64| plan.variant(value, 0).and_then(|variant| strategy::check(&grown(&variant, joiners)?));
        let mut values: Vec<f64> = if values.is_empty() {
            let scale = if axis == Axis::Limit { 100.0 } else { 1.0 };
            let usual = axis.usual_values().iter().map(|&value| f64::from(value) / scale);
            usual.clone().take(1).try_for_each(fits)?;
            usual.chain(present).filter(|&value| fits(value).is_ok()).collect()
        } else {
            values.iter().map(|value| fits(value.get()).map(|()| value.get())).collect::<Result<_>>()?
        };
        values.sort_by(f64::total_cmp);
        values.dedup();
        plan.present = present.filter(|present| values.contains(present));
        Ok(Self { values, ..plan })
    }

    fn variant(&self, value: f64, seed_offset: u64) -> Result<Scenario> {
        if self.axis != Axis::Limit && (value < 1.0 || value.fract() > 0.0) {
            return Err(Error::Invalid(format!("{} must be a whole number from 1, not {value}", self.axis.name())));
        }
        let mut variant = Scenario::clone(&self.scenario);
        variant.seed = variant.seed.wrapping_add(seed_offset);
        match self.axis {
            Axis::Vnodes => variant.vnodes = value as u64,
            Axis::Limit if matches!(variant.limit, Limit::Requests(_)) => {
                variant.limit = Limit::Requests(value.try_into()?);
            }
            Axis::Limit => variant.limit = Limit::Factor(value.try_into()?),
            Axis::Nodes => {
                variant.nodes = variant.nodes.iter().take(value as usize).cloned().collect();
                return grown(&variant, value as usize - variant.nodes.len());
            }
        }
        Ok(variant)
    }

    /// Whether another seed can give another figure in a sweep of `scene`.
    pub fn varies_in(scene: &Scenario, axis: Axis) -> bool {
        strategy::of(axis.heeded_by(scene.strategy)).heeds_seed
    }

    pub fn varies(&self) -> bool {
        Self::varies_in(&self.scenario, self.axis)
    }

    /// A limit on requests says nothing about keys, so its sweep follows requests.
    pub fn metric(&self) -> Metric {
        let on_requests = self.axis == Axis::Limit && matches!(self.scenario.limit, Limit::Requests(_));
        if on_requests { Metric::Requests } else { Metric::Copies }
    }

    /// What theory expects at `value`, where there is a formula for it.
    fn expected(&self, value: f64) -> Option<f64> {
        // Cutting a mixed cluster down can leave equal nodes, but a curve should not begin and break off.
        let variant = self.variant(value, 0).ok().filter(|_| theory::is_textbook(&self.scenario))?;
        let caps_requests = strategy::of(variant.strategy).heeds_limit() && matches!(variant.limit, Limit::Requests(_));
        match self.figure {
            SweepFigure::Moved => theory::moved_by_join(&variant),
            // A cap on requests says nothing of a peak of keys.
            SweepFigure::Peak if caps_requests && self.metric() != Metric::Requests => None,
            SweepFigure::Peak => theory::peak(&variant),
        }
    }

    pub fn summarise(&self, runs: &[Run]) -> Vec<Percentiles> {
        let point = |(place, &value): (usize, &f64)| {
            let mut figures: Vec<f64> = runs.iter().filter_map(|run| run[place]).collect();
            figures.sort_by(f64::total_cmp);
            // By nearest rank, so that "nine times in ten" is true of the runs made.
            let tenths = |tenths: usize| figures[(figures.len() * tenths).div_ceil(10).max(1) - 1];
            (!figures.is_empty()).then(|| Percentiles {
                value,
                mean: figures.iter().sum::<f64>() / figures.len() as f64,
                min: tenths(0),
                p10: tenths(1),
                median: tenths(5),
                p90: tenths(9),
                max: tenths(10),
                theory: self.expected(value),
            })
        };
        self.values.iter().enumerate().filter_map(point).collect()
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
            return Some(Verdict::Reached { value: answer.value, present });
        }
        match theory::key_noise_peak(&self.scenario) {
            Some(peak) if self.axis == Axis::Vnodes && peak > 1.0 + tolerance / 2.0 => {
                Some(Verdict::TooFewKeys { peak })
            }
            _ => results.iter().copied().min_by(|a, b| a.p90.total_cmp(&b.p90)).map(|best| Verdict::Missed { best }),
        }
    }
}

/// `scenario` with `more` nodes, which copy the weights and zones of its own in turn.
fn grown(scenario: &Scenario, more: usize) -> Result<Scenario> {
    limits::NODES.check((scenario.nodes.len() + more) as u64)?;
    let mut grown = scenario.clone();
    let taken: std::collections::HashSet<&str> = scenario.nodes.iter().map(|node| node.name.as_str()).collect();
    let names = (scenario.nodes.len() + 1..usize::MAX).map(|number| format!("node-{number}"));
    for (model, name) in
        scenario.nodes.iter().cycle().zip(names.filter(|name| !taken.contains(name.as_str()))).take(more)
    {
        grown.nodes.push(Node {
            weight: model.weight,
            zone: model.zone.clone(),
            dc: model.dc.clone(),
            ..Node::new(Name::new(&name)?)
        });
    }
    Ok(grown)
}

impl Plan {
    /// One run for each of `seeds`, which count on from the scenario's own.
    pub fn run(&self, seeds: Range<u64>, lab: &mut Lab) -> Result<Vec<Run>> {
        // Made once here, so that every seed's clone of the lab shares it.
        lab.workload(&self.scenario);
        let run = |seed| self.run_seed(seed, &mut lab.clone());
        // Many keys keep every core busy by themselves, and each seed in progress holds a sorted copy of their positions.
        if self.scenario.keys.most() > 1 << 20 {
            seeds.map(run).collect()
        } else {
            seeds.into_par_iter().map(run).collect()
        }
    }

    fn run_seed(&self, seed: u64, lab: &mut Lab) -> Result<Run> {
        // Sorting the keys costs about as much as placing them five times.
        if self.values.len() > 5 {
            lab.prepare_unless_shared(&Arc::new(self.variant(self.values[0], seed)?))?;
        }
        self.values.iter().map(|&value| self.figure_of(Arc::new(self.variant(value, seed)?), lab)).collect()
    }

    fn figure_of(&self, variant: Arc<Scenario>, lab: &mut Lab) -> Result<Option<f64>> {
        if self.figure == SweepFigure::Peak {
            return Ok(lab.measure(&Change::none(variant))?.peak(self.metric()));
        }
        let Ok(mut joined) = grown(&variant, 1) else { return Ok(None) };
        hooks::after_edit(&variant, &mut joined);
        Ok(lab.measure(&Change::between(variant, Arc::new(joined)))?.movement.map(|movement| movement.moved_share()))
    }
}
