//! Keys are handled a block at a time.

use std::ops::Range;

/// A key's place in the order of arrival.
pub type KeyIndex = usize;

/// Keys handled at a time: few enough to stay in the fastest cache, and to cancel soon.
pub const BLOCK: usize = 2048;

/// `keys`, cut into blocks.
pub fn blocks(keys: Range<KeyIndex>) -> impl Iterator<Item = Range<KeyIndex>> {
    keys.clone().step_by(BLOCK).map(move |first| first..keys.end.min(first + BLOCK))
}
