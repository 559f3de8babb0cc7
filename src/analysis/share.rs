//! Dividing without ever giving NaN.

/// `part` ÷ `whole`, or 0 if there is no whole.
pub fn part(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
