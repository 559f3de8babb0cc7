//! What there is to know about a strategy without building its layout.

use super::{rule::Parts, weights::Weights};
use crate::{
    scenario::{Result, Scenario},
    workload::KeyHash,
};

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
    /// The most entries that the layout will have, known before it is built.
    pub(super) table_size: fn(&Scenario) -> u64,
    /// `None` if no node can take a key.
    pub(super) build: fn(&Scenario) -> Option<Parts>,
    /// For a strategy that stores something in the nodes. Both run under every strategy, so that it stays sound.
    pub(super) check_stored: fn(&Scenario) -> Result<()>,
    pub(super) update_stored: fn(&Scenario, &mut Scenario),
}

impl Spec {
    /// What a strategy does not say otherwise.
    pub(super) const PLAIN: Self = Self {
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
        table_size: |scenario| scenario.nodes.len() as u64,
        build: |_| None,
        check_stored: |_| Ok(()),
        update_stored: |_, _| (),
    };
}
