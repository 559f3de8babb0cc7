//! What happens to one key, in a sentence.

use super::{
    measurement::holder,
    sentence::{Sentence, marked},
};
use crate::analysis::{Measurement, RowIndex, SampledKey};

fn named(measurement: &Measurement, row: Option<RowIndex>) -> String {
    row.map_or_else(|| holder(measurement, None), |row| marked(&measurement.rows[row].name))
}

/// As it is first placed.
pub fn describe_arrival(key: &SampledKey, measurement: &Measurement) -> Sentence {
    let (name, owner) = (&key.name, named(measurement, key.owner));
    Sentence::new(&match (key.owner, key.spilled_from) {
        (None, _) => format!("{name} finds no node that can take it."),
        (_, None) => format!("{name} goes to {owner}."),
        (_, full) => format!("{name} meets {}, which is full, and walks on to {owner}.", named(measurement, full)),
    })
}

/// As an edit moves it.
pub fn describe_move(key: &SampledKey, measurement: &Measurement) -> Sentence {
    let (name, [from, to]) = (&key.name, [key.previous_owner, key.owner].map(|row| named(measurement, row)));
    Sentence::new(&match (key.previous_owner, key.owner) {
        (_, Some(_)) if key.is_lost => format!("{name} is lost with {from}. Only its requests go on, to {to}."),
        (None, _) => format!("{name} had no place, and goes to {to}."),
        (_, None) => format!("{name} leaves {from}, and has nowhere to go."),
        _ => format!("{name} goes from {from} to {to}."),
    })
}
