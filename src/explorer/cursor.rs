//! Moving a cursor through a list.

/// The one of `all` that is `by` on from `value`.
pub fn cycled<T: Copy + PartialEq>(all: &[T], value: T, by: isize) -> T {
    all[stepped_round(all.iter().position(|known| *known == value).unwrap_or(0), by, all.len())]
}

/// A place in a list of `count`, moved `by` but no further than its ends.
pub fn stepped(place: usize, by: isize, count: usize) -> usize {
    place.saturating_add_signed(by).min(count.saturating_sub(1))
}

/// As [`stepped`], but a single step goes round from one end to the other.
pub fn stepped_round(place: usize, by: isize, count: usize) -> usize {
    if by.abs() == 1 { (place + count).saturating_add_signed(by) % count.max(1) } else { stepped(place, by, count) }
}
