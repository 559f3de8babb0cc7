//! What strategies make of weights.

use crate::scenario::{Decimal, Error, Result, Scenario, Strategy};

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
pub fn whole_weights(scenario: &Scenario, most: u64) -> Vec<u64> {
    let heaviest = scenario.nodes.iter().map(|node| node.weight.get()).fold(most as f64, f64::max);
    let whole = |weight: f64| ((weight * (most as f64 / heaviest)).round() as u64).max((weight > 0.0).into());
    scenario.nodes.iter().map(|node| whole(node.weight.get())).collect()
}
