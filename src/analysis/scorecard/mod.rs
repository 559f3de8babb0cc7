//! Strategies side by side on the five criteria, and which is best on each line.

mod indicator;
mod lines;
mod rating;

pub use indicator::{Criterion, Indicator, Score};
pub use lines::{Cell, Line, lines};
pub use rating::Column;
