//! Every figure that is shown anywhere. All counts are exact; only the dots that get drawn are sampled.

mod change;
mod count;
mod difference;
pub mod finding;
mod lab;
mod layout_pair;
mod lookup;
mod measurement;
mod outcome;
pub mod risk;
pub mod rounding;
mod row;
mod row_map;
pub mod sample;
pub mod scorecard;
mod share;
pub mod summary;
pub mod sweep;
mod tally;
mod theory;
pub mod trials;

pub use change::Change;
pub use difference::{Difference, NodeChange, SettingChange};
pub use lab::Lab;
pub use lookup::{Lookup, Query};
pub use measurement::{Measurement, Metric, Movement};
pub use outcome::Outcome;
pub use row::{Load, Presence, Row, RowIndex, Rows};
pub use sample::{HotKey, KeysInRange, MovedKey, SampledKey};
pub use share::part;
pub use tally::Flow;
