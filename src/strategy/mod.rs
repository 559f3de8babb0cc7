//! The rules that place keys: one file each, built from shared pieces.
//!
//! Every rule turns a position into a *stop* in a circular order of nodes: the points of a ring, the list of
//! nodes, the entries of a table. The stop's node is the owner. Further copies, and keys that find the owner full,
//! go on round that order.

mod layout;
mod order;
mod placement;
mod points;
mod spill;
mod trace;
mod wakes;

mod cassandra;
mod haproxy;
mod jump;
mod maglev;
mod memcached;
mod modulo;
mod multi_probe;
mod nginx;
mod range;
mod redis;
mod rendezvous;
mod ring;

pub use layout::{Layout, RingArc};
pub use multi_probe::PROBES;
pub use order::Stop;
pub use placement::{Block, Placement};
pub use points::{Point, Points};
pub use trace::{Mark, Step, Trace};

use crate::{
    scenario::{Decimal, Error, Result, Scenario, Strategy, limits},
    workload::KeyHash,
};

/// The table of strategies.
pub fn of(strategy: Strategy) -> &'static Spec {
    match strategy {
        Strategy::Modulo => &modulo::SPEC,
        Strategy::Ring => &ring::RING,
        Strategy::Bounded => &ring::BOUNDED,
        Strategy::Vnodes => &ring::VNODES,
        Strategy::BoundedVnodes => &ring::BOUNDED_VNODES,
        Strategy::Range => &range::SPEC,
        Strategy::Rendezvous => &rendezvous::SPEC,
        Strategy::Jump => &jump::SPEC,
        Strategy::Maglev => &maglev::SPEC,
        Strategy::MultiProbe => &multi_probe::SPEC,
        Strategy::Redis => &redis::SPEC,
        Strategy::Cassandra => &cassandra::SPEC,
        Strategy::Memcached => &memcached::SPEC,
        Strategy::Haproxy => &haproxy::SPEC,
        Strategy::Nginx => &nginx::SPEC,
    }
}

/// What there is to know about a strategy without building its layout.
#[expect(clippy::struct_excessive_bools, reason = "independent facts, each set by name")]
pub struct Spec {
    pub how: &'static str,
    /// When to choose it.
    pub when: &'static str,
    pub used_by: &'static str,
    pub weights: Weights,
    pub heeds_vnodes: bool,
    pub heeds_limit: bool,
    /// Whether `move` and dragging change a node's points.
    pub heeds_pins: bool,
    /// Whether `replicas` counts in each datacenter.
    pub copies_per_dc: bool,
    /// Why keys move between nodes that an edit did not touch, where they can.
    pub why_others_move: &'static str,
    /// What might surprise about the step from one scenario to the next.
    pub remark: fn(&Scenario, &Scenario) -> Option<String>,
    pub hash: fn(&Scenario) -> KeyHash,
    /// The most stops that the layout will have, known before it is built.
    stop_count: fn(&Scenario) -> u64,
    /// `None` if no node can take a key.
    build: fn(&Scenario) -> Option<Layout>,
    /// For a strategy that stores something in the nodes. Both run under every strategy, so that it stays sound.
    check_stored: fn(&Scenario) -> Result<()>,
    update_stored: fn(&Scenario, &mut Scenario),
}

impl Spec {
    /// What a strategy does not say otherwise.
    const PLAIN: Self = Self {
        how: "",
        when: "",
        used_by: "",
        weights: Weights::Ignored,
        heeds_vnodes: false,
        heeds_limit: false,
        heeds_pins: false,
        copies_per_dc: false,
        why_others_move: "",
        remark: |_, _| None,
        hash: KeyHash::standard,
        stop_count: |scenario| scenario.nodes.len() as u64,
        build: |_| None,
        check_stored: |_| Ok(()),
        update_stored: |_, _| (),
    };
}

/// What a strategy makes of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    Ignored,
    Any,
    /// A real system that takes only whole numbers in this range.
    Whole {
        least: u64,
        most: u64,
    },
}

impl Weights {
    /// Refuses a weight that the real system would.
    pub fn check(self, strategy: Strategy, weight: Decimal) -> Result<()> {
        match self {
            Self::Whole { least, most } if !weight.is_whole() || !(least..=most).contains(&weight.floor()) => {
                Err(Error::Invalid(format!("{strategy} takes whole weights from {least} to {most}, not {weight}")))
            }
            _ => Ok(()),
        }
    }
}

/// The nodes' weights as whole numbers up to `most`, for a scene that was made under another strategy:
/// scaled down together if one is too large, then rounded, but never to 0.
fn whole_weights(scenario: &Scenario, most: u64) -> Vec<u64> {
    let heaviest = scenario.nodes.iter().map(|node| node.weight.get()).fold(most as f64, f64::max);
    let whole = |weight: f64| ((weight * (most as f64 / heaviest)).round() as u64).max((weight > 0.0).into());
    scenario.nodes.iter().map(|node| whole(node.weight.get())).collect()
}

/// Checks that `scenario` is sound and within the limits under its strategy, without placing anything.
pub fn check(scenario: &Scenario) -> Result<()> {
    scenario.validate()?;
    Strategy::ALL.iter().try_for_each(|&strategy| (of(strategy).check_stored)(scenario))?;
    let spec = of(scenario.strategy);
    let stops = (spec.stop_count)(scenario);
    limits::POINTS.check(stops)?;
    let copies = wanted_copies(scenario).min(scenario.nodes.len() as u64);
    limits::POINT_COPIES.check(stops * copies)?;
    limits::KEY_COPIES.check(scenario.keys.most() * copies)
}

/// How many copies of each key `scenario` asks for, over all its datacenters.
pub fn wanted_copies(scenario: &Scenario) -> u64 {
    scenario.replicas * order::Domains::new(scenario).dc_count as u64
}

/// How `scenario`'s strategy turns a key into a position.
pub fn hash_of(scenario: &Scenario) -> KeyHash {
    (of(scenario.strategy).hash)(scenario)
}

/// Whether `scenario` has several datacenters, each with a full set of copies.
pub fn keeps_copies_apart(scenario: &Scenario) -> bool {
    of(scenario.strategy).copies_per_dc && scenario.has_several_dcs()
}

/// Brings the stored tables of `after` up to date with the edit that made it from `before`.
pub fn update_tables(before: &Scenario, after: &mut Scenario) {
    for &strategy in Strategy::ALL {
        (of(strategy).update_stored)(before, after);
    }
}
