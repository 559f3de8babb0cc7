//! A search for a place that is likely to be near the start.

/// How many of `sorted` come before the first for which `is_before` is false. It is quickest when few do.
#[inline]
pub fn count_leading<T>(sorted: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let mut reach = 16;
    while sorted.get(reach).is_some_and(&is_before) {
        reach *= 4;
    }
    sorted[..reach.min(sorted.len())].partition_point(is_before)
}
