//! The next value up or down, for settings that a key steps through.

use crate::{
    scenario::{Decimal, Limit},
    strategy::Weights,
};

/// The rung beside `value`; `value` itself at the end of the ladder.
fn step<T: Copy + PartialOrd>(rungs: impl DoubleEndedIterator<Item = T>, value: T, up: bool) -> T {
    let mut rungs = rungs;
    if up { rungs.find(|rung| *rung > value) } else { rungs.rfind(|rung| *rung < value) }.unwrap_or(value)
}

/// 1, 2, 5, 10, 20, 50, ….
pub fn count(value: u64, up: bool) -> u64 {
    step((0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power))), value, up)
}

/// By ones up to 20, then by tens, hundreds and so on.
fn whole_numbers() -> impl DoubleEndedIterator<Item = u32> {
    (1..=2).chain((0..6).flat_map(|power| (3..=20).map(move |digit| digit * 10u32.pow(power))))
}

pub fn weight(value: Decimal, weights: Weights, up: bool) -> Decimal {
    let hundredths = [0, 25, 50].into_iter().chain(whole_numbers().map(|whole| 100 * whole));
    let allowed = |rung: &Decimal| match weights {
        Weights::Whole { least, most } => rung.is_whole() && (least..=most).contains(&rung.floor()),
        _ => Decimal::try_from(rung.get()).is_ok(),
    };
    step(hundredths.map(Decimal::from_hundredths).filter(allowed), value, up)
}

pub fn limit(value: Limit, up: bool) -> Limit {
    let factor = |value| step([100, 105, 110, 125, 150, 200, 300].map(Decimal::from_hundredths).into_iter(), value, up);
    match value {
        Limit::Keys(keys) => Limit::Keys(step(whole_numbers().map(u64::from), keys, up)),
        Limit::Factor(value) => Limit::Factor(factor(value)),
        Limit::Requests(value) => Limit::Requests(factor(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_land_on_round_values_and_stop_at_the_ends() {
        assert_eq!([count(240, true), count(240, false), count(1, false)], [500, 200, 1]);
        let next = |value: f64, weights, up| weight(value.try_into().unwrap(), weights, up).to_string();
        assert_eq!([next(1.0, Weights::Any, true), next(1.0, Weights::Any, false)], ["2", "0.5"]);
        let nginx = Weights::Whole { least: 1, most: 1_000_000 };
        assert_eq!(
            [next(1.0, nginx, false), next(100.0, nginx, true), next(1e6, nginx, true)],
            ["1", "110", "1000000"]
        );
    }
}
