//! All that is shown of one change: its figures, a sample of its keys, and what follows from them.

use super::{
    change::Change,
    finding::{self, Finding},
    hot_slot,
    lab::Lab,
    lookup::Lookup,
    measurement::Measurement,
    sample::{self, HotKey, SampledKey},
    summary::Summary,
    tally::Flow,
    worked::Example,
};
use crate::{
    scenario::Result,
    strategy::{Placement, Trace},
};

/// How many keys are tried for a clear example.
const MOST_EXAMPLES: usize = 16;

/// A measurement, with what it takes to draw it and to tell of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub measurement: Measurement,
    /// All keys, or an even sample.
    pub sample: Vec<SampledKey>,
    /// Only where it can be drawn: the layout has no arcs, or keys have copies.
    pub example: Option<Example>,
    pub hot_keys: Vec<HotKey>,
    /// From the full node that a key met first to its owner, largest first.
    pub spills: Vec<Flow>,
    pub summary: Summary,
    /// Most serious first.
    pub findings: Vec<Finding>,
}

impl Outcome {
    pub fn of(change: &Change, lab: &mut Lab) -> Result<Self> {
        let layouts = lab.layout_pair(change)?;
        layouts.with_placements(&lab.progress.clone(), |placements| {
            // A layout works these out when first asked. Drawing will ask, and must not be the one to wait.
            let shares = || rayon::join(|| layouts.before.ring_shares(), || layouts.after.ring_shares());
            let samples = || (sample::hot_keys(placements), sample::even_sample(placements));
            let (measurement, (_, (hot_keys, sample))) =
                rayon::join(|| lab.measure_placed(change, &layouts, placements), || rayon::join(shares, samples));
            let measurement = measurement?;
            Ok(Self {
                example: example(&sample, placements.after),
                sample,
                spills: spills(placements.after),
                summary: Summary::of(&measurement),
                findings: finding::all(&measurement, hot_keys.first(), hot_slot::find(&measurement, &layouts.workload)),
                measurement,
                hot_keys,
            })
        })
    }

    /// The sampled keys of which a copy changed holder.
    pub fn moved_sample(&self) -> impl Iterator<Item = &SampledKey> {
        self.sample.iter().filter(|key| key.first_move.is_some())
    }

    /// How many keys passed a full node.
    pub fn spilled(&self) -> u64 {
        self.spills.iter().map(|flow| flow.copies()).sum()
    }
}

fn example(sample: &[SampledKey], placement: &Placement) -> Option<Example> {
    let is_drawn = placement.layout.ring_shares().is_none() || placement.layout.copies() > 1;
    let has_moves = sample.iter().any(|key| key.first_move.is_some());
    let candidates = sample.iter().filter(|key| is_drawn && key.first_move.is_some() == has_moves).take(MOST_EXAMPLES);
    let worked = |key: &SampledKey| {
        let mut trace = Trace::default();
        let holders = placement.trace(Some(key.index), key.position, &mut trace);
        let is_pinned = placement.workload.is_pinned(key.index, placement.layout.hash);
        let lookup = Lookup {
            position: key.position,
            is_pinned,
            arrives_after: None,
            steps: trace.steps,
            holders,
            requests_served: Vec::new(),
        };
        Example { name: key.name.clone(), lookup }
    };
    // Arrows to holders that come in the order of the list do not cross.
    candidates
        .clone()
        .map(worked)
        .find(|example| example.lookup.holders.is_sorted())
        .or_else(|| candidates.map(worked).next())
}

/// A spill is a move from where a key would be without caps.
fn spills(placement: &Placement) -> Vec<Flow> {
    Flow::ranked(placement.spills().map(|(&(from, to), &keys)| (from, to, keys)))
}
