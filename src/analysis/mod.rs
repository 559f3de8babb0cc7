//! Every figure and caption that is shown anywhere. All counts are exact; only the dots that get drawn are sampled.

pub mod caption;
mod change;
mod count;
pub mod format;
mod lab;
mod lookup;
mod measurement;
mod outcome;
mod risk;
pub mod scorecard;
pub mod sweep;
mod tally;
mod theory;
pub mod warning;

pub use change::{Change, Difference};
pub use lab::Lab;
pub use lookup::{Lookup, Query};
pub use measurement::{Measurement, Metric, Movement, Presence, Row, RowIndex};
pub use outcome::{HotKey, MovedKey, Outcome, SampledKey, Window};
pub use tally::{Flow, Load};
