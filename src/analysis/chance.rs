//! Telling a strategy's own unevenness from luck: the luck of which keys there are, and of where the points fell.

use super::{
    measurement::{Measurement, Metric},
    theory,
};
use crate::{
    scenario::{Limit, Node},
    strategy::{self, Balance, Weights, hooks},
};

/// A difference in a peak below this is not worth a word.
const NOTICEABLE: f64 = 0.05;

/// Why a counted peak is not the one that the layout itself gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyLuck {
    /// There are so few keys that chance shows. With endless keys the peak would be this.
    FewKeys { endless_peak: f64 },
    /// The same where the layout's own peak is unknown. Even on perfectly fair shares, chance would give this.
    FewKeysAlone { by_chance: f64 },
    /// The keys crowd onto one node far beyond chance, as under a weak hash or a shared hash tag.
    Crowding { endless_peak: f64 },
}

/// A peak of copies, as counted and as the layout itself gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    pub counted: f64,
    pub endless: Option<f64>,
    /// Whether the luck of a few keys has much to do with `counted`.
    pub is_partly_chance: bool,
}

impl Peak {
    pub fn of(measurement: &Measurement) -> Option<Self> {
        Some(Self {
            counted: measurement.peak(Metric::Copies)?,
            endless: measurement.endless_peak(),
            is_partly_chance: matches!(
                measurement.key_luck(),
                Some(KeyLuck::FewKeys { .. } | KeyLuck::FewKeysAlone { .. })
            ),
        })
    }

    /// The higher of each figure.
    pub fn worse(self, other: Self) -> Self {
        let higher = if other.counted > self.counted { other } else { self };
        Self { endless: self.endless.zip(other.endless).map(|(a, b)| a.max(b)), ..higher }
    }
}

impl Measurement {
    /// The peak of copies that the layout would have with endless keys: its own, without the luck of these keys.
    /// `None` where there is no formula for it.
    pub fn endless_peak(&self) -> Option<f64> {
        *self.endless_peak.get_or_init(|| self.find_endless_peak())
    }

    fn find_endless_peak(&self) -> Option<f64> {
        let shares = self
            .layout
            .copy_shares()
            .filter(|_| self.scenario().nodes.iter().any(|node| !node.down))?
            .iter()
            .zip(self.rows.iter());
        let ratios = shares.filter(|(_, row)| row.fair_share > 0.0).map(|(share, row)| share / row.fair_share);
        let uncapped = ratios.max_by(f64::total_cmp)?;
        if self.layout.has_caps() { Some(uncapped.min(self.cap_on_peak()?)) } else { Some(uncapped) }
    }

    /// The limit's factor, if it caps every node's copies at that multiple of its fair share.
    fn cap_on_peak(&self) -> Option<f64> {
        let scenario = self.scenario();
        let weights = || scenario.live().map(|(_, node)| node.weight);
        let caps_are_fair =
            strategy::of(scenario.strategy).weights != Weights::Ignored || weights().min() == weights().max();
        let factor = match scenario.limit {
            Limit::Factor(factor) => factor,
            Limit::Requests(factor) if self.has_even_requests => factor,
            Limit::Requests(_) | Limit::Keys(_) => return None,
        };
        (caps_are_fair && self.layout.copies() == 1).then_some(factor.get())
    }

    /// `None` if these keys show the layout much as it is, or were all chosen by hand.
    pub(crate) fn key_luck(&self) -> Option<KeyLuck> {
        let (fullest, peak) = self.fullest(Metric::Copies).filter(|_| self.scenario().keys.source.count() > 0)?;
        let matters = |difference: f64| difference >= NOTICEABLE && difference >= (peak - 1.0) / 4.0;
        let Some(endless_peak) = self.endless_peak() else {
            let by_chance = theory::peak_by_chance(self.nodes_with_a_share(), self.keys, self.layout.copies());
            return (!self.layout.has_caps() && matters(by_chance - 1.0))
                .then_some(KeyLuck::FewKeysAlone { by_chance });
        };
        if !matters((peak - endless_peak).abs()) {
            return None;
        }
        // Chance all but never strays six standard deviations, on any of 10,000 nodes. The 10 allows for tiny counts.
        let expected = endless_peak * fullest.fair_share * self.placed.copies as f64;
        let is_beyond_chance = fullest.now.copies as f64 > expected + 6.0 * expected.sqrt() + 10.0;
        Some(if is_beyond_chance { KeyLuck::Crowding { endless_peak } } else { KeyLuck::FewKeys { endless_peak } })
    }

    /// The layout's own peak, if the counted one differs from it enough to mislead.
    pub(crate) fn endless_peak_worth_telling(&self) -> Option<f64> {
        match self.key_luck()? {
            KeyLuck::FewKeys { endless_peak } | KeyLuck::Crowding { endless_peak } => Some(endless_peak),
            KeyLuck::FewKeysAlone { .. } => None,
        }
    }

    pub(crate) fn nodes_with_a_share(&self) -> u64 {
        self.rows.iter().filter(|row| row.fair_share > 0.0).count() as u64
    }

    /// The peak that random points typically give, if these points are random and fell far better or far worse.
    pub(crate) fn typical_peak_if_unusual(&self) -> Option<f64> {
        let scenario = self.scenario();
        let is_random = |node: &Node| node.is_live() && !hooks::is_pinned(node);
        let has_random_arcs = strategy::of(scenario.strategy).theory.balance == Some(Balance::RandomArcs);
        if !has_random_arcs {
            return None;
        }
        let (peak, typical) = (self.endless_peak()?, theory::peak(scenario)?);
        // How far it is above a fair share, as a multiple of how far is typical.
        let is_usual = (0.4..=1.75).contains(&((peak - 1.0) / (typical - 1.0)));
        (!is_usual && (peak - typical).abs() >= 2.0 * NOTICEABLE && scenario.nodes.iter().all(is_random))
            .then_some(typical)
    }
}
