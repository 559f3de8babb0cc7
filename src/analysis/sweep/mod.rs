//! One figure against one setting, over many seeds.

mod plan;
mod results;

pub use plan::{Axis, Plan, Run, SweepFigure};
pub use results::{Percentiles, Verdict};
